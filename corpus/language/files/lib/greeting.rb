puts "loading Greeting"
module Shelf
  Greeting = "hello"
end
