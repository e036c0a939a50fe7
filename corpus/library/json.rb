require "json"
require "stringio"

def attempt
  p yield
rescue JSON::JSONError, ArgumentError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

document = <<~'JSON'
  // Comments are white space.
  {"name": "caf\u00e9 \ud83d\ude00 \"x\"\/\\\n", "sizes": [0, -0, -17, 123456789012345678901234567890, 1.5, -2e-3, 1E3],
   "flags": [true, false, null], /* nested */ "rows": [{"id": 1, "tags": []}, {"id": 2, "tags": {}, "id": 3}], "é": ""}
JSON
data = JSON.parse(document)
p data, JSON.parse(document, symbolize_names: true)[:rows], JSON.parse(JSON.generate(data)) == data
p data["name"].encoding, data["name"].frozen?, data.keys[0].frozen?, JSON.parse("2"), JSON.parse(' "s" '), JSON["[1]"]
p JSON.parse('[["a"]]', freeze: true).then { [it.frozen?, it[0].frozen?, it[0][0].frozen?] }
wide = (1..40).to_h { ["key#{it}", it] }
p JSON.parse(wide.to_json) == wide, JSON.parse(wide.to_json)["key37"]
p JSON.parse("[1,]", allow_trailing_comma: true), JSON.parse!("[NaN, -Infinity]"), JSON.parse("[0.10]", decimal_class: String)
p JSON.parse('{"a": [1]}', { symbolize_names: true }), JSON.load(""), JSON.load(StringIO.new('{"a": 1}')), JSON.load(nil)
p JSON.load('[1, {"b": 2}]', ->(value) { Integer === value ? value * 10 : value })

["", " ", "[1,]", "[1 2]", '{"a" 1}', '{"a": 1, "b" 2}', "{a: 1}", '{"a": 1,}', '{"a": 1 x', "[1,\n\n  nul]", "01", "-", "1.", "1e",
 "NaN", "[] []", '"open', "\"a\tb\"", '"\q"', '"a\u12"', '"\ud800"', '"\ud800\u0041"', "/* open", "/x", "é", "[#{"x" * 40}]",
 "[" * 101 + "1"].each { |text| attempt { JSON.parse(text) } }
attempt { JSON.parse("[[1]]", max_nesting: 1) }
attempt { JSON.parse('[{"a": 1, "a": 2}]', allow_duplicate_key: false) }
attempt { JSON.parse(nil) }
begin
  JSON.parse("[1,\n2,\n ?]")
rescue JSON::ParserError => e
  p [e.line, e.column]
end

# Seeded damage to the document reaches the other complaints.
random = Random.new(7)
outcomes = Array.new(3000) do
  text = document.b
  random.rand(1..2).times { text[random.rand(text.size), random.rand(3)] = "{}[]\",:\\u/*0-.e \n"[random.rand(18), 1].b }
  JSON.parse(text).inspect
rescue JSON::ParserError => e
  e.message
end
p outcomes.each_slice(300).map { |slice| slice.sum(&:sum) }

Point = Struct.new(:x, :y) do
  def to_json(*arguments) = { x:, y: }.to_json(*arguments)
end
class Bag < Hash; end
report = { at: Point.new(1, 2.5), 3 => :three, nil => [[], {}, 10**20, 1..2], bag: Bag["k", "\u0001\u2028/é😀\x7f"] }
puts report.to_json, JSON.pretty_generate(report), JSON.generate(report[:bag], ascii_only: true, script_safe: true)
puts JSON.generate([1, { a: [2] }], indent: "\t", space_before: " ", array_nl: "\n"), JSON.pretty_generate([]), JSON.dump([0.0 / 0])
puts [nil.to_json, 1.to_json, 1.0.to_json, :a.to_json, "a".to_json, true.to_json, Time.utc(2020, 1, 2).to_json].join(" ")
puts JSON.dump({ a: 1 }, StringIO.new).string, JSON.generate([JSON::Fragment.new("{ }")]), JSON([1])
puts [0.0, -0.0, 0.1, 100.0, 1e14, 1e15, 1e-7, 1.5e-10, 5e-324, Float::MAX, 2.0**63, 123456789012.3456789].to_json
floats = Array.new(20_000) { it.even? ? random.rand * 10.0**random.rand(-20..20) : random.bytes(8).unpack1("D") }.select(&:finite?)
p floats.to_json.sum(32), JSON.parse(floats.to_json) == floats
attempt { JSON.generate([0.0 / 0]) }
attempt { JSON.generate("\xFF") }
attempt { JSON.generate("\xFF".b) }
attempt { JSON.generate([1..2], strict: true) }
attempt { JSON.generate({ a: 1, "a" => 2 }, allow_duplicate_key: false) }
attempt { [].tap { it << it }.to_json }
attempt { JSON.dump([[1]], 1) }
attempt { JSON::Coder.new { |value| value.to_a }.dump({ range: 1..3 }) }
