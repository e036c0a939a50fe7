# A literal template decides the types of what `unpack` gives, and a computed one does not.

record = [513, "abc", 1.5, -2].pack("nA5Gq<")
number, name, ratio, offset = record.unpack("nA5Gq<")
p number + 1, name.upcase, ratio * 2, offset.abs
p record.unpack("n x5 G Q2"), record.unpack("C*").sum, record.unpack("a2 C10"), record.unpack("x"), record.unpack("U0")
p record.unpack1("n"), record.unpack1("x2 A3"), record.unpack1("x22 n"), record.unpack1("x23 C*"), record.unpack1("")
p record.unpack1("x23 C* a"), record.unpack("H4 b3", offset: 1), "é€".unpack("U3")
record.unpack("nA5") { |value| p value }
%w[n A3 G C2].each { |template| p record.unpack(template), record.unpack1(template) }
p record.unpack("nn") << "grown"

begin
  record.unpack("n x99")
rescue ArgumentError => e
  p e
end

name = +"hello"
pointers = [name, nil, "world"].pack("p2P3")
p pointers.size, pointers.unpack("p*"), pointers.dup.unpack1("p").equal?(name), pointers.unpack("P2 P P* P")
p pointers.unpack("x8 J"), pointers.instance_variables, [name].pack("P").unpack1("P1").encoding
[-> { pointers.b.unpack("p") }, -> { pointers.reverse!.unpack("p") }, -> { [name].pack("P6") }, -> { [1].pack("p") },
 -> { ["1"].pack("C") }, -> { [1].pack("a") }, -> { [1, nil, :s, 2].pack("CA2MG") }].each do |attempt|
  p attempt.call
rescue ArgumentError, TypeError => e
  p e
end
