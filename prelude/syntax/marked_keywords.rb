# `ruby2_keywords`. A marked method or block collects keywords in a marked Hash at the end of its `*rest`, and a splat
# that ends in such a Hash passes it as keywords. Only a program that mentions `ruby2_keywords` looks for either.

class Hash
  def self.ruby2_keywords_hash?(hash) = __check_hash(hash).__marked?
  def self.ruby2_keywords_hash(hash) = __check_hash(hash).dup.__mark

  def self.__check_hash(hash)
    Hash === hash ? hash : raise(TypeError, "wrong argument type #{hash.__describe} (expected Hash)")
  end

  # A copy has another identity, and so is not marked.
  def __marked? = Primitive.same?(@marked_identity, Primitive.identity(self))

  def __mark
    @marked_identity = Primitive.identity(self)
    self
  end

  # Code is known by its place, which other code may share.
  def __mark_for(place, is_shared)
    return unless $marked_places&.key?(place)

    Primitive.unsupported("`ruby2_keywords` on one of several methods or blocks in a line") if is_shared
    __mark
  end
end

class Array
  def __marked_keywords
    last = __at(Primitive.fixnum_sub(Primitive.array_length(self), 1)) unless empty?
    {}.__spread(last) if Hash === last && last.__marked?
  end
end

class Proc
  def ruby2_keywords
    __check_frozen
    Internal::MarkedKeywords.mark(self, "proc", "proc")
    self
  end
end

class Module
  private

  def ruby2_keywords(*names)
    __check_frozen
    names.__each do |name|
      method = instance_method(name)
      next Internal::MarkedKeywords.mark(method, method.name, "method") if Primitive.same?(method.owner, self)

      __warning("Skipping set of ruby2_keywords flag for #{method.name} (can only set in method defining module)")
    end
    nil
  end
end

class << self
  private

  def ruby2_keywords(*names) = Object.ruby2_keywords(*names)
end

module Internal
  module MarkedKeywords
    def self.mark(code, name, noun)
      file, line = code.source_location
      kinds = code.parameters.map(&:first) - [:block]
      return ($marked_places ||= {})["#{file}:#{line}"] = true if file && kinds.last == :rest

      reason = file ? "accepts keywords or post arguments or #{noun} does not accept argument splat" : "not defined in Ruby"
      __warning("Skipping set of ruby2_keywords flag for #{name} (#{noun} #{reason})")
    end
  end
end
