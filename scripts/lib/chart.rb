# frozen_string_literal: true

# A bar chart of speed-ups as SVG, on a logarithmic scale.
class Chart
  COLOURS = %w[#c2410c #64748b #0e7490 #7e22ce].freeze
  TICKS = [1, 2, 5, 10, 20, 50, 100].freeze
  LEFT = 120
  TOP = 44
  DECADE = 260
  BAR = 7
  WIDTH = 740

  # `rows` maps each program to its speed-up in each column, or nil.
  def initialize(columns, rows)
    @columns = columns
    @rows = rows
    @row_height = (columns.size + 1) * BAR
    @bottom = TOP + (rows.size * @row_height)
  end

  def to_s
    <<~SVG
      <svg xmlns="http://www.w3.org/2000/svg" width="#{WIDTH}" height="#{@bottom + 26}" font-family="sans-serif" font-size="12">
      <title>Speed-up over YJIT</title>
      <rect width="100%" height="100%" fill="white"/>
      #{[legend, grid, bars].flatten.join("\n")}
      </svg>
    SVG
  end

  private

  def x(ratio) = (LEFT + (DECADE * Math.log10([ratio, 1].max))).round
  def colour(column) = COLOURS[column % COLOURS.size]
  def text(left, baseline, content, anchor) = %(<text x="#{left}" y="#{baseline}" text-anchor="#{anchor}">#{content.encode(xml: :text)}</text>)
  def bar(left, top, width, column) = %(<rect x="#{left}" y="#{top}" width="#{width}" height="#{BAR}" fill="#{colour(column)}"/>)

  def legend
    @columns.each_with_index.map do |name, column|
      left = LEFT + (column * 130)
      [bar(left, 16, 20, column), text(left + 26, 24, name, "start")]
    end
  end

  def grid
    TICKS.map do |tick|
      [%(<path d="M#{x(tick)} #{TOP - BAR}V#{@bottom}" stroke="#ddd"/>), text(x(tick), @bottom + 16, tick == 1 ? "YJIT" : "#{tick}x", "middle")]
    end
  end

  def bars
    @rows.each_with_index.map do |(name, ratios), row|
      top = TOP + (row * @row_height)
      drawn = ratios.each_with_index.filter_map { |ratio, column| bar(LEFT, top + (column * BAR), [x(ratio) - LEFT, 1].max, column) if ratio }
      [text(LEFT - 8, top + BAR + 2, name, "end"), drawn]
    end
  end
end
