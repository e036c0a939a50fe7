# Signals. The runtime only counts them. They are dealt with here, after a wait or where the program polls.
module Signal
  class << self
    def signame(number) = Internal::Signals.name_of(number.__to_c_int)&.__copy
    def list = Internal::Signals::NAMES.zip(Internal::Signals::NUMBERS).to_h
    def trap(...) = Internal::Signals.trap(...)

    # A leading minus names the process group, and gives a negative number.
    def __number(signal)
      name = Symbol === signal ? signal.name : String.try_convert(signal)
      raise ArgumentError, "bad signal type #{signal.__class_name}" unless name

      bare = name.delete_prefix("-").delete_prefix("SIG")
      number = list[bare] or raise ArgumentError, "unsupported signal 'SIG#{bare}'"
      name.start_with?("-") ? -number : number
    end
  end
end

module Kernel
  def trap(...) = Internal::Signals.trap(...)
  module_function :trap

  def __start_polling = Primitive.signal_start_polling

  def __poll
    Internal::Signals.deliver if Primitive.signal_arrived?
    nil
  end
end

module Internal
  # `$traps` holds what the program has given `trap`, by number. It is nil in a program that gives it nothing.
  module Signals
    # In CRuby's order, with Linux's numbers.
    NAMES = %w[
      EXIT HUP INT QUIT ILL TRAP ABRT IOT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG STOP TSTP CONT CHLD CLD TTIN TTOU IO
      XCPU XFSZ VTALRM PROF WINCH USR1 USR2 PWR POLL
    ]
    NUMBERS = [
      0, 1, 2, 3, 4, 5, 6, 6, 8, 9, 7, 11, 31, 13, 14, 15, 23, 19, 20, 18, 17, 17, 21, 22, 29,
      24, 25, 26, 27, 28, 10, 12, 30, 29
    ]
    RESERVED = %w[ILL BUS FPE SEGV VTALRM]

    # The runtime's actions.
    LEAVE = 0
    IGNORE = 1
    CATCH = 2
    USUAL = 3

    def self.name_of(number) = (index = NUMBERS.index(number)) && NAMES.__at(index)

    # Gives the block's outcome, once no signal interrupts it.
    def self.uninterrupted
      ($threaded ? Scheduler.wait_as_asked : deliver) while Primitive.int_eq(outcome = yield, -4)
      outcome
    end

    def self.deliver
      Primitive.cold
      return Scheduler.deliver if $threaded

      handle(Primitive.signal_take) while Primitive.signal_is_waiting
    end

    def self.handle(number)
      traps = $traps
      traps&.key?(number) ? run(traps[number], number) : raise_for(number)
    end

    def self.raise_for(number)
      return Primitive.allocate(Interrupt).__with_signal(2, "").__throw if Primitive.int_eq(number, 2)

      Primitive.allocate(SignalException).__with_signal(number, "SIG#{name_of(number)}").__throw
    end

    # Handlers do not interrupt each other.
    def self.run(handler, number)
      return if handler.nil? || Primitive.same?(handler, :ignore)
      return Kernel.exit if Primitive.same?(handler, :exit)

      Primitive.unsupported("a signal handler that is code in a string", "pass a block") if String === handler
      begin
        Primitive.signal_hold(true)
        handler.__send__(:call, number)
      ensure
        Primitive.signal_hold(false)
      end
      nil
    end

    def self.trap(signal, command = (omitted = true; nil), &block)
      number = trappable(signal)
      raise ArgumentError, "tried to create Proc object without a block" if omitted && !block

      handler = omitted ? block : interpret(command)
      action = action_for(handler)
      traps = $traps ||= {}
      before = number == 0 ? USUAL : System.check(Primitive.signal_set_action(number, action), "SIG#{name_of(number)}")
      previous = traps.key?(number) ? describe(traps[number]) : describe_action(number, before)
      action == LEAVE || action == USUAL ? traps.delete(number) : traps[number] = handler
      $exit_trap = action == CATCH ? proc { run(handler, 0) } : nil if number == 0
      previous
    end

    def self.trappable(signal)
      number = Integer === signal ? signal : Signal.__number(signal)
      raise ArgumentError, "negative signal name: #{signal}" if number < 0 && !(Integer === signal)
      raise ArgumentError, "invalid signal number (#{number})" if number < 0 || number > 64
      raise ArgumentError, "can't trap reserved signal: SIG#{name_of(number)}" if RESERVED.include?(name_of(number))

      number
    end

    def self.interpret(command)
      text = Symbol === command ? command.name : String.try_convert(command)
      return command unless text

      case text
      when "", "SIG_IGN", "IGNORE" then :ignore
      when "SIG_DFL", "DEFAULT" then :default
      when "SYSTEM_DEFAULT" then :system_default
      when "EXIT" then :exit
      else text
      end
    end

    def self.action_for(handler)
      if handler.nil? || Primitive.same?(handler, :ignore) then IGNORE
      elsif Primitive.same?(handler, :default) then USUAL
      elsif Primitive.same?(handler, :system_default) then LEAVE
      else CATCH
      end
    end

    def self.describe(handler) = Symbol === handler ? handler.name.upcase : handler

    def self.describe_action(number, action)
      return "IGNORE" if action == IGNORE
      return "SYSTEM_DEFAULT" if action == LEAVE && name_of(number) != "CHLD"

      number == 0 || name_of(number) == "PIPE" ? nil : "DEFAULT"
    end
  end
end

class SignalException
  def __with_signal(number, message)
    @signo = number
    @message = message
    self
  end
end
