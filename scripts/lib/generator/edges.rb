# frozen_string_literal: true

class Generator
  # The Integers on each side of a width at which a representation or an algorithm changes.
  EDGES = [31, 32, 53, 62, 63, 64].flat_map { |bits| [2**bits - 1, 2**bits, -(2**bits), -(2**bits) - 1] }.freeze
end
