# `$LOAD_PATH` as an Array, and constants that load their own files.
lib = File.expand_path("files/lib", __dir__)
$LOAD_PATH.unshift(lib) unless $LOAD_PATH.include?(lib)
p $:.first == lib, $:.equal?($LOAD_PATH), $-I.count(lib)
$LOAD_PATH << ENV.fetch("NO_SUCH_VARIABLE", "/no/such/folder")
p $LOAD_PATH.last

module Other
  class Error < StandardError; end
  p Error
end

module Shelf
  autoload :Greeting, "greeting"
  autoload :Error, "error"
end
Shelf.autoload :Farewell, "farewell"

p defined?(Shelf::Greeting), defined?(Shelf::Nothing)
p Shelf.constants.sort, Shelf.const_defined?(:Farewell)
p Shelf::Greeting, Shelf.const_get(:Error)
%w[Farewell Greeting].each { |name| p Shelf.const_get(name) }
p require("greeting")
begin
  require "no_such_library"
rescue LoadError => e
  p e.message
end
