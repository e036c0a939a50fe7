# One module's methods or constants.
#
# Any call may end up here, so this code makes none that the user could intercept: no `new`, `==` or `hash`.

module Internal
  # A method or constant as it was at one time. It never changes, so a Method can keep it.
  class Entry < BasicObject
    # `kind` is :method, :unlisted (a method that no list shows), :inherited (only the visibility is this module's),
    # :undefined, :removed or :absent; or :constant, :deprecated or :autoload. `row` is -1 unless the source
    # declares it. `super` continues from `home`, under the `original` name.
    attr_reader :name, :owner, :kind, :visibility, :row, :original, :home, :body, :value

    def self.make(name, owner, kind, visibility) = Primitive.allocate(self).setup(name, owner, kind, visibility)

    def setup(name, owner, kind, visibility)
      @name = @original = name
      @owner = @home = owner
      @kind = kind
      @visibility = visibility
      @row = -1
      @body = @value = @trace = nil
      self
    end

    def with_body(body)
      @body = body
      self
    end

    def with_value(value, trace)
      @value = value
      @trace = trace
      self
    end

    def with_row(row)
      @row = row
      return self if Primitive.same?(@kind, :constant)

      @original = Catalogue.symbol(row, 6)
      @home = Behaviour.numbered(Catalogue.number(row, 8))
      self
    end

    def changed(name, owner, visibility) = Primitive.copy(self).rename(name, owner, visibility)

    # As `changed`, with `super` continuing from the new owner.
    def moved(name, owner, visibility) = changed(name, owner, visibility).rehome

    def copied(owner) = Primitive.same?(@home, @owner) ? moved(@name, owner, @visibility) : changed(@name, owner, @visibility)

    def rehome
      @home = @owner
      self
    end

    def rename(name, owner, visibility)
      @name = name
      @owner = owner
      @visibility = visibility
      @kind = :method if Primitive.same?(@kind, :unlisted)
      self
    end

    def deprecate
      @kind = :deprecated
      self
    end

    def gone? = Primitive.same?(@kind, :absent) || Primitive.same?(@kind, :removed)
    def private? = Primitive.same?(@visibility, :private)
    def users? = @body || Catalogue.users?(@row) ? true : false
  end

  # The built-in entries are read from the catalogue when they are first asked for.
  class Table < BasicObject
    class Cell < BasicObject
      attr_accessor :entry
      attr_reader :rest

      def setup(entry, rest)
        @entry = entry
        @rest = rest
        self
      end
    end

    # `tag` marks the built-in rows, which are in the section of the catalogue at `start`, or nowhere if that is -1.
    def setup(owner, tag, start)
      @owner = owner
      @tag = tag
      @start = start
      @section = @cells = nil
      self
    end

    def get(name)
      entry = find(name)
      entry unless entry.gone?
    end

    def find(name)
      cell = cell_for(name)
      return cell.entry if cell

      row = builtin_row(name)
      entry = Primitive.fixnum_lt(row, 0) ? Entry.make(name, @owner, :absent, :public) : entry_at(row)
      @cells = Primitive.allocate(Cell).setup(entry, @cells) if Primitive.fixnum_le(0, @start)
      entry
    end

    def put(entry)
      cell = cell_for(entry.name)
      cell ? cell.entry = entry : @cells = Primitive.allocate(Cell).setup(entry, @cells)
      Behaviour.forget_methods
    end

    def put_row(row) = put(entry_at(row))
    def mark(name, kind, visibility) = put(Entry.make(name, @owner, kind, visibility))

    def builtin_row(name)
      return -1 if Primitive.fixnum_lt(@start, 0)

      at = Primitive.string_find_bytes(section, "#{prefix}#{Primitive.symbol_name(name)}\x1f", 0)
      Primitive.fixnum_lt(at, 0) ? -1 : Primitive.fixnum_add(@start, at)
    end

    # Every entry that is not gone, oldest first.
    def entries
      at = 0
      while @start >= 0 && (at = Primitive.string_find_bytes(section, prefix, at + 1)) >= 0
        find(Catalogue.symbol(@start + at, 2))
      end
      list = []
      cell = @cells
      while cell
        list.__push(cell.entry) unless cell.entry.gone?
        cell = cell.rest
      end
      list.reverse!
    end

    def copy_from(other) = other.entries.__each { |entry| put(entry.copied(@owner)) }

    def section = @section ||= Catalogue.section(@start)
    def prefix = "\x1e#{@tag}\x1f#{Primitive.big_text(@owner.number, 10)}\x1f"

    def cell_for(name)
      cell = @cells
      cell = cell.rest while cell && !Primitive.same?(cell.entry.name, name)
      cell
    end

    def entry_at(row)
      kind = Primitive.string_equal(@tag, "k") ? :constant : Catalogue.symbol(row, 4)
      Entry.make(Catalogue.symbol(row, 2), @owner, kind, Catalogue.symbol(row, 3)).with_row(row)
    end
  end
end
