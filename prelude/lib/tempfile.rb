# The `tempfile` library. CRuby's builds its methods with `eval`, and removes its files with finalizers.
require "tmpdir"

class Tempfile
  class << self
    def open(*arguments, **options)
      tempfile = __send__(:new, *arguments, **options)
      return tempfile unless block_given?

      begin
        yield tempfile
      ensure
        tempfile.__send__(:close)
      end
    end

    def create(basename = "", folder = nil, mode: 0, anonymous: false, **options, &block)
      file = __create(basename, folder, mode, **options)
      return __anonymous(file, folder).__closing(&block) if anonymous
      return file unless block

      begin
        yield file
      ensure
        file.close
        __remove(file.path)
      end
    end

    def __create(basename, folder, mode, **options)
      file = nil
      ::Dir::Tmpname.__send__(:create, basename, folder, **options) do |path, _attempt, rest|
        file = File.new(path, mode | File::RDWR | File::CREAT | File::EXCL, 0o600, **rest.except(:perm))
      end
      file
    end

    def __anonymous(file, folder)
      __remove(file.path)
      File.__new(file.fileno, File::RDWR, File.join(folder || Dir.__send__(:tmpdir), ""))
    end

    # False if that is forbidden.
    def __remove(path)
      outcome = Primitive.file_remove(path.__to_str)
      outcome != -13 && (outcome == -2 || Internal::System.check(outcome, path, "apply2files") == 0)
    end

    # The files that are still to be removed, each with the process that made it. That follows every `at_exit` block.
    def __leftovers
      $tempfiles ||= begin
        ($exit_handlers ||= []).unshift(proc { __remove_leftovers })
        {}
      end
    end

    def __remove_leftovers
      __leftovers.each { |path, maker| __remove(path) if maker == Process.pid }
      $tempfiles = nil
    end
  end

  def initialize(basename = "", folder = nil, mode: 0, **options)
    __warning("Tempfile.new doesn't call the given block.") if block_given?
    @file = Tempfile.__create(basename, folder, mode, **options)
    @mode = mode | File::RDWR
    @options = options.except(:max_try, :perm)
    @unlinked = false
    Tempfile.__leftovers[to_path] = Process.pid
  end

  def open
    @file.close
    @file = File.new(to_path, @mode & ~(File::CREAT | File::EXCL), **@options)
  end

  def close(and_unlink = false)
    @file.close
    unlink if and_unlink
  end

  def close! = close(true)

  def unlink
    return if @unlinked || !Tempfile.__remove(to_path)

    $tempfiles&.delete(to_path)
    @unlinked = true
  end
  alias delete unlink

  def path = @unlinked ? nil : to_path
  def size = closed? ? File.size(to_path) : @file.size
  alias length size

  def inspect = "#<#{__class_name}:#{path}#{" (closed)" if closed?}>"
  alias to_s inspect

  def ==(other) = Primitive.same?(self, other) || Primitive.same?(@file, other)

  # The rest are the file's.
  def atime = @file.atime
  def autoclose? = @file.autoclose?
  def binmode = @file.binmode
  def binmode? = @file.binmode?
  def birthtime = @file.birthtime
  def close_on_exec? = @file.close_on_exec?
  def close_read = @file.close_read
  def close_write = @file.close_write
  def closed? = @file.closed?
  def ctime = @file.ctime
  def eof = @file.eof
  def eof? = @file.eof?
  def external_encoding = @file.external_encoding
  def fdatasync = @file.fdatasync
  def fileno = @file.fileno
  def flush = @file.flush
  def fsync = @file.fsync
  def getbyte = @file.getbyte
  def getc = @file.getc
  def internal_encoding = @file.internal_encoding
  def isatty = @file.isatty
  def lineno = @file.lineno
  def lstat = @file.lstat
  def mtime = @file.mtime
  def pid = @file.pid
  def pos = @file.pos
  def readbyte = @file.readbyte
  def readchar = @file.readchar
  def rewind = @file.rewind
  def stat = @file.stat
  def sync = @file.sync
  def tell = @file.tell
  def to_a = @file.to_a
  def to_i = @file.to_i
  def to_io = @file.to_io
  def to_path = @file.to_path
  def tty? = @file.tty?
  def <<(object) = @file << object
  def chmod(...) = @file.chmod(...)
  def chown(...) = @file.chown(...)
  def count(...) = @file.count(...)
  def each(...) = @file.each(...)
  def each_byte(...) = @file.each_byte(...)
  def each_char(...) = @file.each_char(...)
  def each_line(...) = @file.each_line(...)
  def each_slice(...) = @file.each_slice(...)
  def each_with_index(...) = @file.each_with_index(...)
  def fcntl(...) = @file.fcntl(...)
  def first(...) = @file.first(...)
  def flock(...) = @file.flock(...)
  def gets(...) = @file.gets(...)
  def grep(...) = @file.grep(...)
  def map(...) = @file.map(...)
  def pread(...) = @file.pread(...)
  def print(...) = @file.print(...)
  def printf(...) = @file.printf(...)
  def putc(...) = @file.putc(...)
  def puts(...) = @file.puts(...)
  def pwrite(...) = @file.pwrite(...)
  def read(...) = @file.read(...)
  def read_nonblock(...) = @file.read_nonblock(...)
  def readline(...) = @file.readline(...)
  def readlines(...) = @file.readlines(...)
  def readpartial(...) = @file.readpartial(...)
  def reopen(...) = @file.reopen(...)
  def seek(...) = @file.seek(...)
  def set_encoding(...) = @file.set_encoding(...)
  def sysread(...) = @file.sysread(...)
  def sysseek(...) = @file.sysseek(...)
  def syswrite(...) = @file.syswrite(...)
  def truncate(...) = @file.truncate(...)
  def ungetbyte(...) = @file.ungetbyte(...)
  def ungetc(...) = @file.ungetc(...)
  def write(...) = @file.write(...)
  def write_nonblock(...) = @file.write_nonblock(...)

  def autoclose=(value)
    @file.autoclose = value
  end

  def close_on_exec=(value)
    @file.close_on_exec = value
  end

  def lineno=(value)
    @file.lineno = value
  end

  def pos=(value)
    @file.pos = value
  end

  def sync=(value)
    @file.sync = value
  end
end
