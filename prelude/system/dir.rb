# Directories. An open one is a list of the names that it held when it was opened or last rewound.
class Dir
  include Enumerable

  class << self
    def pwd
      path = Internal::System.buffer
      Internal::System.check(Primitive.directory_current(path), "getcwd")
      path
    end
    alias getwd pwd

    def chdir(path = ENV["HOME"] || ENV["LOGDIR"] || raise(ArgumentError, "HOME/LOGDIR not set"))
      path = Internal::System.path(path)
      return __enter(path, "chdir_path") unless block_given?

      previous = pwd
      __enter(path, "dir_chdir0")
      begin
        yield path
      ensure
        __enter(previous, "dir_chdir0")
      end
    end

    def home(user = nil)
      user = user.nil? ? "" : Internal::System.c_string(user)
      configured = ENV["HOME"] if user.empty?
      return configured.__copy if configured

      path = Internal::System.buffer
      return path if Primitive.directory_home(user, path)

      raise ArgumentError, user.empty? ? "couldn't find HOME for uid '#{Process.uid}'" : "user #{user} doesn't exist"
    end

    def mkdir(path, mode = 0o777)
      path = Internal::System.path(path)
      Internal::System.check(Primitive.directory_create(path, mode.__to_c_int), path, "dir_s_mkdir")
    end

    def rmdir(path)
      path = Internal::System.path(path)
      Internal::System.check(Primitive.directory_remove(path), path, "dir_s_rmdir")
    end
    alias delete rmdir
    alias unlink rmdir

    def exist?(path) = File.directory?(path)
    def empty?(path) = File.__stat(path, "rb_dir_s_empty_p").directory? && children(path).empty?

    def children(path, encoding: nil) = entries(path, encoding:).reject { |name| __dots?(name) }

    def entries(path, encoding: nil)
      path = Internal::System.path(path)
      list = String.__buffer(0, encoding ? Encoding.__code(encoding) : Internal::UTF_8)
      Internal::System.check(Primitive.directory_list(path, list), path, "dir_initialize")
      Internal::System.items(list)
    end

    def each_child(path, encoding: nil)
      return to_enum(:each_child, path, encoding:) unless block_given?

      children(path, encoding:).__each { |name| yield name }
      nil
    end

    def foreach(path, encoding: nil)
      return to_enum(:foreach, path, encoding:) unless block_given?

      entries(path, encoding:).__each { |name| yield name }
      nil
    end

    def glob(patterns, bits = 0, flags: bits, base: nil, sort: true)
      sort.__to_flag("sort")
      base = base.nil? ? "" : Internal::System.path(base)
      found = []
      (patterns.__try_ary || [patterns]).__each do |pattern|
        raise ArgumentError, "nul-separated glob pattern is deprecated" if String === pattern && pattern.include?("\0")

        list = Primitive.path_glob(Internal::System.path(pattern), base, flags.__to_c_int)
        found.__concat(Internal::System.items(list))
      end
      return found unless block_given?

      found.__each { |path| yield path }
      nil
    end

    def [](first, *rest, base: nil, sort: true) = glob(rest.empty? ? first : [first, *rest], base: base, sort: sort)

    def open(path, encoding: nil)
      directory = new(path, encoding:)
      return directory unless block_given?

      begin
        yield directory
      ensure
        directory.close
      end
    end

    # A mode is given in full, whatever the mask.
    def __make(path, mode)
      mkdir(path, mode || 0o777)
      File.chmod(mode, path) if mode
    end

    def __make_path(path, mode)
      return if File.directory?(path) || (parent = File.dirname(path)) == path

      __make_path(parent, mode)
      begin
        __make(path.chomp("/"), mode)
      rescue SystemCallError => e
        e.__throw unless File.directory?(path)
      end
    end

    def __dots?(name) = name == "." || name == ".."
    def __enter(path, function) = Internal::System.check(Primitive.directory_enter(path), path, function)
  end

  def initialize(path, encoding: nil)
    @encoding = encoding
    @path = File.path(path)
    @location = File.absolute_path(@path)
    @names = Dir.entries(@path, encoding:)
    @position = 0
  end

  def path = @path.__copy
  alias to_path path

  def inspect = "#<#{__class_name}:#{@path}>"
  def children = rewind.__names.reject { |name| Dir.__dots?(name) }
  def chdir(&block) = Dir.chdir(@location, &block)

  def read
    name = __names[@position]
    @position += 1 if name
    name
  end

  def each
    return to_enum(:each) unless block_given?

    rewind
    while (name = read)
      yield name
    end
    self
  end

  def each_child
    return to_enum(:each_child) unless block_given?

    children.__each { |name| yield name }
    self
  end

  def tell
    __names
    @position
  end
  alias pos tell

  def seek(position)
    __names
    @position = position.__to_index
    self
  end

  def pos=(position)
    seek(position)
  end

  def rewind
    seek(0)
    @names = Dir.entries(@location, encoding: @encoding)
    self
  end

  def close
    @names = nil
  end

  def __names = @names || raise(IOError, "closed directory")
end
