# Running other programs.
module Internal
  class Command
    # A command line goes to the shell if it has one of these characters, or starts with one of these words.
    SHELL_CHARACTERS = "*?{}[]<>()~&|\\\\$;'`\"\n#"
    SHELL_WORDS = %w[
      ! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for getopts
      hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until wait while
    ]

    # What errors call the command: the whole line if it goes to the shell.
    attr_reader :name

    def initialize(first, *rest, chdir: nil, unsetenv_others: false, **redirections)
      @changes = String.new
      @directory = chdir.nil? ? "" : System.path(chdir)
      @descriptors = [0, 1, 2]
      @opened = []
      @name = nil
      ENV.each_key { |name| change(name, nil) } if unsetenv_others
      if Hash === first
        first.each { |name, value| change(name, value) }
        @words = words(*rest)
      else
        @words = words(first, *rest)
      end
      @name ||= @words.first || ""
      redirections.each { |streams, target| redirect(streams, target) unless streams == :close_others }
    end

    def connect(descriptor, io)
      @descriptors[descriptor] = io.fileno
    end

    # The child's id, or minus errno.
    def start
      list = String.new
      @words.__each { |word| list << word.b << "\0" }
      input, output, errors = @descriptors.__map { |source| source < 0 ? @descriptors[~source] : source }
      pid = Primitive.process_spawn(list, @changes, @directory, input, output, errors)
      @opened.__each(&:close)
      $child_status = Process::Status.__new(-1, 127 << 8) if pid < 0
      pid
    end

    def start! = System.check(start, @name)

    private

    def change(name, value)
      name = System.c_string(name)
      raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

      @changes << (value.nil? ? name : "#{name}=#{System.c_string(value)}").b << "\0"
    end

    def words(first, *rest)
      return split(System.path(first)) if rest.empty? && !(Array === first)

      Primitive.refuse("giving a command another name for itself") if Array === first && first.uniq.length != 1
      [System.path(Array === first ? first.first : first)].concat(rest.__map { |word| System.c_string(word) })
    end

    def split(line)
      words = line.split
      program = words.first || ""
      needs_shell = line.count(SHELL_CHARACTERS) > 0 || program.include?("=") || SHELL_WORDS.include?(program)
      needs_shell ? ["/bin/sh", "-c", @name = line] : words
    end

    def redirect(streams, target)
      descriptors = Array === streams ? streams.__map { |stream| standard(stream) } : [standard(streams)]
      source = source(target, descriptors.include?(0) ? "r" : "w")
      descriptors.__each { |descriptor| @descriptors[descriptor] = source }
    end

    # A descriptor of this process, or the complement of one of the child's.
    def source(target, access)
      return opened(File.new(target, access, 0o644)) if String === target
      return target.flush.fileno if IO === target
      return standard(target) unless Array === target

      path, mode, permissions = target
      Primitive.same?(path, :child) ? ~standard(mode) : opened(File.new(path, mode, permissions || 0o644))
    end

    def opened(file)
      @opened.__push(file)
      file.fileno
    end

    def standard(stream)
      case IO === stream ? stream.fileno : stream
      when :in, 0 then 0
      when :out, 1 then 1
      when :err, 2 then 2
      else Primitive.refuse("the option or redirection #{stream.__inspect} for a command")
      end
    end
  end
end

class IO
  def self.popen(line, access = nil, **options, &block)
    Primitive.static(:access)
    mode = Internal::OpenMode.new(access, RDONLY)
    command = Array === line ? __command(*line, **options) : Internal::Command.new(line, **options)
    __run(command, mode.flags & 3).__adopt(mode).__closing(&block)
  end

  # A list of words never goes to the shell, even if there is only one.
  def self.__command(first, *rest, **options)
    return Internal::Command.new([first], *rest, **options) unless Hash === first

    Internal::Command.new(first, rest.first(1), *rest.drop(1), **options)
  end

  def self.__run(command, access)
    reader, child_output = __pipe unless access == WRONLY
    child_input, writer = __pipe unless access == RDONLY
    command.connect(1, child_output) if child_output
    command.connect(0, child_input) if child_input
    pid = command.start
    child_output&.close
    child_input&.close
    [reader, writer].__each { |io| io&.close } if pid < 0
    Internal::System.check(pid, command.name)
    writer&.sync = true
    reader ? reader.__attach(pid, writer) : writer.__attach(pid, nil)
  end
end

module Kernel
  def spawn(...) = Internal::Command.new(...).start!

  def system(*arguments, exception: false, **options)
    command = Internal::Command.new(*arguments, **options)
    pid = exception ? command.start! : command.start
    return if pid < 0

    status = Process.__wait(pid, 0)
    return true if status.success?
    raise "Command failed with #{status.__outcome}: #{command.name}" if exception

    false
  end

  def `(line)
    IO.__run(Internal::Command.new(line.__to_str), IO::RDONLY).__closing(&:read)
  end

  module_function :spawn, :system, :`
end
