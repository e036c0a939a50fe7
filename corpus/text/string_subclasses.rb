# An instance of a subclass of String works wherever a String does, and most methods give plain Strings.

class Markup < String
  attr_reader :tag

  def initialize(text, tag = :p)
    super(text)
    @tag = tag
  end

  def render = "<#{@tag}>#{self}</#{@tag}>"
  def upcase = Markup.new(super, @tag)
end

text = Markup.new("hello, wörld", :b)
text << "!"
text[0] = "H"
puts text, text.render, text.upcase.render
p [text, text.dup, text.clone, +text, text.to_s, text + "", text[1..], text.split.first, text.sub("l", "L")].map(&:class)
p text.dup.tag, text.instance_variables, text.size, text == "Hello, wörld!", "Hello, wörld!".eql?(text)
p({ "Hello, wörld!" => 1 }[text], [text, "b", "A"].sort, text =~ /w/, "oh, Hello, wörld!".index(text))
p format("%-15s|", text), [text, text].join("/"), Markup.new("12").to_i, text.to_sym, String === text

copy = text.dup
copy.replace("other")
text.freeze
begin
  text << "?"
rescue FrozenError => e
  puts e.message
end
p text, copy, copy.class, text.clone.frozen?
