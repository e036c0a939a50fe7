module Enumerable
  def sum(initial = 0, &block) = __sum(initial, &block)

  # Adds exactly until the first Float, then by Kahan-Babuska summation, and with plain `+` for good once
  # a term is not a real number. Each flag stays nil, and its code is dropped, unless the types call for it.
  def __sum(initial)
    total = initial
    rounded = error = 0.0
    compensating = plain = nil
    if Float === initial
      rounded = initial
      compensating = true
    elsif !(Integer === initial || Rational === initial)
      plain = true
    end
    __each_element do |element|
      term = block_given? ? yield(element) : element
      if !(Integer === term || Float === term || Rational === term)
        total = rounded if compensating
        compensating = nil
        plain = true
      elsif compensating || (Float === term && !plain)
        rounded = total.__to_float unless compensating
        compensating = true
        error += rounded.__addition_error(term.to_f)
        rounded += term.to_f
        next
      end
      total += term
    end
    compensating ? rounded + error : total
  end
end

class Float
  # What rounding loses from `self + other`, or zero if either is not finite.
  def __addition_error(other)
    return 0.0 unless finite? && other.finite?

    sum = self + other
    abs >= other.abs ? (self - sum) + other : (other - sum) + self
  end
end
