module Internal
  # Numbers from `first` to `last`, which may be nil, a `step` apart. One Float among them makes all Floats.
  module Progression
    def self.each(first, last, step, exclusive, &block)
      if Float === first || Float === last || Float === step
        return first.__to_float.__each_step(float_end(last, step), step.__to_float, exclusive, &block)
      end

      rising = step > 0
      while last.nil? || (rising ? Order.up_to?(first, last, exclusive) : Order.up_to?(last, first, exclusive))
        yield first
        first += step
      end
    end

    def self.size(first, last, step, exclusive)
      if Float === first || Float === last || Float === step
        count = first.__to_float.__step_count(float_end(last, step), step.__to_float, exclusive)
        return count.infinite? ? count : count.to_i
      end
      return Float::INFINITY if last.nil?

      steps = (last - first).div(step)
      return 0 if steps < 0

      exclusive && first + steps * step == last ? steps : steps + 1
    end

    def self.float_end(last, step)
      return last.__to_float unless last.nil?

      step < 0 ? -Float::INFINITY : Float::INFINITY
    end
  end
end
