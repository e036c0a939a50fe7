# The `pp` library, which CRuby builds on computed `instance_eval`. The printer itself is in the core, because `pp` is.
PP = Internal::PrettyPrinter

module Internal
  class PrettyPrinter
    VERSION = "0.6.3".freeze

    class << self
      def singleline_pp(object, out = __global_stdout) = singleline_format(out) { |printer| printer.pp(object) }
      def singleline_format(out = System.buffer, *, &) = format(out, 1 << 60, &)

      def format(out = System.buffer, width = 79, newline = "\n")
        printer = new(out, width, newline)
        yield printer
        printer.flush
        out
      end

      def sharing_detection = nil

      def sharing_detection=(detects)
        Primitive.refuse("`PP.sharing_detection`") if detects
      end
    end

    module ObjectMixin
      Primitive.named("PP::ObjectMixin")

      def pretty_print(printer) = printer.__show(self)
      def pretty_print_cycle(printer) = printer.__show_cycle(self)
      def pretty_print_instance_variables = PrettyPrinter.new.__field_names(self)

      def pretty_print_inspect
        raise "pretty_print is not overridden for #{__class_name}" unless Primitive.overrides?(self, :pretty_print)

        PrettyPrinter.singleline_pp(self, System.buffer)
      end
    end
  end
end

class Object
  include Internal::PrettyPrinter::ObjectMixin
end

module Kernel
  def pretty_inspect = Internal::PrettyPrinter.pp(self, Internal::System.buffer)
end
