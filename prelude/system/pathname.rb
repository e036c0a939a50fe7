# Paths as values. The text is in a variable that programs can see, since the `pathname` library reads it.
class Pathname
  def self.getwd = new(Dir.pwd)
  def self.pwd = getwd
  def self.glob(*arguments, **options, &block) = __yield_or_list(Dir.glob(*arguments, **options).__map { |path| new(path) }, &block)

  def self.__yield_or_list(paths)
    return paths unless block_given?

    paths.__each { |path| yield path }
    nil
  end

  def initialize(path)
    text = !(String === path) && Primitive.responds?(path, :to_path) ? path.__send__(:to_path) : path
    text = String.try_convert(text) or raise TypeError, "Pathname.new requires a String, #to_path or #to_str"
    instance_variable_set(:@path, Internal::System.c_string(text, "path name contains null byte").__copy)
  end

  def to_s = __text.__copy
  alias to_path to_s

  def inspect = "#<Pathname:#{__text}>"
  def hash = __text.hash
  def ==(other) = Pathname === other && __text == other.__text
  alias === ==
  alias eql? ==

  def <=>(other) = Pathname === other ? __text.b.tr("/", "\0") <=> other.__text.b.tr("/", "\0") : nil

  def freeze
    __text.freeze
    super
  end

  def absolute? = __text.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && __names.empty?
  def basename(...) = __like(File.basename(__text, ...))
  def dirname = __like(File.dirname(__text))
  def extname = File.extname(__text)
  def split = [dirname, basename]
  def parent = self + ".."
  def expand_path(...) = __like(File.expand_path(__text, ...))
  def fnmatch(pattern, ...) = File.fnmatch(pattern, __text, ...)
  alias fnmatch? fnmatch

  def sub(...)
    Primitive.match_cell_passes_on
    __like(__text.sub(...))
  end

  def sub_ext(replacement) = __like((extname.empty? ? __text : __text.rpartition(extname)[0]) + replacement)

  def +(other) = Pathname.new(Internal::PathText.append(__text, Kernel.Pathname(other).__text))
  alias / +

  def join(*parts)
    return self if parts.empty?

    tail = Kernel.Pathname(parts.pop)
    tail = Kernel.Pathname(parts.pop) + tail until tail.absolute? || parts.empty?
    tail.absolute? ? tail : self + tail
  end

  def cleanpath(minds_links = false) = __like(minds_links ? Internal::PathText.tidy(__text) : Internal::PathText.shortest(__text))

  def relative_path_from(base)
    Pathname.new(Internal::PathText.route(Kernel.Pathname(base).cleanpath.__text, cleanpath.__text))
  end

  def each_filename
    return to_enum(:each_filename) unless block_given?

    __names.__each { |name| yield name }
    nil
  end

  def ascend(&block) = block ? Pathname.__yield_or_list(__lineage.reverse!, &block) : to_enum(:ascend)
  def descend(&block) = block ? Pathname.__yield_or_list(__lineage, &block) : to_enum(:descend)

  def entries = Dir.entries(__text).__map { |name| __like(name) }
  def each_entry(&block) = block ? Pathname.__yield_or_list(entries, &block) : to_enum(:each_entry)
  def each_child(whole = true, &block) = children(whole).each(&block)

  def children(whole = true)
    Dir.children(__text).__map { |name| __like(whole && __text != "." ? File.join(__text, name) : name) }
  end

  def glob(*arguments, **options, &block)
    Pathname.__yield_or_list(Dir.glob(*arguments, **options, base: __text).__map { |path| self + path }, &block)
  end

  def mkpath(mode: nil)
    Dir.__make_path(__text, mode)
    self
  end

  def mountpoint?
    own = File.lstat(__text)
    above = parent.lstat
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def unlink
    Dir.rmdir(__text)
  rescue Errno::ENOTDIR
    File.unlink(__text)
  end
  alias delete unlink

  def empty? = directory? ? Dir.empty?(__text) : File.empty?(__text)
  def readlink = __like(File.readlink(__text))
  def realpath(...) = __like(File.realpath(__text, ...))
  def realdirpath(...) = __like(File.realdirpath(__text, ...))
  def each_line(...) = File.foreach(__text, ...)
  def sysopen(...) = IO.sysopen(__text, ...)
  def mkdir(...) = Dir.mkdir(__text, ...)
  def opendir(&block) = Dir.open(__text, &block)
  def rmdir = Dir.rmdir(__text)
  def rename(to) = File.rename(__text, to)
  def truncate(length) = File.truncate(__text, length)
  def make_link(original) = File.link(original, __text)
  def make_symlink(original) = File.symlink(original, __text)
  def chmod(mode) = File.chmod(mode, __text)
  def chown(user, group) = File.chown(user, group, __text)
  def lchown(user, group) = File.lchown(user, group, __text)
  def utime(accessed, modified) = File.utime(accessed, modified, __text)
  def lutime(accessed, modified) = File.lutime(accessed, modified, __text)
  def open(...) = File.open(__text, ...)
  def read(...) = File.read(__text, ...)
  def binread(...) = File.binread(__text, ...)
  def readlines(...) = File.readlines(__text, ...)
  def write(...) = File.write(__text, ...)
  def binwrite(...) = File.binwrite(__text, ...)
  def atime = File.atime(__text)
  def birthtime = File.birthtime(__text)
  def ctime = File.ctime(__text)
  def mtime = File.mtime(__text)
  def ftype = File.ftype(__text)
  def stat = File.stat(__text)
  def lstat = File.lstat(__text)
  def size = File.size(__text)
  def size? = File.size?(__text)
  def zero? = File.zero?(__text)
  def exist? = File.exist?(__text)
  def file? = File.file?(__text)
  def directory? = File.directory?(__text)
  def symlink? = File.symlink?(__text)
  def pipe? = File.pipe?(__text)
  def socket? = File.socket?(__text)
  def blockdev? = File.blockdev?(__text)
  def chardev? = File.chardev?(__text)
  def owned? = File.owned?(__text)
  def grpowned? = File.grpowned?(__text)
  def setuid? = File.setuid?(__text)
  def setgid? = File.setgid?(__text)
  def sticky? = File.sticky?(__text)
  def readable? = File.readable?(__text)
  def writable? = File.writable?(__text)
  def executable? = File.executable?(__text)
  def readable_real? = File.readable_real?(__text)
  def writable_real? = File.writable_real?(__text)
  def executable_real? = File.executable_real?(__text)
  def world_readable? = File.world_readable?(__text)
  def world_writable? = File.world_writable?(__text)

  def __text = instance_variable_get(:@path).__to_str
  def __like(text) = Primitive.class_of(self).__send__(:new, text)
  def __names = Internal::PathText.names(__text)

  # From the first name, or the root, to this path.
  def __lineage
    above = Internal::PathText.spans(__text).__map { |_from, to| __text.__bytes(0, to) }
    above.unshift("/") if absolute?
    above.pop
    above.__map { |text| __like(text) }.__push(self)
  end
end

module Kernel
  def Pathname(path) = ::Pathname === path ? path : ::Pathname.new(path)
  module_function :Pathname
end

module Internal
  # Arithmetic on paths that never asks the file system.
  module PathText
    # Where each name starts and ends, in bytes.
    def self.spans(path)
      spans = []
      from = 0
      while from < path.bytesize
        to = from
        to += 1 until to == path.bytesize || path.getbyte(to) == 0x2f
        spans.__push([from, to]) if to > from
        from = to + 1
      end
      spans
    end

    def self.names(path) = spans(path).__map { |from, to| path.__bytes(from, to) }

    # Only the dots where the two meet are resolved.
    def self.append(base, rest)
      return rest if rest.start_with?("/")

      left = names(base)
      right = names(rest)
      while true
        left.pop while left.last == "."
        right.shift while right.first == "."
        break if left.empty? || left.last == ".." || right.first != ".."

        left.pop
        right.shift
      end
      base_spans = spans(base)
      head = base.__bytes(0, left.empty? ? base_spans.first&.first || base.bytesize : base_spans.__at(left.length - 1)[1])
      right.shift while left.empty? && !head.empty? && right.first == ".."
      return head.empty? ? "." : head if right.empty?

      tail = rest.__bytes(spans(rest).last(right.length).__at(0)[0], rest.bytesize)
      head.empty? ? tail : File.join(head, tail)
    end

    def self.shortest(path)
      kept = []
      names(path).__each do |name|
        if name == ".." && !kept.empty? && kept.last != ".." then kept.pop
        elsif name != "." then kept.__push(name)
        end
      end
      assemble(path, kept)
    end

    # Leaves whatever would matter if a name were a symbolic link.
    def self.tidy(path)
      all = names(path)
      text = assemble(path, all.reject { |name| name == "." })
      return text if text == "/" || text == "." || File.basename(text) == ".."
      return "#{text}/." if all.last == "."

      path.end_with?("/") ? "#{text}/" : text
    end

    def self.assemble(original, names)
      return "/#{names.drop_while { |name| name == ".." }.join("/")}" if original.start_with?("/")

      names.empty? ? "." : names.join("/")
    end

    # Both are at their shortest.
    def self.route(base, target)
      if base.start_with?("/") != target.start_with?("/")
        raise ArgumentError, "different prefix: #{(target.start_with?("/") ? "/" : "").inspect} and #{base.inspect}"
      end

      up = names(base) - ["."]
      down = names(target) - ["."]
      shared = up.zip(down).take_while { |one, other| one == other }.length
      raise ArgumentError, "base_directory has ..: #{base.inspect}" if up.drop(shared).include?("..")

      assemble("", ([".."] * (up.length - shared)) + down.drop(shared))
    end
  end
end
