# Objects that stand in for numbers: proxies, and subclasses of Numeric.
def show
  p yield
rescue ArgumentError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

class Proxy
  def initialize(target) = @target = target
  def respond_to_missing?(name, _private) = @target.respond_to?(name)
  def method_missing(name, ...) = @target.respond_to?(name) ? @target.public_send(name, ...) : super
end

[Proxy.new(3), Proxy.new(2.5), Proxy.new("7"), Proxy.new(:none)].each do |proxy|
  show { [5 + proxy, 1.5 * proxy] }
  show { 5 <=> proxy }
  show { 5 < proxy }
  show { Integer(proxy) }
  show { Float(proxy) }
  show { Rational(proxy) }
  show { Complex(proxy) }
  show { Integer.try_convert(proxy) }
  show { Time.at(proxy).utc }
end

class Clock < Numeric
  def initialize(hours) = @hours = hours
  def %(other) = @hours % other
  def <=>(other) = @hours <=> other
end
p Clock.new(-7).remainder(12), Clock.new(19).remainder(12)

def Warning.warn(message) = puts("warned: #{message}")
warn "plainly"
warn "with a category", category: :experimental
