module GC
  class << self
    def start(full_mark: true, **) = Primitive.gc_collect(full_mark ? true : false)
    def enable = !Primitive.gc_set_automatic(true)
    def disable = !Primitive.gc_set_automatic(false)
    def count = Primitive.gc_count(false) + Primitive.gc_count(true)
    def stress = false

    def stress=(stress)
      Primitive.unsupported("`GC.stress=`", "set YARV2LLVM_GC_STRESS in the environment") if stress
    end

    # Only the counts: CRuby's other figures describe its own heap.
    def stat(key = nil)
      counts = { count: count, minor_gc_count: Primitive.gc_count(false), major_gc_count: Primitive.gc_count(true) }
      counts.default_proc = proc { |_, name| __unknown_statistic(name) }
      return counts if key.nil?
      return key.update(counts) if Hash === key
      raise TypeError, "non-hash or symbol given" unless Symbol === key

      counts.fetch(key) { __unknown_statistic(key) }
    end

    def __unknown_statistic(name) = Primitive.refuse("GC.stat(#{name.__inspect})")
  end

  def garbage_collect(...) = GC.start(...)
end
