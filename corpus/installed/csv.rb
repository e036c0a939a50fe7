require "csv"

text = <<~CSV
  name,born,score,note
  Ada,1815,9.5,"likes ""engines"", and maths"
  Grace,1906,,"two
  lines"
CSV
p CSV.parse(text), "a;b".parse_csv(col_sep: ";"), [1, nil, "x,y", ""].to_csv
table = CSV.parse(text, headers: true, converters: :numeric, header_converters: :symbol)
p table.headers, table[:born], table.map(&:to_h), table[0][:score]
table << ["Alan", 1912, 8, nil]
puts table.to_csv
puts(CSV.generate(force_quotes: true) { |csv| table.each { |row| csv << row.values_at(:name, :score) } })
begin
  CSV.parse("a,\"b\nc")
rescue CSV::MalformedCSVError => e
  puts e.message
end
["a,b\"c", "\"a\"b", "a\nb\r\nc", "a\r\n\nb"].each do |bad|
  CSV.parse(bad)
rescue CSV::MalformedCSVError => e
  puts e.message
end
p CSV.parse("# note\n a ;; \"b\" \r\n\r\nc\r\n".sub("\n", "\r\n"), col_sep: ";;", strip: true, skip_blanks: true, skip_lines: /\A#/)
p CSV.parse("a,b\"c,\"d\"e\n\n,\"\"\n", liberal_parsing: true), CSV.parse_line("2020-02-03,x", converters: [:date, ->(field) { field.upcase }])
row = table[1]
row[:score] = 7.5
row << { rank: 2 }
p row, row.fields(:name, 1..2), row.delete(:note), row.fetch(:age, 0), table.by_col[0], table.delete(:note), table

path = "/tmp/csv-case-#{Process.pid}.csv"
CSV.open(path, "w", headers: %w[id text], write_headers: true) do |csv|
  3000.times { csv << { "text" => "row \"#{it}\"\nends", "id" => it } }
end
total = 0
CSV.foreach(path, headers: true) { |record| total += record["id"].to_i + record["text"].size }
p total, CSV.read(path).last, CSV.foreach(path).first(2)
File.delete(path)
