# Enumerators made of several enumerables.
class Enumerator
  def self.product(*sources, **keywords, &block)
    raise ArgumentError, "unknown keywords: #{keywords.keys.__inspect_elements}" unless keywords.empty?

    product = Product.new(*sources)
    return product unless block_given?

    product.each(&block)
    nil
  end

  class Chain < Enumerator
    Primitive.container

    def initialize(*sources)
      __check_frozen
      __setup_sources(sources)
    end

    def each(*more, &block) = block_given? ? __run(*more, &block) : self

    def size
      total = 0
      __sources.__each do |source|
        size = source.__send__(:size)
        return size unless Integer === size

        total += size
      end
      total
    end

    def rewind
      __sources.first(@started).reverse_each { |source| __rewind(source) }
      @started = 0
      self
    end

    def __run(*more, &block)
      __sources.__each_index do |index|
        @started = index + 1
        Primitive.array_load(__sources, index).each(*more, &block)
      end
      self
    end

    def __setup_sources(sources)
      @sources = sources
      @started = 0
      self
    end

    def __sources = @sources || __uninitialized("chain")
    def __copy_to(target) = target.__setup_sources(__sources)
    def __description = @sources ? @sources.inspect : "uninitialized"
  end

  class Product < Enumerator
    Primitive.container

    def initialize(*sources)
      __check_frozen
      __setup_sources(sources)
    end

    def each(&block) = block_given? ? __run(&block) : self

    def size
      sizes = __sources.__map { |source| source.__send__(:size) if Primitive.responds?(source, :size) }
      return 0 if sizes.any? { |size| Primitive.same?(size, 0) }

      sizes.__fold(1, 0) { |total, size| total * size if total && (Integer === size || (Float === size && size.infinite?)) }
    end

    def rewind
      __sources.__each { |source| __rewind(source) }
      self
    end

    def __run(&block)
      __extend_row([], &block)
      self
    end

    def __extend_row(row, &block)
      return yield(row) if row.length == __sources.length

      Primitive.array_load(__sources, row.length).__send__(:each_entry) do |element|
        __extend_row(row.__copy.__push(element), &block)
        nil
      end
    end

    def __setup_sources(sources)
      @sources = sources
      self
    end

    def __sources = @sources || __uninitialized("product")
    def __copy_to(target) = target.__setup_sources(__sources)
    def __description = @sources ? @sources.inspect : "uninitialized"
  end
end

module Enumerable
  def chain(*others) = Enumerator::Chain.new(self, *others)
end
