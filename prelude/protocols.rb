# What the prelude asks of any value: implicit conversions, comparison, and text for messages.

class BasicObject
  def __check_frozen
    __frozen_error if Primitive.frozen?(self)
  end

  def __frozen_error
    Primitive.cold
    message = "can't modify frozen #{__class_name}: #{__inspect}"
    Primitive.allocate(::FrozenError).__with_message(message).__with_receiver(self).__throw
  end

  def __to_int
    return self if ::Integer === self

    ::Kernel.raise ::TypeError, "no implicit conversion from nil to integer" if ::NilClass === self
    value = __convert(:to_int, "Integer")
    ::Integer === value ? value : __converted_wrongly("Integer", "to_int", value)
  end

  # A fixnum, for a position or a count.
  def __to_index = __to_c_long

  def __to_str
    return self if ::String === self

    value = __convert(:to_str, "String")
    ::String === value ? value : __converted_wrongly("String", "to_str", value)
  end

  def __to_ary
    return self if ::Array === self

    value = __convert(:to_ary, "Array")
    ::Array === value ? value : __converted_wrongly("Array", "to_ary", value)
  end

  def __try_ary
    return self if ::Array === self
    return unless Primitive.responds_privately?(self, :to_ary) || Primitive.overrides?(self, :method_missing) ||
                  Primitive.overrides?(self, :respond_to?)

    value = __convert(:to_ary, nil)
    ::Array === value || ::NilClass === value ? value : __converted_wrongly("Array", "to_ary", value)
  end

  def __to_hash
    return self if ::Hash === self

    value = __convert(:to_hash, "Hash")
    ::Hash === value ? value : __converted_wrongly("Hash", "to_hash", value)
  end

  # The Symbol for an argument that names a method.
  def __to_name
    Primitive.static(:self)
    ::Symbol === self ? self : ::Internal::Name.text(self).to_sym
  end

  def __as_module = ::Module === self ? self : ::Kernel.raise(::TypeError, "class or module required")

  # Calls a conversion such as `to_ary`. If the object has none, it raises if there is a `target`, and gives nil if not.
  def __convert(name, target, ...)
    Primitive.static(:name)
    unless Primitive.overrides?(self, :respond_to?) && __denies?(name)
      return Primitive.send(self, name, ...) if Primitive.responds_privately?(self, name)

      promises = Primitive.overrides?(self, :respond_to_missing?)
      if Primitive.overrides?(self, :method_missing) && (!promises || respond_to_missing?(name, true))
        begin
          return Primitive.send(self, name, ...)
        rescue ::NoMethodError => e
          e.__throw if promises
        end
      end
    end
    __no_conversion(target) if target
  end

  # Whether the user's `respond_to?` says that the object lacks a method.
  def __denies?(name)
    return false unless Primitive.responds_privately?(self, :respond_to?)

    answer = __method_entry(:respond_to?).arity == 1 ? __send__(:respond_to?, name) : __send__(:respond_to?, name, true)
    answer ? false : true
  end

  def __no_conversion(target)
    Primitive.cold
    ::Kernel.raise ::TypeError, "no implicit conversion of #{__describe} into #{target}"
  end

  # The text that interpolation inserts.
  def __to_string
    return self if ::String === self

    text = to_s
    ::String === text ? text : __default_to_s
  end

  def __inspect = inspect.__to_string
  def __class_name = Primitive.module_name(Primitive.class_of(self)) || Primitive.class_of(self).__name
  def __default_to_s = "#<#{__class_name}:#{__address}>"

  def __address
    digits = Primitive.big_text(Primitive.int_and(Primitive.identity(self), 0x3fff_ffff_ffff_ffff), 16)
    "0x#{Primitive.string_pad(digits, "0", Primitive.fixnum_sub(16, Primitive.string_bytesize(digits)), 0)}"
  end

  # How a TypeError names this value.
  def __describe
    if ::NilClass === self then "nil"
    elsif ::TrueClass === self then "true"
    elsif ::FalseClass === self then "false"
    else __class_name
    end
  end

  def __same_or_equal?(other)
    return Primitive.int_eq(self, other) if ::Integer === self && ::Integer === other
    return Primitive.float_eq(self, other) || __same_nan?(other) if ::Float === self && ::Float === other

    Primitive.same?(self, other) || self == other ? true : false
  end

  # In CRuby the answer depends on whether one NaN is a copy of the other, which is not recorded here.
  def __same_nan?(other)
    return false if Primitive.float_eq(self, self) || Primitive.float_eq(other, other)

    Primitive.unsupported("comparing NaN with NaN inside a collection", "test for it with `nan?`")
  end

  def __eql?(other)
    return Primitive.int_eq(self, other) if ::Integer === self && ::Integer === other

    Primitive.same?(self, other) || eql?(other) ? true : false
  end

  def __hash
    code = hash.__to_int
    Primitive.fixnum?(code) ? code : Primitive.big_hash(code)
  end

  # A fixnum with the sign of `self <=> other`, which must be ordered.
  def __compare(other)
    order = ::Internal::Order.sign(self <=> other, self, other)
    Primitive.fixnum?(order) ? order : order <=> 0
  end

  def __comparison_failed(other)
    Primitive.cold
    is_shown = ::Integer === other ? Primitive.fixnum?(other) : ::Float === other || ::Symbol === other
    name = is_shown ? other.inspect : other.__describe
    ::Kernel.raise ::ArgumentError, "comparison of #{__class_name} with #{name} failed"
  end

  def __responds?(name, include_all)
    Primitive.static(:name)
    return true if include_all ? Primitive.responds_privately?(self, name) : Primitive.responds?(self, name)
    return false unless Primitive.responds_privately?(self, :respond_to_missing?)

    respond_to_missing?(name, include_all) ? true : false
  end

  # Yields whether the walk named `tag` is already inside this object, paired with `other`.
  def __guard_recursion(tag, other)
    walks = ::Internal::Walks
    recursive = walks.enter(Primitive.identity(tag), Primitive.identity(self), Primitive.identity(other))
    begin
      yield recursive
    ensure
      walks.leave
    end
  end
end

module Internal
  # The walks in progress. `$walks` starts with the heads of 256 chains, so that a deep walk stays linear. A stack
  # follows, with five fixnums for each walk: its chain, the walk before it on that chain, and three identities.
  module Walks
    def self.enter(tag, object, other)
      walks = $walks ||= Primitive.array_new(320).__extend(256, 0)
      chain = Primitive.int_and(Hashing.digest(object), 255)
      at = Primitive.array_load(walks, chain)
      Primitive.array_store(walks, chain, Primitive.array_length(walks))
      walks.__push(chain).__push(at).__push(tag).__push(object).__push(other)
      until Primitive.int_eq(at, 0)
        return true if holds?(walks, at, 3, object) && holds?(walks, at, 2, tag) && holds?(walks, at, 4, other)

        at = field(walks, at, 1)
      end
      false
    end

    def self.field(walks, at, offset) = Primitive.array_load(walks, Primitive.fixnum_add(at, offset))
    def self.holds?(walks, at, offset, identity) = Primitive.int_eq(field(walks, at, offset), identity)

    def self.leave
      walks = $walks or return
      at = Primitive.fixnum_sub(Primitive.array_length(walks), 5)
      Primitive.array_store(walks, field(walks, at, 0), field(walks, at, 1))
      Primitive.array_set_length(walks, at)
    end
  end
end
