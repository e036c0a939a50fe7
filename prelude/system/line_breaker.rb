module Internal
  # Fits text into lines by Oppen's method, with the interface of `PrettyPrint`. Pieces wait for as long as the line
  # has room. When it overflows, the outermost group with a waiting break is broken, and so are all of its breaks.
  class LineBreaker
    class Group
      attr_reader :depth
      attr_accessor :is_broken, :waiting

      def initialize(depth)
        @depth = depth
        @is_broken = false
        @waiting = 0
      end
    end

    # Text, or a possible break if it has a group.
    class Piece
      attr_reader :text, :width, :group, :indent

      def initialize(text, width, group, indent)
        @text = text
        @width = width
        @group = group
        @indent = indent
      end
    end

    attr_reader :output, :maxwidth, :newline, :indent

    def initialize(output = String.__buffer(0, 0), maxwidth = 79, newline = "\n")
      Primitive.unsupported("a block that makes a pretty printer's indentation") if block_given?
      @output = output
      @maxwidth = maxwidth
      @newline = newline
      @column = @indent = @waiting_width = 0
      @waiting = []
      @group = Group.new(0)
      # By depth, the groups that may yet be broken.
      @undecided = [[@group]]
    end

    def text(text, width = text.length) = @waiting.empty? ? emit(text, width) : hold(Piece.new(text, width, nil, 0))
    def fill_breakable(separator = " ", width = separator.length) = group { breakable(separator, width) }

    def breakable(separator = " ", width = separator.length)
      @group.waiting += 1
      hold(Piece.new(separator, width, @group, @indent))
    end

    def group(indent = 0, opening = "", closing = "", opening_width = opening.length, closing_width = closing.length, &)
      text(opening, opening_width)
      group_sub { nest(indent, &) }
      text(closing, closing_width)
    end

    def group_sub
      outer = @group
      inner = @group = Group.new(outer.depth + 1)
      @undecided << [] if @undecided.length == inner.depth
      @undecided.fetch(inner.depth) << inner
      begin
        yield
      ensure
        @group = outer
        decide(inner) if inner.waiting == 0
      end
    end

    def nest(indent)
      @indent += indent
      yield
    ensure
      @indent -= indent
    end

    def flush
      release until @waiting.empty?
      0
    end

    private

    def hold(piece)
      @waiting << piece
      @waiting_width += piece.width
      return flush && nil if piece.group&.is_broken

      while @column + @waiting_width > @maxwidth && (group = break_outermost)
        release while group.waiting > 0
        release until @waiting.empty? || @waiting.fetch(0).group
      end
    end

    def break_outermost
      @undecided.each do |groups|
        index = groups.rindex { |group| group.waiting > 0 }
        (index ? [groups.fetch(index)] : groups).each { |group| group.is_broken = true }
        return groups.delete_at(index) if index

        groups.clear
      end
      nil
    end

    def release
      piece = @waiting.shift or return
      @waiting_width -= piece.width
      group = piece.group or return emit(piece.text, piece.width)
      group.waiting -= 1
      decide(group) if group.waiting == 0 && !group.is_broken
      return emit(piece.text, piece.width) unless group.is_broken

      @column = 0
      emit(@newline, 0)
      emit(" " * piece.indent, piece.indent)
    end

    def decide(group)
      groups = @undecided.fetch(group.depth)
      index = groups.rindex { |other| Primitive.same?(other, group) }
      groups.delete_at(index) if index
    end

    def emit(text, width)
      @output.__send__(:<<, text)
      @column += width
      nil
    end
  end
end
