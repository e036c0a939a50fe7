# Upper and lower case. The numbers are the mappings and rules of `string_map_case`.
class String
  def upcase(*options) = __map_case(0, options)
  def downcase(*options) = __map_case(1, options)
  def capitalize(*options) = __map_case(2, options)
  def swapcase(*options) = __map_case(3, options)

  def upcase!(*options) = __update(__map_case(0, options))
  def downcase!(*options) = __update(__map_case(1, options))
  def capitalize!(*options) = __update(__map_case(2, options))
  def swapcase!(*options) = __update(__map_case(3, options))

  def casecmp(other)
    other = __comparable_text(other)
    Primitive.string_compare_caseless(self, other) if other
  end

  def casecmp?(other)
    other = __comparable_text(other)
    return unless other
    return Primitive.string_compare_caseless(self, other) == 0 if __ascii? && other.__ascii?

    __fold.__equal?(other.__fold)
  end

  def __comparable_text(other)
    other = String.try_convert(other)
    other if other && Primitive.string_common_encoding(self, other) >= 0
  end

  def __map_case(mapping, options) = __map_case_by(mapping, options.empty? ? 0 : __case_rules(mapping, options))
  def __fold = __map_case_by(1, 3)

  def __map_case_by(mapping, rules)
    bytewise = rules == 1 ? mapping < 2 || Primitive.string_encoding(self) == 2 : Primitive.string_encoding(self) != 0
    raise ArgumentError, "input string invalid" if !bytewise && __broken?

    Primitive.string_map_case(self, mapping, rules)
  end

  def __case_rules(mapping, options)
    first, second = options
    languages = Primitive.same?(first, :turkic) || Primitive.same?(first, :lithuanian)
    raise ArgumentError, "too many options" if options.size > 2

    if languages && options.size == 2
      return 2 if Primitive.same?(second, Primitive.same?(first, :turkic) ? :lithuanian : :turkic)

      raise ArgumentError, "invalid second option"
    end
    return Primitive.same?(first, :turkic) ? 2 : 0 if languages
    raise ArgumentError, "too many options" if options.size == 2
    return 1 if Primitive.same?(first, :ascii)
    raise ArgumentError, "invalid option" unless Primitive.same?(first, :fold)
    raise ArgumentError, "option :fold only allowed for downcasing" unless mapping == 1

    3
  end
end
