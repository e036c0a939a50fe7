# Text methods convert each argument once, by its own method or by `method_missing`.

class Proxy
  def initialize(target)
    @target = target
  end

  def method_missing(name, ...)
    print "#{name} "
    @target.public_send(name, ...)
  end
end

p String.try_convert(Proxy.new("a")), String.try_convert(Proxy.new(1)), Regexp.try_convert(Proxy.new("a"))
p "hello".match(Proxy.new("l+")), "hello".rindex(Proxy.new("l"), Proxy.new(2)), String(Proxy.new("b"))
text = +"hello"
text[Proxy.new(1), Proxy.new(2)] = Proxy.new("--")
p text
begin
  text[Proxy.new(9), 1] = "x"
rescue IndexError => e
  p e
end

# `&:name` has no caller, so it never reaches a protected method.
class Account
  def peek = [self].map(&:secret)

  protected

  def secret = 1
end

begin
  Account.new.peek
rescue NoMethodError => e
  p e
end
