module JSON
  module Ext
    module Generator
      # The options for generating, and the depth reached. A program's own `to_json` is given one to pass on.
      class State
        class << self
          def from_state(options) = State === options ? options : __with(Hash === options ? options : nil)
          def generate(object, options, io) = __with(options).generate(object, io)

          def __with(options)
            return new unless options
            raise TypeError, "wrong argument type #{options.__describe} (expected Hash)" unless Hash === options

            new(options)
          end
        end

        attr_reader :indent, :space, :space_before, :object_nl, :array_nl, :max_nesting, :depth, :buffer_initial_length

        def initialize(options = nil)
          @indent = @space = @space_before = @object_nl = @array_nl = Internal::NO_JSON_SPACING
          @allow_nan = @ascii_only = @script_safe = @strict = false
          @max_nesting = 100
          @depth = 0
          @buffer_initial_length = 1024
          @as_json = nil
          @allow_duplicate_key = nil
          configure(options) if options
        end

        def generate(object, io = nil)
          text = __writing { |writer, depth| writer.write(object, depth) }
          return text unless io

          io.__send__(:write, text)
          io
        end

        def configure(options)
          __check_frozen
          __table(options).__each { |name, value| __set(name, value) }
          self
        end
        alias merge configure

        def to_h
          table = { indent:, space:, space_before:, object_nl:, array_nl:, as_json:, allow_nan: @allow_nan,
                    ascii_only: @ascii_only, max_nesting:, script_safe:, strict:, depth:, buffer_initial_length: }
          table[:allow_duplicate_key] = @allow_duplicate_key unless @allow_duplicate_key.nil?
          table
        end
        alias to_hash to_h

        def [](name) = to_h.fetch(name.to_sym, nil)

        def []=(name, value)
          Primitive.refuse("storing your own value in a JSON::State") unless to_h.key?(name.to_sym)
          configure(name.to_sym => value)
        end

        def allow_nan? = @allow_nan
        def ascii_only? = @ascii_only
        def check_circular? = @max_nesting != 0
        def as_json = @as_json || false
        def script_safe = @script_safe
        alias script_safe? script_safe
        alias escape_slash script_safe
        alias escape_slash? script_safe

        def strict = @strict
        alias strict? strict

        def indent=(text)
          @indent = __spacing(text)
        end

        def space=(text)
          @space = __spacing(text)
        end

        def space_before=(text)
          @space_before = __spacing(text)
        end

        def object_nl=(text)
          @object_nl = __spacing(text)
        end

        def array_nl=(text)
          @array_nl = __spacing(text)
        end

        def max_nesting=(depth)
          @max_nesting = depth ? depth.__to_index : 0
        end

        def depth=(depth)
          @depth = depth ? depth.__to_index : 0
        end

        def buffer_initial_length=(length)
          @buffer_initial_length = length.__to_index if length && length.__to_index > 0
        end

        def allow_nan=(flag)
          @allow_nan = flag ? true : false
        end

        def ascii_only=(flag)
          @ascii_only = flag ? true : false
        end

        def script_safe=(flag)
          @script_safe = flag ? true : false
        end
        alias escape_slash= script_safe=

        def strict=(flag)
          @strict = flag ? true : false
        end

        def as_json=(converter)
          has_proc = converter && Primitive.responds?(converter, :to_proc)
          raise TypeError, "can't convert #{converter.__describe} into Proc" if converter && !has_proc

          @as_json = has_proc ? converter.__send__(:to_proc) : nil
        end

        def initialize_copy(_original) = self
        private :initialize_copy

        def __allow_duplicate_key = @allow_duplicate_key
        def __as_json = @as_json

        # The text that the block writes.
        def __writing
          writer = Internal::JSONWriter.new(self)
          yield writer, @depth
          writer.out
        end

        def __pretty
          @indent = "  ".freeze
          @space = " ".freeze
          @object_nl = @array_nl = "\n".freeze
          self
        end

        def __at(depth)
          copy = Primitive.copy(self)
          copy.depth = depth
          copy
        end

        def __set(name, value)
          case name
          when :indent then self.indent = value
          when :space then self.space = value
          when :space_before then self.space_before = value
          when :object_nl then self.object_nl = value
          when :array_nl then self.array_nl = value
          when :max_nesting then self.max_nesting = value
          when :depth then self.depth = value
          when :buffer_initial_length then self.buffer_initial_length = value
          when :allow_nan then self.allow_nan = value
          when :ascii_only then self.ascii_only = value
          when :script_safe, :escape_slash then self.script_safe = value
          when :strict then self.strict = value
          when :as_json then self.as_json = value
          when :allow_duplicate_key then @allow_duplicate_key = value ? true : false
          end
          nil
        end

        def __table(options)
          return options if Hash === options
          return options.__to_hash if Primitive.responds?(options, :to_hash)
          return options.__send__(:to_h).__to_hash if Primitive.responds?(options, :to_h)

          raise TypeError, "can't convert #{options.__class_name} into Hash"
        end

        def __spacing(text)
          return Internal::NO_JSON_SPACING unless text
          raise TypeError, "wrong argument type #{text.__describe} (expected String)" unless String === text

          text.__snapshot.freeze
        end
      end
    end
  end

  State = Ext::Generator::State
end

module Internal
  NO_JSON_SPACING = "".freeze
end
