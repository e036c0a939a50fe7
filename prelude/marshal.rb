# CRuby's binary format for objects, version 4.8.
module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def dump(object, target = (alone = true; nil), limit = (unlimited = true; nil))
    to_io = !alone && !(unlimited && Integer === target)
    raise TypeError, "instance of IO needed" if to_io && !Primitive.responds?(target, :write)

    limit = target unless to_io
    target.__send__(:binmode) if to_io && Primitive.responds?(target, :binmode)
    bytes = Internal::MarshalWriter.new.document(object, limit.nil? ? -1 : limit.__to_c_int)
    return bytes unless to_io

    target.__send__(:write, bytes)
    target
  end
  module_function :dump

  class << self
    def load(source, filter = nil, freeze: false)
      Internal::MarshalReader.new(Internal::MarshalInput.new(source), filter, freeze).document
    end
    alias restore load
  end
end

require_relative "marshal/bytes"
require_relative "marshal/classes"
require_relative "marshal/writer"
require_relative "marshal/reader"
require_relative "marshal/time"
require_relative "marshal/deep_copy"
