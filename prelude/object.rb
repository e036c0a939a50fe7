# What every object can do.

class BasicObject
  BasicObject = ::BasicObject

  def initialize = nil
  def ==(other) = Primitive.same?(self, other)
  def equal?(other) = Primitive.same?(self, other)
  def !=(other) = self == other ? false : true
  def ! = self ? false : true

  # As in CRuby, a fixnum's is odd and an object's is even.
  def __id__
    return (2 * self) + 1 if ::Integer === self && Primitive.fixnum?(self)

    ::FalseClass === self ? 0 : Primitive.int_xor(Primitive.identity(self), 1)
  end

  def __send__(name, ...)
    Primitive.silent
    Primitive.static(:name)
    Primitive.send(self, ::Symbol === name ? name : name.__to_name, ...)
  end

  def instance_eval(*arguments, &block)
    __check_evaluation(arguments, block)
    Primitive.call_with_self(block, self, [self], self)
  end

  def instance_exec(...) = __execute([self], ...)

  def __check_evaluation(arguments, block)
    count = Primitive.array_length(arguments)
    return Primitive.int_eq(count, 0) || __arity_error(count, "0") if block

    __arity_error(count, "1..3") if Primitive.int_eq(count, 0) || Primitive.fixnum_lt(3, count)
    Primitive.unsupported("evaluating computed text in an object or a class", "pass a block, or a string literal")
  end

  # Runs the block with this object as `self`, and has any `def` in it go to the definee.
  def __execute(definee, *arguments, **keywords, &block)
    Primitive.optional_keywords
    return Primitive.call_with_self(block, self, definee, *arguments, **keywords) if keywords

    Primitive.call_with_self(block, self, definee, *arguments)
  end

  private

  def method_missing(name, *)
    Primitive.silent
    __no_method(name, $missing_reason || :method)
  end

  def singleton_method_added(_name) = nil
  def singleton_method_removed(_name) = nil
  def singleton_method_undefined(_name) = nil
end

module Kernel
  def class = Primitive.class_of(self)
  def nil? = false
  def itself = self
  def object_id = __id__
  def hash = Primitive.identity(self)
  def eql?(other) = Primitive.same?(self, other)
  def ===(other) = __same_or_equal?(other)
  def <=>(other) = __same_or_equal?(other) ? 0 : nil
  def frozen? = Primitive.frozen?(self)
  def is_a?(mod) = Primitive.instance?(self, mod.__as_module)
  alias kind_of? is_a?
  def instance_of?(mod) = Primitive.same?(Primitive.class_of(self), mod.__as_module)
  alias send __send__

  def !~(other)
    Primitive.match_cell_passes_on
    __send__(:=~, other) ? false : true
  end

  def public_send(name, ...)
    Primitive.static(:name)
    Primitive.public_send(self, Symbol === name ? name : name.__to_name, ...)
  end

  def respond_to?(name, include_all = false)
    Primitive.static(:name)
    __responds?(Symbol === name ? name : name.__to_name, include_all ? true : false)
  end

  def freeze
    Primitive.freeze(self)
    self
  end

  def tap
    yield self
    self
  end

  def then = block_given? ? yield(self) : to_enum(:then) { 1 }
  alias yield_self then

  def __dup
    return self if __immediate?

    copy = __blank_copy
    copy.initialize_dup(self)
    copy
  end
  alias dup __dup

  def clone(freeze: nil)
    unless freeze.nil? || TrueClass === freeze || FalseClass === freeze
      raise ArgumentError, "unexpected value for freeze: #{freeze.__class_name}"
    end
    raise ArgumentError, "can't unfreeze #{__class_name}" if __immediate? && FalseClass === freeze
    return self if __immediate?

    copy = __blank_copy
    copy.__clone_singleton(self)
    freeze.nil? ? copy.initialize_clone(self) : copy.initialize_clone(self, freeze:)
    copy.__freeze if freeze.nil? ? __frozen? : freeze
    copy
  end

  def to_s = __default_to_s

  def inspect
    names = Primitive.field_names(self)
    shown = __inspected_names if Primitive.overrides?(self, :instance_variables_to_inspect)
    return __default_to_s if (shown ? names & shown : names).empty?

    __guard_recursion(:inspect, nil) do |recursive|
      text = "#<#{__class_name}:#{__address}"
      next text.__append(" ...>") if recursive

      values = Primitive.field_values(self)
      separator = " "
      names.__each_index do |index|
        next if shown && !shown.include?(Primitive.array_load(names, index))

        text.__append("#{separator}#{Primitive.array_load(names, index)}=")
        separator = ", "
        text.__append(Primitive.array_load(values, index).__inspect)
      end
      text.__append(">")
    end
  end

  def __inspected_names
    names = __send__(:instance_variables_to_inspect)
    return names if NilClass === names || Array === names

    raise TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, but it returned #{names.__class_name}"
  end

  def __immediate? = Symbol === self || NilClass === self || TrueClass === self || FalseClass === self

  # What `initialize_copy` starts from.
  def __blank_copy
    Array === self ? Primitive.allocate(Primitive.class_of(self)).__copy_annex(self) : Primitive.copy(self).__detach
  end

  private

  def initialize_copy(original)
    return self if Primitive.same?(self, original)

    __check_frozen
    return self if Primitive.same?(Primitive.class_of(self), Primitive.class_of(original))

    raise TypeError, "initialize_copy should take same class object"
  end

  def initialize_dup(original) = initialize_copy(original)
  def initialize_clone(original, freeze: nil) = initialize_copy(original) # rubocop:disable Lint/UnusedMethodArgument
  def instance_variables_to_inspect = nil
  def respond_to_missing?(_name, _include_all) = false
end

def self.to_s = "main"
def self.inspect = "main"
