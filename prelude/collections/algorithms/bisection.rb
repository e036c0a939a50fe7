module Internal
  # The search behind `bsearch`, in both its find-minimum and find-any modes.
  module Bisection
    # The Integer from `low` up to but excluding `high` that the block picks, or nil. Where it could pick
    # several, the probes decide: Array's lean high (`lean` is 0) and Range's lean low (1).
    def self.search(low, high, lean)
      found = nil
      while low < high
        sum = low + high - lean
        middle = (sum < 0 && high >= 0 ? sum + 1 : sum) >> 1
        verdict = yield(middle)
        way = direction(verdict)
        return middle if way == 0

        found = middle if TrueClass === verdict
        way < 0 ? high = middle : low = middle + 1
      end
      found
    end

    # Negative to look lower, positive to look higher, zero for a hit.
    def self.direction(verdict)
      case verdict
      when TrueClass then -1
      when FalseClass, NilClass then 1
      when Numeric then Order.compare(verdict, 0)
      else raise TypeError, "wrong argument type #{verdict.__class_name} (must be numeric, true, false or nil)"
      end
    end
  end
end
