module Internal
  # Sorts fixnums by their digits, least significant first. Equal ones cannot be told apart, so no program sees
  # that they are never compared.
  module RadixSort
    # Sorts in place if the elements are fixnums, and enough of them to pay for the counting. Nil if not.
    def self.sort!(array)
      return if Primitive.fixnum_lt(Primitive.array_length(array), 200)

      least = greatest = Primitive.array_load(array, 0)
      return unless Integer === least && Integer === greatest

      numbers = Primitive.array_new(Primitive.array_length(array))
      index = 0
      while Primitive.index_within?(index, Primitive.array_length(array))
        number = Primitive.array_load(array, index)
        return unless Integer === number && Primitive.fixnum?(number)

        least = number if Primitive.fixnum_lt(number, least)
        greatest = number if Primitive.fixnum_lt(greatest, number)
        numbers.__push(number)
        index = Primitive.fixnum_add(index, 1)
      end
      spread = Primitive.int_sub(greatest, least)
      array.__replace(sort(numbers, least, spread)) if Primitive.fixnum?(spread)
    end

    def self.sort(numbers, least, spread)
      spare = numbers.__copy
      shift = 0
      while Primitive.fixnum_lt(0, Primitive.int_shr(spread, shift))
        distribute(numbers, spare, least, shift)
        numbers, spare = spare, numbers
        shift = Primitive.fixnum_add(shift, 8)
      end
      numbers
    end

    # Copies the numbers to `target`, in the order of one byte of their distance from `least`.
    def self.distribute(numbers, target, least, shift)
      places = Primitive.array_new(256).__extend(256, 0)
      numbers.__each { |number| advance(places, digit(number, least, shift)) }
      total = 0
      places.__each_index do |digit|
        count = Primitive.array_load(places, digit)
        Primitive.array_store(places, digit, total)
        total = Primitive.fixnum_add(total, count)
      end
      numbers.__each { |number| Primitive.array_store(target, advance(places, digit(number, least, shift)), number) }
    end

    def self.digit(number, least, shift)
      Primitive.int_and(Primitive.int_shr(Primitive.fixnum_sub(number, least), Primitive.int_and(shift, 63)), 255)
    end

    def self.advance(places, digit)
      place = Primitive.array_load(places, digit)
      Primitive.array_store(places, digit, Primitive.fixnum_add(place, 1))
      place
    end
  end
end
