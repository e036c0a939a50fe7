# `Marshal.load(Marshal.dump(x))` of plain data is a direct copy, which must be what a load would give.

Cell = Struct.new(:row, :column)
Rule = Data.define(:name, :limits)

class Player
  attr_reader :name, :pieces
  attr_accessor :rival

  def initialize(name)
    @name = name
    @pieces = []
  end
end

class Game
  attr_reader :board, :players, :scores, :notes, :rule, :visited

  def initialize
    @board = Array.new(3) { |row| Array.new(3) { |column| (row * 3) + column } }
    @board << @board.first
    @players = [Player.new("Ada".freeze), Player.new("Bo" * 200)].freeze
    @players[0].rival = @players[1]
    @players[1].rival = @players[0]
    @scores = @players.to_h { |player| [player, 1.5] }
    @notes = Hash.new(0).merge!((1..20).to_h { |turn| ["turn #{turn}", turn**20] })
    @notes.delete("turn 3")
    @rule = Rule.new("plain", [1..2, Rational(1, 2), Cell])
    @visited = Set[Cell.new(0, 0), Cell.new(1, nil)]
  end
end

game = Game.new
copy = Marshal.load(Marshal.dump(game))
copy.board[0][0] += 100
copy.board[1] << 9
copy.players[0].name << "!"
copy.players[1].pieces << :rook
p game.board, copy.board, game.players[0].name, copy.players[0].name, game.players[1].pieces, copy.players[1].name.size
p copy.players[0].rival.equal?(copy.players[1]), copy.scores[copy.players[1]], copy.scores[game.players[1]]
p copy.notes["turn 20"], copy.notes["turn 3"], copy.notes.size, copy.rule, copy.visited.include?(Cell.new(1, nil))
p [copy.players, copy.rule, copy.rule.limits, copy.rule.limits[0], copy.notes.keys.first].map(&:frozen?)

game.notes.each_key do |key|
  p Marshal.load(Marshal.dump(game.notes)).merge!("new" => 1, key => 2).size
  break
end
p Marshal.load(Marshal.dump(7)), Marshal.load(Marshal.dump(nil)), Marshal.load(Marshal.dump([[], "", [2.5, "pair"]]))
p((1..2000).inject(game) { |state, _| Marshal.load(Marshal.dump(state)) }.board.flatten.sum)
