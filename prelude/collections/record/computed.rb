# Struct and Data classes whose members are known only at run time. Each is a copy of one of the classes here, with
# the helpers that the compiler would otherwise write, and keeps its values in one array.
module Internal
  module ComputedRecord
    def self.define(template, names)
      members = names.__map { |name| name.__to_name }
      members.each_with_index do |member, position|
        raise ArgumentError, "invalid data member: #{member}" if Primitive.same?(template, ComputedData) && member.end_with?("=")
        raise ArgumentError, "duplicate member: #{member}" if members.index(member) != position
      end
      klass = template.__sibling
      klass.__take_members(members)
      members.each_with_index do |member, position|
        klass.__define(member, -> { __slots.__at(position) }, :public)
        next if Primitive.same?(template, ComputedData)

        klass.__define(:"#{member}=", ->(value) { __write(position, 0, value) }, :public)
      end
      klass
    end
  end

  class ComputedStruct < Struct
    class << self
      alias new __construct
      alias [] __construct
      alias inspect __describe_class

      def members = __members.__copy
      def keyword_init? = __keyword_init

      def __members = @members || superclass.__members
      def __keyword_init = @members ? @keyword_init : superclass.__keyword_init
      def __take_members(members) = @members = members
      def __take_keyword_init(flag) = @keyword_init = flag
    end

    def members = __members.__copy

    def __slots = @slots ||= Array.new(size)
    def __values = __slots.__copy
    def __set(position, value) = __slots.__store(position, value)
    def __copy_to(target) = target.__assign(*__slots)

    def __assign(*values)
      __too_many_values if values.length > size
      @slots = Array.new(size) { |position| values.__at(position) }
      nil
    end
  end

  class ComputedData < Data
    class << self
      alias new __new
      alias [] __new

      def members = __members.__copy

      def __members = @members || superclass.__members
      def __take_members(members) = @members = members
      def __from_positional(*values) = __from_values(*values)
    end

    def members = Record.members(self).__copy

    def __slots = @slots || Array.new(Record.members(self).length)
    def __values = __slots.__copy
    def __with(**changes) = changes.empty? ? self : __remake(**to_h, **changes)

    def __initialize(**named)
      members = Record.members(self)
      named.__require_keywords(members)
      __unknown_keywords(named.keys - members)
      @slots = named.fetch_values(*members)
      Primitive.freeze(self)
    end
  end
end

class Class
  # How the arguments of a call look, for a Struct or Data class that has no members of its own yet.
  def __positional?(*given, **) = !given.empty?
  def __other_keywords?(**) = true
  def __members = []
  def __keyword_init = nil
end
