# What the file system knows about a file.
class File
  class Stat
    include Comparable

    def self.__new(status) = Primitive.allocate(Stat).__setup(status)

    def initialize(path)
      @status = File.__status(path, true, "rb_stat_init")
    end

    def dev = Primitive.status_field(@status, 0)
    def ino = Primitive.status_field(@status, 1)
    def mode = Primitive.status_field(@status, 2)
    def nlink = Primitive.status_field(@status, 3)
    def uid = Primitive.status_field(@status, 4)
    def gid = Primitive.status_field(@status, 5)
    def rdev = Primitive.status_field(@status, 6)
    def size = Primitive.status_field(@status, 7)
    def blksize = Primitive.status_field(@status, 8)
    def blocks = Primitive.status_field(@status, 9)
    def atime = __time(10)
    def mtime = __time(12)
    def ctime = __time(14)

    def pipe? = __type == 1
    def chardev? = __type == 2
    def directory? = __type == 4
    def blockdev? = __type == 6
    def file? = __type == 8
    def symlink? = __type == 10
    def socket? = __type == 12

    def ftype
      case __type
      when 1 then "fifo"
      when 2 then "characterSpecial"
      when 4 then "directory"
      when 6 then "blockSpecial"
      when 8 then "file"
      when 10 then "link"
      when 12 then "socket"
      else "unknown"
      end
    end

    def zero? = size == 0
    def size? = zero? ? nil : size
    def owned? = uid == Process.euid
    def setuid? = mode & 0o4000 != 0
    def setgid? = mode & 0o2000 != 0
    def sticky? = mode & 0o1000 != 0
    def world_readable? = mode & 0o4 == 0 ? nil : mode & 0o777
    def world_writable? = mode & 0o2 == 0 ? nil : mode & 0o777
    def <=>(other) = Stat === other ? mtime <=> other.mtime : nil

    def inspect
      "#<#{__class_name} dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, uid=#{uid}, " \
        "gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, blocks=#{blocks}, " \
        "atime=#{atime.inspect}, mtime=#{mtime.inspect}, ctime=#{ctime.inspect}>"
    end

    def __setup(status)
      @status = status
      self
    end

    def __type = mode >> 12

    def __time(field)
      seconds = Primitive.status_field(@status, field)
      Time.__new(seconds * 1_000_000_000 + Primitive.status_field(@status, field + 1), nil)
    end
  end

  class << self
    def stat(path) = Stat.__new(__status(path, true, "rb_file_s_stat"))
    def lstat(path) = Stat.__new(__status(path, false, "rb_file_s_lstat"))
    def ftype(path) = Stat.__new(__status(path, false, "rb_file_s_ftype")).ftype
    def size(file) = __stat(file, "rb_file_s_size").size
    def atime(file) = __stat(file, "rb_file_s_atime").atime
    def mtime(file) = __stat(file, "rb_file_s_mtime").mtime
    def ctime(file) = __stat(file, "rb_file_s_ctime").ctime

    def exist?(file) = !__find(file).nil?
    def file?(file) = __find(file)&.file? || false
    def directory?(file) = __find(file)&.directory? || false
    def symlink?(path) = __find(Internal::System.path(path), false)&.symlink? || false
    def pipe?(file) = __find(file)&.pipe? || false
    def socket?(file) = __find(file)&.socket? || false
    def chardev?(file) = __find(file)&.chardev? || false
    def blockdev?(file) = __find(file)&.blockdev? || false
    def owned?(file) = __find(file)&.owned? || false
    def setuid?(file) = __find(file)&.setuid? || false
    def setgid?(file) = __find(file)&.setgid? || false
    def sticky?(file) = __find(file)&.sticky? || false
    def zero?(file) = __find(file)&.zero? || false
    alias empty? zero?
    def size?(file) = __find(file)&.size?
    def world_readable?(file) = __find(file)&.world_readable?
    def world_writable?(file) = __find(file)&.world_writable?

    def readable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 4, true)
    def writable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 2, true)
    def executable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 1, true)
    def readable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 4, false)
    def writable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 2, false)
    def executable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 1, false)

    def identical?(first, second)
      left = __find(first)
      right = __find(second)
      left && right ? left.dev == right.dev && left.ino == right.ino : false
    end

    def __stat(file, function) = IO === file ? file.stat : Stat.__new(__status(file, true, function))

    def __status(path, follow, function)
      path = Internal::System.path(path)
      status = Internal::System.buffer
      Internal::System.check(Primitive.file_status(path, follow, status), path, function)
      status
    end

    # A Stat, or nil if there is none to be had.
    def __find(file, follow = true)
      return file.stat if IO === file

      status = Internal::System.buffer
      Primitive.file_status(Internal::System.path(file), follow, status) < 0 ? nil : Stat.__new(status)
    end
  end
end
