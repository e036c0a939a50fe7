# Opening files, and changing them by name.
class File
  class << self
    def delete(*paths) = __each_path(paths) { |path| Primitive.file_remove(path) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = mode.__to_c_int
      __each_path(paths) { |path| Primitive.file_set_mode(path, mode) }
    end

    def chown(user, group, *paths) = __set_owner(paths, __owner(user), __owner(group), true)
    def lchown(user, group, *paths) = __set_owner(paths, __owner(user), __owner(group), false)
    def utime(accessed, modified, *paths) = __set_times(paths, __moment(accessed), __moment(modified), true)
    def lutime(accessed, modified, *paths) = __set_times(paths, __moment(accessed), __moment(modified), false)

    def mkfifo(path, mode = 0o666)
      path = Internal::System.path(path)
      Internal::System.check(Primitive.file_make_pipe(path, mode.__to_c_int), path, "rb_file_s_mkfifo")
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

    def __owner(id) = id.nil? ? -1 : id.__to_c_long

    def __set_owner(paths, user, group, follow)
      __each_path(paths) { |path| Primitive.file_set_owner(path, user, group, follow) }
    end

    def __moment(time)
      nanoseconds = Time.at(time || Time.now).__nanoseconds.floor
      nanoseconds.bit_length > 92 ? raise(RangeError, "bignum too big to convert into 'long'") : nanoseconds
    end

    def __set_times(paths, accessed, modified, follow)
      __each_path(paths) { |path| Primitive.file_set_times(path, accessed, modified, follow) }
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
    raise "reinitializing File" if @descriptor
    raise ArgumentError, "perm specified twice" if permissions && perm

    if permissions.nil? && Primitive.responds?(path, :to_int)
      __wrap(path, access, **options)
    else
      __open(path, Internal::OpenMode.new(access, RDONLY, **options), permissions || perm)
    end
  end

  def size = stat.size
  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = stat.birthtime
  def lstat = fileno && @path && File.lstat(@path)
  def chmod(mode) = __check(Primitive.stream_set_mode(fileno, mode.__to_c_int), "rb_file_chmod")

  def chown(user, group)
    __check(Primitive.stream_set_owner(fileno, File.__owner(user), File.__owner(group)), "rb_file_chown")
  end

  def truncate(length)
    length = length.__to_index
    __check(Primitive.stream_truncate(__writer, length), "rb_file_truncate")
  end

  def flock(operation)
    operation = operation.__to_c_int
    outcome = Internal::Signals.uninterrupted { Primitive.stream_lock(fileno, operation) }
    outcome != -11 && __check(outcome, "rb_file_flock")
  end

  def __open(path, mode, permissions)
    path = Internal::System.path(path).__copy
    __setup(IO.__open_descriptor(path, mode.flags, permissions), mode.flags, path)
    __adopt(mode)
  end
end
