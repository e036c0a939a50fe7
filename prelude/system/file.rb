# Opening files, and changing them by name.
class File
  class << self
    def open(path, access = nil, permissions = nil, **options, &block)
      Primitive.static(:access)
      new(path, access, permissions, **options).__closing(&block)
    end

    def delete(*paths) = __each_path(paths) { |path| Primitive.file_remove(path) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = mode.__to_c_int
      __each_path(paths) { |path| Primitive.file_set_mode(path, mode) }
    end

    def utime(accessed, modified, *paths)
      accessed = Time.at(accessed || Time.now).__nanoseconds.floor.__to_index
      modified = Time.at(modified || Time.now).__nanoseconds.floor.__to_index
      __each_path(paths) { |path| Primitive.file_set_times(path, accessed, modified) }
    end

    def rename(from, to) = __with_paths(from, to, "rb_file_s_rename") { |old, new| Primitive.file_rename(old, new) }
    def link(from, to) = __with_paths(from, to, "rb_file_s_link") { |old, new| Primitive.file_link(old, new) }
    def symlink(from, to) = __with_paths(from, to, "rb_file_s_symlink") { |old, new| Primitive.file_symlink(old, new) }

    def readlink(path)
      path = Internal::System.path(path)
      target = Internal::System.buffer
      Internal::System.check(Primitive.file_read_link(path, target), path, "rb_readlink")
      target
    end

    def truncate(path, length)
      path = Internal::System.path(path)
      Internal::System.check(Primitive.file_truncate(path, length.__to_index), path, "rb_file_s_truncate")
    end

    def umask(mask = (query = true; 0))
      previous = Primitive.file_set_mask(mask.__to_c_int)
      Primitive.file_set_mask(previous) if query
      previous
    end

    def __each_path(paths)
      paths.__map { |path| Internal::System.path(path) }.__each do |path|
        Internal::System.check(yield(path), path, "apply2files")
      end
      paths.length
    end

    def __with_paths(from, to, function)
      from = Internal::System.path(from)
      to = Internal::System.path(to)
      outcome = yield from, to
      # CRuby names only the target when that is what exists.
      Internal::System.check(outcome, to, "syserr_fail2_in") if outcome == -17
      Internal::System.check(outcome, "(#{from}, #{to})", function)
    end
  end

  def initialize(path, access = nil, permissions = nil, perm: nil, **options)
    Primitive.static(:access)
    raise ArgumentError, "perm specified twice" if permissions && perm

    if Integer === path
      super(path, access, **options)
    else
      __open(path, Internal::OpenMode.new(access, RDONLY, **options), permissions || perm)
    end
  end

  def size = stat.size
  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def lstat = File.lstat(@path)
  def chmod(mode) = __check(Primitive.stream_set_mode(fileno, mode.__to_c_int), "rb_file_chmod")

  def truncate(length)
    descriptor = fileno
    __unusable("not opened for writing") unless @writable
    __check(Primitive.stream_truncate(descriptor, length.__to_index), "rb_file_truncate")
  end

  def flock(operation)
    outcome = Primitive.stream_lock(fileno, operation.__to_c_int)
    outcome != -11 && __check(outcome, "rb_file_flock")
  end

  def __open(path, mode, permissions)
    path = Internal::System.path(path).__copy
    __setup(IO.__open_descriptor(path, mode.flags, permissions), mode.flags, path)
    Primitive.stream_seek(@descriptor, 0, SEEK_END) if mode.flags & (APPEND | RDWR) == APPEND
    __adopt(mode)
  end
end
