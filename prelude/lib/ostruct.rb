# The `ostruct` library. CRuby's defines two methods on an object for each field, which is too slow to compile. Here
# every field goes through `method_missing`.
class OpenStruct
  VERSION = "0.6.3".freeze

  def initialize(fields = nil) = __load(fields)

  def [](name) = @table[name.to_sym]

  def []=(name, value)
    __check_frozen
    name = name.to_sym
    __check_name(name) unless @table.key?(name)
    @table[name] = value
  end

  def dig(name, *names)
    raise TypeError, "#{name} is not a symbol nor a string" unless Primitive.responds?(name, :to_sym)

    @table.dig(name.to_sym, *names)
  end

  def delete_field(name)
    __check_frozen
    @table.delete(name.to_sym) do
      block_given? ? yield : raise(NameError.new("no field '#{name}' in #{self}", name.to_sym))
    end
  end

  def each_pair
    return to_enum(:each_pair) { @table.size } unless block_given?

    @table.each_pair { |pair| yield pair }
    self
  end

  def to_h(&block) = block ? @table.to_h(&block) : @table.dup
  def ==(other) = OpenStruct === other && @table == other.__table
  def eql?(other) = OpenStruct === other && @table.eql?(other.__table)
  def freeze = super # rubocop:disable Lint/UselessMethodDefinition
  def marshal_dump = @table
  def marshal_load(fields) = __load(fields)

  def inspect
    __guard_recursion(:inspect, nil) do |recursive|
      "#<#{__class_name}#{recursive ? " ..." : @table.map { |name, value| " #{name}=#{value.__inspect}" }.join(",")}>"
    end
  end
  alias to_s inspect

  # A field hides these methods, and the name with `!` still reaches them.
  alias class! class
  alias display! display
  alias method! method
  alias methods! methods
  alias object_id! object_id
  alias then! then
  def class = @table.key?(:class) ? @table[:class] : super
  def display(...) = @table.key?(:display) ? @table[:display] : super
  def methods(...) = @table.key?(:methods) ? @table[:methods] : super + __accessors
  def object_id = @table.key?(:object_id) ? @table[:object_id] : super
  def then(...) = @table.key?(:then) ? @table[:then] : super
  def hash = @table.key?(:hash) ? Primitive.refuse("calling `hash` on an OpenStruct with that field") : @table.hash

  def method(name = (bare = true; nil))
    return super(name) unless bare

    @table.fetch(:method) { __arity_error(0, "1") }
  end

  # A field also hides a private method such as `format`.
  def send(name, ...)
    Primitive.static(:name)
    @table.key?(name.to_sym) ? Primitive.public_send(self, name.__to_name, ...) : Primitive.send(self, name.__to_name, ...)
  end

  def singleton_methods(...) = super + __accessors

  def __table = @table
  def __accessors = @table.keys.flat_map { |name| [name, :"#{name}="] }

  def __load(fields)
    @table = {}
    fields.__send__(:each_pair) { |name, value| self[name] = value } if fields
    self
  end

  def __check_name(name)
    has_own_code = !Primitive.same?(Primitive.class_of(self), OpenStruct)
    return unless Internal::OPEN_STRUCT_METHODS.include?(name) || (has_own_code && Internal::KERNEL_FUNCTIONS.include?(name))

    Primitive.refuse("an OpenStruct field named `#{name}`, which hides a method,")
  end

  private

  def initialize_dup(original)
    @table = @table.dup
    super
  end

  def initialize_clone(original, freeze: nil)
    @table = @table.dup
    super
  end

  def method_missing(name, value = (bare = true; nil), *rest)
    Primitive.silent
    is_writer = name.end_with?("=")
    return @table[name] if bare && !is_writer

    count = bare ? 0 : 1 + rest.size
    return self[name.name.chop] = value if is_writer && count == 1 && !bare

    is_writer || @table.key?(name) ? __arity_error(count, is_writer ? "1" : "0") : __no_method(name, :method)
  end

  def respond_to_missing?(name, _include_all) = @table.key?(name.end_with?("=") ? name.name.chop.to_sym : name)
end

module Internal
  # The other public methods of an OpenStruct, which a field would have to hide.
  OPEN_STRUCT_METHODS = %i[
    clone define_singleton_method delete_field dig dup each_pair enum_for eql? equal? extend freeze frozen? inspect
    instance_eval instance_exec instance_of? instance_variable_defined? instance_variable_get instance_variable_set
    instance_variables is_a? itself kind_of? marshal_dump marshal_load nil? private_methods protected_methods
    public_method public_methods public_send remove_instance_variable respond_to? send singleton_class singleton_method
    singleton_methods tap to_enum to_h to_json to_s yield_self
  ].freeze

  # Those that it would have to hide from the methods of a subclass.
  KERNEL_FUNCTIONS = %i[
    abort at_exit autoload binding caller caller_locations catch eval exec exit fail fork format gets global_variables
    lambda load local_variables loop open p pp print printf proc putc puts raise rand readline readlines require
    require_relative select sleep spawn sprintf srand syscall system test throw trap warn
  ].freeze
end
