# encoding: binary

p ["\u00e9", "\u0041", "\xff", "\u{e9 41}", '\u00e9'].map(&:encoding), /a/u.encoding, /\u00e9/.encoding
letter = "\u00e9"
p ["#{letter.size}#{letter.ord}", "#{letter.size}.", "#{letter}."].map(&:encoding)

def attempt
  p yield
rescue EncodingError, ArgumentError => e
  p e
end

wide = "<caf\u00e9>\n"
attempt { wide.encode("US-ASCII", xml: :text, crlf_newline: true) }
attempt { wide.encode(xml: :attr) }
attempt { wide.encode("US-ASCII", fallback: { "\u00e9" => "e" }) }
attempt { wide.encode("US-ASCII", fallback: ->(char) { char.ord.to_s }) }
attempt { wide.encode("US-ASCII", fallback: {}) }
attempt { wide.encode("US-ASCII", undef: :replace) }
attempt { wide.encode(newline: :sideways) }
attempt { "a\r\nb\r".encode(universal_newline: true) }

begin
  "\xe3\x81a".encode("US-ASCII", "UTF-8")
rescue Encoding::InvalidByteSequenceError => e
  p [e.message, e.error_bytes, e.readagain_bytes, e.incomplete_input?, e.source_encoding, e.destination_encoding_name]
end

long = "\0" * 1000
long.setbyte(999, 200)
long[3] = "x"
copy = String.new.replace(long)
long[999] = "y"
p long.ascii_only?, copy.ascii_only?, copy[999], (-%w[a b].join).equal?("ab".freeze)
