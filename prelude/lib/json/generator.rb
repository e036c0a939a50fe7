module Internal
  # Writes one document. Only the core's own values are written directly; any other is asked for its `to_json`.
  class JSONWriter
    attr_reader :out

    def initialize(state)
      @state = state
      @out = String.__buffer(120, 0)
      @script_safe = state.script_safe?
      @ascii_only = state.ascii_only?
      @is_compact = state.indent.empty? && state.space.empty? && state.space_before.empty? &&
                    state.object_nl.empty? && state.array_nl.empty?
    end

    def write(value, depth, is_converted = nil)
      case value
      when nil then Primitive.json_write(@out, "null")
      when true then Primitive.json_write(@out, "true")
      when false then Primitive.json_write(@out, "false")
      when Integer then integer(value)
      when Float then float(value, depth)
      when String then value.__plain? ? string(value) : other(value, depth, is_converted)
      when Symbol then Primitive.overrides?(value, :to_json) && !@state.strict? ? ask(value, depth) : symbol(value)
      when Array then exactly?(value, Array) ? array(value, depth) : other(value, depth, is_converted)
      when Hash then exactly?(value, Hash) ? object(value, depth) : other(value, depth, is_converted)
      when JSON::Fragment then raw(value.json)
      else other(value, depth, is_converted)
      end
      nil
    end

    def integer(value)
      Primitive.fixnum?(value) ? Primitive.json_write_integer(@out, value) : raw(Primitive.big_text(value, 10))
    end

    def float(value, depth)
      return Primitive.json_write_float(@out, value) if value.finite?
      return raw(Primitive.float_text(value)) if @state.allow_nan?

      converted = convert(value, false)
      is_unchanged = Float === converted && !converted.finite?
      is_unchanged ? reject("#{Primitive.float_text(value)} not allowed in JSON", value) : write(converted, deeper(depth))
    end

    def string(text)
      recode(text) unless Primitive.json_write_string(@out, text, @script_safe, @ascii_only)
    end

    def array(array, depth)
      inner = deeper(depth)
      Primitive.json_write_byte(@out, 0x5b)
      index = 0
      while Primitive.index_within?(index, Primitive.array_length(array))
        separate(index, @state.array_nl, inner)
        write(Primitive.array_load(array, index), inner)
        index = Primitive.fixnum_add(index, 1)
      end
      close(index, @state.array_nl, depth, 0x5d)
    end

    def object(hash, depth)
      inner = deeper(depth)
      check_names(hash) if FalseClass === @state.__allow_duplicate_key
      Primitive.json_write_byte(@out, 0x7b)
      index = 0
      hash.__each do |key, value|
        separate(index, @state.object_nl, inner)
        name(key)
        @is_compact ? Primitive.json_write_byte(@out, 0x3a) : spaced_colon
        write(value, inner)
        index = Primitive.fixnum_add(index, 1)
      end
      close(index, @state.object_nl, depth, 0x7d)
    end

    def text_of(value) = checked(value.to_s)

    private

    def exactly?(value, core_class) = Primitive.same?(Primitive.class_of(value), core_class)
    def raw(text) = Primitive.json_write(@out, checked(text))

    def symbol(symbol)
      string(symbol.__text) unless Primitive.json_write_symbol(@out, symbol, @script_safe)
    end

    def name(key)
      key = convert(key, true) unless String === key || Symbol === key
      return symbol(key) if Symbol === key
      return string(key.__plain? ? key : text_of(key)) if String === key

      @state.strict? ? reject("#{key.__class_name} not allowed as object key in JSON", key) : string(text_of(key))
    end

    def separate(index, newline, depth)
      Primitive.json_write_byte(@out, 0x2c) unless Primitive.int_eq(index, 0)
      Primitive.json_write_margin(@out, newline, @state.indent, depth) unless @is_compact
    end

    def close(count, newline, depth, bracket)
      Primitive.json_write_margin(@out, newline, @state.indent, depth) unless Primitive.int_eq(count, 0) || newline.empty?
      Primitive.json_write_byte(@out, bracket)
    end

    def spaced_colon
      raw(@state.space_before) unless @state.space_before.empty?
      Primitive.json_write_byte(@out, 0x3a)
      raw(@state.space)
    end

    def deeper(depth)
      limit = @state.max_nesting
      too_deep(depth) if Primitive.fixnum_le(limit, depth) && !Primitive.int_eq(limit, 0)
      Primitive.fixnum_add(depth, 1)
    end

    def other(value, depth, is_converted)
      return ask(value, depth) unless @state.strict?
      return write(convert(value, false), depth, true) if @state.__as_json && !is_converted

      reject("#{value.__class_name} not allowed in JSON", value)
    end

    def ask(value, depth)
      Primitive.responds?(value, :to_json) ? raw(value.__send__(:to_json, @state.__at(depth))) : string(text_of(value))
    end

    def convert(value, is_key)
      converter = @state.__as_json
      converter && @state.strict? ? converter.call(value, is_key) : value
    end

    def checked(text)
      String === text ? text : raise(TypeError, "wrong argument type #{text.__describe} (expected String)")
    end

    def recode(text)
      Primitive.cold
      Primitive.refuse("passing a String that is not valid UTF-8 to JSON's `as_json`") if @state.__as_json && @state.strict?
      encoding = Primitive.string_encoding(text)
      reject("source sequence is illegal/malformed utf-8", text) if encoding == 0
      if encoding == 2 && Primitive.json_write_string(@out, text.__copy.__force(0), @script_safe, @ascii_only)
        return __warning("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
      end

      at = 0
      at += 1 while Primitive.string_byte(text, at) < 128
      byte = text.__bytes(at, at + 1).dump
      reject(encoding == 2 ? "#{byte} from ASCII-8BIT to UTF-8" : "#{byte} on US-ASCII", text)
    end

    # As in CRuby, only a hash with keys of several classes is checked.
    def check_names(hash)
      Primitive.cold
      keys = hash.keys
      return unless keys.any? { |key| (String === key || Symbol === key) && !Primitive.same?(key.class, keys[0].class) }

      seen = {}
      keys.__each do |key|
        reject("detected duplicate key #{text_of(key).inspect} in #{hash.__inspect}", nil) unless seen.__add(text_of(key), true)
      end
    end

    def too_deep(depth)
      Primitive.cold
      raise JSON::NestingError, "nesting of #{depth} is too deep. Did you try to serialize objects with circular references?"
    end

    def reject(message, value)
      Primitive.cold
      JSON::GeneratorError.new(message, value).__throw
    end
  end
end

# Each `to_json` is in a module, so that a program's own can call `super`.
module JSON
  module Ext
    module Generator
      module GeneratorMethods
        module Object
          def to_json(options = nil) = State.from_state(options).__writing { |writer, _| writer.string(writer.text_of(self)) }
        end

        module Hash
          def to_json(options = nil) = State.from_state(options).__writing { |writer, depth| writer.object(self, depth) }
        end

        module Array
          def to_json(options = nil) = State.from_state(options).__writing { |writer, depth| writer.array(self, depth) }
        end

        module String
          def to_json(options = nil) = State.from_state(options).__writing { |writer, _| writer.string(self) }
        end

        module Integer
          def to_json(options = nil) = State.from_state(options).generate(self)
        end

        module Float
          def to_json(options = nil) = State.from_state(options).generate(self)
        end

        module TrueClass
          def to_json(_options = nil) = "true"
        end

        module FalseClass
          def to_json(_options = nil) = "false"
        end

        module NilClass
          def to_json(_options = nil) = "null"
        end
      end
    end
  end
end

class Object
  include JSON::Ext::Generator::GeneratorMethods::Object
end

class Hash
  include JSON::Ext::Generator::GeneratorMethods::Hash
end

class Array
  include JSON::Ext::Generator::GeneratorMethods::Array
end

class String
  include JSON::Ext::Generator::GeneratorMethods::String
end

class Integer
  include JSON::Ext::Generator::GeneratorMethods::Integer
end

class Float
  include JSON::Ext::Generator::GeneratorMethods::Float
end

class TrueClass
  include JSON::Ext::Generator::GeneratorMethods::TrueClass
end

class FalseClass
  include JSON::Ext::Generator::GeneratorMethods::FalseClass
end

class NilClass
  include JSON::Ext::Generator::GeneratorMethods::NilClass
end
