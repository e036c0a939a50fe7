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
    def dev_major = __major(dev)
    def dev_minor = __minor(dev)
    def rdev_major = __major(rdev)
    def rdev_minor = __minor(rdev)

    def birthtime
      return __time(16) if Primitive.status_field(@status, 16) >= 0

      raise NotImplementedError, "birthtime is unimplemented on this filesystem"
    end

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
      end.__force(Internal::US_ASCII)
    end

    def zero? = size == 0
    def size? = zero? ? nil : size
    def owned? = uid == Process.euid
    def grpowned? = __in_group?(Process.gid) || __in_group?(Process.egid)
    def readable? = __permits?(4, Process.euid, Process.egid)
    def writable? = __permits?(2, Process.euid, Process.egid)
    def executable? = __permits?(1, Process.euid, Process.egid)
    def readable_real? = __permits?(4, Process.uid, Process.gid)
    def writable_real? = __permits?(2, Process.uid, Process.gid)
    def executable_real? = __permits?(1, Process.uid, Process.gid)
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

    def __status = @status

    def __setup(status)
      @status = status
      self
    end

    def __type = mode >> 12
    def __major(device) = ((device >> 8) & 0xfff) | ((device >> 32) & 0xffff_f000)
    def __minor(device) = (device & 0xff) | ((device >> 12) & 0xffff_ff00)
    def __in_group?(group) = gid == group || Process.groups.include?(gid)

    def __permits?(bit, user, group)
      return bit != 1 || mode & 0o111 != 0 if user == 0

      mode & (bit << (if uid == user then 6 elsif __in_group?(group) then 3 else 0 end)) != 0
    end

    def __time(field)
      seconds = Primitive.status_field(@status, field)
      Time.__new(seconds * 1_000_000_000 + Primitive.status_field(@status, field + 1), nil)
    end

    private

    def initialize_copy(original) = __setup(original.__status)
  end

  class << self
    def stat(path) = Stat.__new(__status(path, true, "rb_file_s_stat"))
    def lstat(path) = Stat.__new(__status(path, false, "rb_file_s_lstat"))
    def ftype(path) = Stat.__new(__status(path, false, "rb_file_s_ftype")).ftype
    def atime(file) = __stat(file, "rb_file_s_atime").atime
    def mtime(file) = __stat(file, "rb_file_s_mtime").mtime
    def ctime(file) = __stat(file, "rb_file_s_ctime").ctime
    def birthtime(file) = __stat(file, "rb_file_s_birthtime").birthtime

    def __stat(file, function) = IO.try_convert(file)&.stat || Stat.__new(__status(file, true, function))

    def __status(path, follow, function)
      path = Internal::System.path(path)
      status = Internal::System.buffer
      Internal::System.check(Primitive.file_status(path, follow, status), path, function)
      status
    end

    # A Stat, or nil if there is none to be had.
    def __find(file, follow = true)
      io = IO.try_convert(file)
      return io.stat if io

      status = Internal::System.buffer
      Primitive.file_status(Internal::System.path(file), follow, status) < 0 ? nil : Stat.__new(status)
    end
  end
end
