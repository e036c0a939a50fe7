# Hash, and Array's `hash`, ignore a `hash` that is added to the classes of the commonest keys, or to a subclass of String.
class Integer; def hash = raise("Integer"); end
class Float; def hash = raise("Float"); end
class String; def hash = raise("String"); end
class Symbol; def hash = raise("Symbol"); end
class NilClass; def hash = raise("nil"); end
class TrueClass; def hash = raise("true"); end

keys = [1, 2**70, 2.5, "text", :name, nil, true, [1, "a", :b]]
table = keys.each_with_index.to_h
p keys.map { |key| table[key.dup] }, (keys * 3).uniq.size

class Caseless < String
  def hash = size
  def eql?(other) = casecmp?(other)
end
p [Caseless.new("ab"), Caseless.new("AB"), Caseless.new("cd")].tally
