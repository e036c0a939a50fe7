# What Marshal needs to know of classes. These are methods so that they fold for each class.

class Class
  # Whether the instance variables of an instance are all of its state.
  def __only_fields? = __built_on?(Object) || __built_on?(BasicObject) || __built_on?(Numeric)
  def __built_on?(base) = Primitive.same?(Primitive.builtin_class(self), base)

  # An instance for a dump to fill.
  def __marshal_blank
    is_record = (__built_on?(Struct) || __built_on?(Data)) && !__built_on?(self)
    is_value = __built_on?(String) || __built_on?(Regexp) || __built_on?(Range)
    is_known = __only_fields? || is_record || is_value || __built_on?(Array) || __built_on?(Hash) || __built_on?(Set)
    is_known ? allocate : Primitive.refuse("loading an instance of #{__name}")
  end

  def __load_marshalled(reader, text, has_fields) = reader.by_load(self, text, has_fields)
end

class Exception
  def self.__marshal_blank = allocate
  def __raw_message = @message

  def __only_message?
    case self
    when NameError, KeyError, FrozenError, StopIteration, SystemExit, SystemCallError, SignalException, LocalJumpError,
         UncaughtThrowError, NoMatchingPatternKeyError, LoadError then false
    else true
    end
  end
end

class Time
  def self.__load_marshalled(reader, bytes, has_fields)
    reader.made_from_fields(has_fields) { |fields| Internal::MarshalTime.load(self, bytes, fields) }
  end
end

class Encoding
  def self._load(name) = find(name)
  def _dump(*) = name
end
