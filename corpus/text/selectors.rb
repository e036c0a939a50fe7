# `squeeze`, `delete` and `count`, on text long enough to be read in chunks.

texts = ["", "a", "aa", "#{"abcdefghijklmnop" * 2}pq", "#{"ab" * 8}bb#{"xy" * 20}#{"z" * 40}", "ééaa日日 b#{"cd" * 9}dé"]
(texts + [texts.last.b]).each do |text|
  p [text.squeeze, text.squeeze("^z"), text.delete("a-c"), text.delete("^a-c"), text.count("a-c"), text.count("^a-c")]
end
p texts.last.delete("é"), texts.last.delete("^é"), texts.last.count("é-日"), texts.last.squeeze("é")
