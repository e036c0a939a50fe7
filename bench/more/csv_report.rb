# Writes sales records as comma-separated text, reads them back and prints a summary.
# Stresses format, split, gsub, rows as Hashes, and group_by.

HEADERS = %w[id date region product quantity price note].freeze
REGIONS = %w[north south east west].freeze
PRODUCTS = ["widget", "large gadget", "bolt, hex", "100% wool"].freeze
NOTES = ["", "rush  order", " gift ", "call first, then ship"].freeze

def escape(field) = field.to_s.gsub(/[%,]/) { |char| format("%%%02X", char.ord) }
def unescape(field) = field.gsub(/%(\h\h)/) { $1.hex.chr }
def with_commas(number) = format("%.2f", number).gsub(/(\d)(?=(\d{3})+\.)/, '\1,')

def export(count, rng)
  text = +"#{HEADERS.join(",")}\n"
  1.upto(count) do |id|
    date = format("2024-%02d-%02d", rng.rand(1..12), rng.rand(1..28))
    price = format("%.2f", rng.rand(100..9999) / 100.0)
    fields = [id, date, REGIONS[rng.rand(4)], PRODUCTS[rng.rand(4)], rng.rand(1..20), price, NOTES[rng.rand(4)]]
    text << fields.map { |field| escape(field) }.join(",") << "\n"
  end
  text
end

def import(text)
  header, *lines = text.lines(chomp: true)
  keys = header.split(",").map(&:to_sym)
  lines.map do |line|
    row = keys.zip(line.split(",", -1).map { |field| unescape(field) }).to_h
    row.merge(quantity: Integer(row[:quantity]), price: row[:price].to_f, note: row[:note].strip.squeeze(" "))
  end
end

text = export((ARGV[0] || 80_000).to_i, Random.new(41))
rows = import(text)
puts "#{rows.size} rows in #{text.bytesize} bytes, #{rows.count { |row| row[:note].empty? }} without a note"
rows.group_by { |row| row[:region] }.sort.each do |region, sales|
  revenue = sales.sum { |row| row[:quantity] * row[:price] }
  month, = sales.map { |row| row[:date].split("-")[1].to_i }.tally.max_by { |_, count| count }
  product, = sales.map { |row| row[:product] }.tally.max_by(&:last)
  puts "#{region.capitalize.ljust(6)}#{with_commas(revenue).rjust(16)}  month #{month}, #{product}"
end
