module Internal
  # Compares two values by `<=>`, or by the block if there is one.
  module Order
    def self.less?(left, right, &block)
      unless block_given?
        return Primitive.int_lt(left, right) if Integer === left && Integer === right
        return Primitive.float_lt(left, right) if Float === left && Float === right && ordered?(left, right)
      end
      Primitive.int_lt(compare(left, right, &block), 0)
    end

    def self.greater?(left, right, &block)
      unless block_given?
        return Primitive.int_lt(right, left) if Integer === left && Integer === right
        return Primitive.float_lt(right, left) if Float === left && Float === right && ordered?(left, right)
      end
      Primitive.int_lt(0, compare(left, right, &block))
    end

    def self.compare(left, right) = block_given? ? sign(yield(left, right), left, right) : left.__compare(right)

    # Whether `left` is below `right`, or equal to it unless `strictly`. False if they do not compare.
    def self.up_to?(left, right, strictly)
      if Integer === left && Integer === right
        return strictly ? Primitive.int_lt(left, right) : Primitive.int_le(left, right)
      end

      Primitive.int_lt(loosely(left, right), strictly ? 0 : 1)
    end

    # -1, 0 or 1, or 2 if the values do not compare.
    def self.loosely(left, right)
      order = left <=> right
      order.nil? ? 2 : sign(order, left, right) <=> 0
    end

    # An Integer with the sign of `order`, the result of comparing `left` with `right`.
    def self.sign(order, left, right)
      return order if Integer === order

      left.__comparison_failed(right) if order.nil?
      return 1 if order > 0

      order < 0 ? -1 : 0
    end

    # True, unless either Float is NaN, which raises.
    def self.ordered?(left, right)
      left.__comparison_failed(right) unless Primitive.float_eq(left, left) && Primitive.float_eq(right, right)
      true
    end
  end
end
