puts "loading"

class Lazy
  VALUE = 1
end
