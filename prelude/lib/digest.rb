# The `digest` library. Where CRuby loads each algorithm when it is first named, all are here from the start.
module Digest
  def hexencode(bytes) = bytes.__to_str.unpack1("H*")
  module_function :hexencode

  # The rest is built on `update`, `finish` and `reset`, which a program's own class may define.
  module Instance
    def update(_text) = __lacks("update")
    alias << update

    def reset = __lacks("reset")
    def block_length = __lacks("block_length")
    def digest_length = __send__(:digest).__to_str.bytesize
    def length = __send__(:digest_length)
    alias size length

    def new = dup.__send__(:reset)

    def digest(text = (so_far = true; nil))
      return clone.__send__(:finish) if so_far

      __send__(:reset)
      __send__(:update, text)
      digest!
    end

    def digest!
      value = __send__(:finish)
      __send__(:reset)
      value
    end

    def hexdigest(...) = Digest.hexencode(digest(...))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(text = nil) = [text ? digest(text) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def to_s = __send__(:hexdigest)
    def inspect = "#<#{__class_name}: #{hexdigest}>".b
    def ==(other) = Instance === other ? digest == other.digest : to_s == String.try_convert(other)

    def file(path)
      File.open(path, "rb") do |file|
        while (piece = file.read(65_536))
          __send__(:update, piece)
        end
      end
      self
    end

    def __lacks(name) = raise("#{__class_name} does not implement #{name}()")

    private

    def finish = __lacks("finish")
  end

  class Class
    include Instance

    def self.digest(text = raise(ArgumentError, "no data given"), *arguments)
      message = text.__to_str
      new(*arguments).digest(message)
    end

    def self.hexdigest(...) = Digest.hexencode(digest(...))
    def self.base64digest(text, *arguments) = [digest(text, *arguments)].pack("m0")
    def self.file(path, *arguments) = new(*arguments).file(path)

    def initialize = nil
  end

  # The state is the runtime's. It is made on first use, since a subclass's `initialize` need not call `super`.
  class Base < Class
    def self.new(...) = Primitive.same?(self, Base) ? raise(NotImplementedError, "Digest::Base is an abstract class") : super

    def update(text)
      Primitive.digest_update(__algorithm, __state, text.__to_str)
      self
    end
    alias << update

    def reset
      @state = nil
      self
    end

    def block_length = __algorithm < 4 ? 64 : 128
    def digest_length = [16, 20, 20, 32, 48, 64].__at(__algorithm)

    def __algorithm = raise("Digest::Base cannot be directly inherited in Ruby")
    def __state = @state ||= String.__buffer(0, Internal::BINARY)

    private

    def finish
      value = Primitive.digest_finish(__algorithm, __state)
      @state = nil
      value
    end

    def initialize_copy(original)
      @state = original.__state.__copy
      self
    end
  end

  class MD5 < Base
    def __algorithm = 0
  end

  class RMD160 < Base
    def __algorithm = 1
  end

  class SHA1 < Base
    def __algorithm = 2
  end

  class SHA256 < Base
    def __algorithm = 3
  end

  class SHA384 < Base
    def __algorithm = 4
  end

  class SHA512 < Base
    def __algorithm = 5
  end

  class SHA2 < Base
    def initialize(bits = 256)
      @algorithm = 3 + ([256, 384, 512].index(bits) || raise(ArgumentError, "unsupported bit length: #{bits.__inspect}"))
    end

    def inspect = "#<#{__class_name}:#{digest_length * 8} #{hexdigest}>"
    def __algorithm = @algorithm
  end
end

class Object
  private

  def Digest(name)
    case name.to_s
    when "MD5" then Digest::MD5
    when "RMD160" then Digest::RMD160
    when "SHA1" then Digest::SHA1
    when "SHA2" then Digest::SHA2
    when "SHA256" then Digest::SHA256
    when "SHA384" then Digest::SHA384
    when "SHA512" then Digest::SHA512
    else Primitive.unsupported("`Digest()` of an algorithm that is not built in")
    end
  end
end
