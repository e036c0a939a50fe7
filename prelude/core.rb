# The root of the prelude: the modules that other files mix in or inherit from, then those files.

# The calls in the prelude that find the user's method, as they do in CRuby.
Primitive.dispatches :each, :to_s, :inspect, :==, :===, :eql?, :hash, :<=>, :<, :<=, :>, :>=,
                     :initialize, :initialize_copy, :initialize_dup, :initialize_clone, :respond_to_missing?,
                     :exception, :message, :detailed_message

module Comparable; end
module Enumerable; end

class Object
  include Kernel
end

class Array
  include Enumerable
  Primitive.container
end

class Hash
  include Enumerable
  Primitive.container
end

class Range
  include Enumerable
  Primitive.container
end

class Struct
  include Enumerable
end

class Enumerator
  include Enumerable
  Primitive.container
end

class Set
  include Enumerable
  Primitive.container
end

class IO; end

class File < IO
  module Constants; end
end

class Rational < Numeric; end
class Complex < Numeric; end

RUBY_VERSION = "4.0.6".freeze
RUBY_ENGINE = "ruby".freeze
RUBY_ENGINE_VERSION = "4.0.6".freeze
RUBY_PATCHLEVEL = 0
RUBY_PLATFORM = Primitive.platform.freeze
RUBY_DESCRIPTION = "ruby #{RUBY_VERSION} (yarv2llvm) [#{RUBY_PLATFORM}]".freeze

require_relative "object"
require_relative "protocols"
require_relative "module"
require_relative "reflection"
require_relative "singletons"
require_relative "proc"
require_relative "method"
require_relative "exception"
require_relative "backtrace"
require_relative "styled_report"
require_relative "errors"
require_relative "control"
require_relative "syntax"
require_relative "numbers"
require_relative "collections"
require_relative "text"
require_relative "system"
require_relative "concurrency"
require_relative "marshal"
