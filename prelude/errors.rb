# The built-in exception classes.

class NoMemoryError < Exception; end
class ScriptError < Exception; end
class NotImplementedError < ScriptError; end
class SecurityError < Exception; end
class SystemStackError < Exception; end
class StandardError < Exception; end
class ArgumentError < StandardError; end
class EncodingError < StandardError; end
class FiberError < StandardError; end
class IOError < StandardError; end
class EOFError < IOError; end
class IndexError < StandardError; end
class RangeError < StandardError; end
class FloatDomainError < RangeError; end
class RegexpError < StandardError; end
class RuntimeError < StandardError; end
class ThreadError < StandardError; end
class TypeError < StandardError; end
class ZeroDivisionError < StandardError; end
class NoMatchingPatternError < StandardError; end

class SignalException < Exception
  def initialize(signal, name = (unnamed = true; nil))
    number = Symbol === signal || String === signal ? nil : signal.__try_int
    if number
      raise ArgumentError, "invalid signal number (#{number})" if number < 0 || number > 65

      @message = unnamed ? "SIG#{Signal.signame(number) || number}" : name
    else
      __arity_error(2, "1") unless unnamed
      text = Symbol === signal ? signal.name : String.try_convert(signal)
      raise ArgumentError, "bad signal type: '#{signal.__class_name}'" unless text

      @message = "SIG#{text.delete_prefix("SIG")}"
      number = Signal.list.fetch(text.delete_prefix("SIG")) { raise ArgumentError, "unsupported signal '#{@message}'" }
    end
    @signo = number
  end

  attr_reader :signo

  def signm = message
end

class Interrupt < SignalException
  def initialize(message = "Interrupt")
    @message = message
    @signo = 2
  end
end

class SyntaxError < ScriptError
  def initialize(message = "compile error")
    @message = message
  end

  attr_reader :path
end

class LoadError < ScriptError
  attr_reader :path
end

class ScriptError
  def __with_path(path)
    @path = path
    self
  end
end

class SystemExit < Exception
  def initialize(status = (plain = true; 0), *rest)
    given = true == status || false == status || Integer === status
    @status = Integer === status ? status : (false == status ? 1 : 0)
    @message = given || plain ? rest.first : status
  end

  attr_reader :status

  def success? = @status == 0
end

class StopIteration < IndexError
  attr_reader :result

  def __with_result(result)
    @result = result
    self
  end
end

class ClosedQueueError < StopIteration; end

class LocalJumpError < StandardError
  attr_reader :reason, :exit_value

  def __with_jump(reason, value)
    @reason = reason
    @exit_value = value
    self
  end
end

class UncaughtThrowError < ArgumentError
  attr_reader :tag, :value

  def __with_throw(tag, value)
    @tag = tag
    @value = value
    self
  end
end

class Exception
  # For the classes that have a `receiver`.
  def __with_receiver(receiver)
    @receiver = receiver
    @has_receiver = true
    self
  end

  def __receiver = @has_receiver ? @receiver : raise(ArgumentError, "no receiver is available")

  def __with_key(key)
    @key = key
    @has_key = true
    self
  end

  def __key = @has_key ? @key : raise(ArgumentError, "no key is available")
end

class FrozenError < RuntimeError
  def initialize(message = nil, receiver: (no_receiver = true; nil))
    @message = message
    __with_receiver(receiver) unless no_receiver
  end

  alias receiver __receiver
end

class KeyError < IndexError
  def initialize(message = nil, receiver: (no_receiver = true; nil), key: (no_key = true; nil))
    @message = message
    __with_receiver(receiver) unless no_receiver
    __with_key(key) unless no_key
  end

  alias receiver __receiver
  alias key __key
end

class NoMatchingPatternKeyError < NoMatchingPatternError
  def initialize(message = nil, key: (no_key = true; nil), matchee: (no_matchee = true; nil))
    @message = message
    __with_receiver(matchee) unless no_matchee
    __with_key(key) unless no_key
  end

  alias key __key

  def matchee = @has_receiver ? @receiver : raise(ArgumentError, "no matchee is available")
end

class NameError < StandardError
  def initialize(message = nil, name = nil, receiver: (no_receiver = true; nil))
    __with_name(message, name)
    __with_receiver(receiver) unless no_receiver
  end

  attr_reader :name
  alias receiver __receiver

  def __with_name(message, name)
    @message = message
    @name = name
    self
  end
end

class NoMethodError < NameError
  def initialize(message = nil, name = nil, arguments = nil, _private = false, receiver: (no_receiver = true; nil))
    __with_name(message, name)
    __with_receiver(receiver) unless no_receiver
    @arguments = arguments
    @has_arguments = true
  end

  def args = @has_arguments ? @arguments : Primitive.unsupported("`NoMethodError#args` of a failed call")
end
