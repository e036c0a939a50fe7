# Fills a trie with made-up words, then checks spellings and completes prefixes.
# Stresses each_char, many small Hashes keyed by one-character strings, and a recursive each under Enumerable.

class Trie
  include Enumerable

  def initialize
    @children = {}
    @terminal = false
  end

  def <<(word)
    node = self
    word.each_char { |char| node = (node.children[char] ||= Trie.new) }
    node.terminal = true
    self
  end

  def include?(word) = descend(word)&.terminal || false

  def complete(prefix, limit: 5)
    descend(prefix)&.first(limit)&.map { |suffix| prefix + suffix } || []
  end

  def each(prefix = "", &block)
    yield prefix if terminal
    children.each { |char, child| child.each(prefix + char, &block) }
  end

  def node_count = 1 + children.each_value.sum(&:node_count)

  protected

  attr_reader :children
  attr_accessor :terminal

  private

  def descend(prefix)
    prefix.each_char.reduce(self) { |node, char| node.children[char] or return nil }
  end
end

SYLLABLES = %w[b d f k l m n r s t st tr].product(%w[a e i o u]).map(&:join).freeze

def random_word(rng) = Array.new(rng.rand(2..4)) { SYLLABLES[rng.rand(SYLLABLES.size)] }.join

count = (ARGV[0] || 100_000).to_i
rng = Random.new(19)
trie = Trie.new
count.times { trie << random_word(rng) }
known = (count * 2).times.count { trie.include?(random_word(rng)) }
suggestions = (count / 2).times.sum { trie.complete(random_word(rng)[0, 4]).size }

puts "#{trie.count} words in #{trie.node_count} nodes, longest #{trie.max_by(&:length)}"
puts "#{known} known, #{suggestions} suggestions"
puts trie.complete("stra").join(" ")
