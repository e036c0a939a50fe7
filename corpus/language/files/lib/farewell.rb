puts "loading Farewell"
module Shelf
  class Farewell; end
end
