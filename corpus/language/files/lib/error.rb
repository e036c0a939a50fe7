puts "loading Error"
module Shelf
  class Error < StandardError; end
end
