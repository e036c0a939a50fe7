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

    def initialize(first, *rest, chdir: nil, unsetenv_others: nil, close_others: nil, pgroup: nil, **redirections)
      unsetenv_others&.__to_flag("unsetenv_others")
      # Only the standard descriptors are passed on in any case.
      close_others&.__to_flag("close_others")
      @changes = String.new
      @directory = chdir.nil? ? "" : System.path(chdir)
      @descriptors = [0, 1, 2]
      @group = pgroup ? group(pgroup) : -1
      @opened = []
      @name = nil
      ENV.each_key { |name| change(name, nil) } if unsetenv_others
      if Primitive.responds?(first, :to_hash)
        first.__to_hash.each { |name, value| change(name, value) }
        @words = words(*rest)
      else
        @words = words(first, *rest)
      end
      @name ||= (@words.first || "").__copy.__force(UTF_8)
      redirections.each { |streams, target| redirect(streams, target) }
    end

    def connect(descriptor, io)
      @descriptors[descriptor] = io.fileno
    end

    # The child's id, or minus errno.
    def start(replacing = false)
      Printer.flush_standard_output
      pid = launch(@words, replacing)
      # A file that the system cannot run is taken for a shell script.
      pid = launch(["/bin/sh", "sh", @words.first || ""].concat(@words.drop(2)), replacing) if pid == -8
      @opened.__each(&:close)
      $child_status = Process::Status.__new(-1, 127 << 8) if pid < 0
      pid
    end

    def start!(replacing = false)
      pid = start(replacing)
      System.check(pid, pid < 0 && !@directory.empty? && !File.directory?(@directory) ? @directory : @name)
    end

    private

    def launch(words, replacing)
      list = String.new
      words.__each { |word| list << word.b << "\0" }
      input, output, errors = @descriptors.__map { |source| source < 0 ? @descriptors[~source] : source }
      Primitive.process_spawn(list, @changes, @directory, input, output, errors, @group, replacing)
    end

    def group(id)
      id = TrueClass === id ? 0 : id.__to_c_int
      id < 0 ? raise(ArgumentError, "negative process group ID : #{id}") : id
    end

    def change(name, value)
      name = System.c_string(name)
      raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

      @changes << (value.nil? ? name : "#{name}=#{System.c_string(value)}").b << "\0"
    end

    # The program, the name that it is told it has, and its arguments.
    def words(first, *rest)
      pair = first.__try_ary
      return split(System.path(first)) if rest.empty? && !pair
      raise ArgumentError, "wrong first argument" if pair && pair.length != 2

      program = System.path(pair ? pair[0] : first)
      [program, pair ? System.c_string(pair[1]) : program].concat(rest.__map { |word| System.c_string(word) })
    end

    def split(line)
      words = line.b.split
      program = words.first || ""
      needs_shell = line.b.count(SHELL_CHARACTERS) > 0 || program.include?("=") || SHELL_WORDS.include?(program)
      needs_shell ? ["/bin/sh", "sh", "-c", @name = line] : [program].concat(words)
    end

    def redirect(streams, target)
      descriptors = Array === streams ? streams.__map { |stream| standard(stream) } : [standard(streams)]
      source = source(target, descriptors.include?(0) ? "r" : "w")
      descriptors.__each { |descriptor| @descriptors[descriptor] = source }
    end

    # A descriptor of this process, or the complement of one of the child's.
    def source(target, access)
      return opened(File.new(target, access, 0o644)) if String === target
      return target.__to_io.flush.fileno if Primitive.responds?(target, :to_io)
      return target if Integer === target && target >= 0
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
  def self.popen(first, *rest, **options, &block)
    (Hash === first ? __popen(first, *rest, **options) : __popen({}, first, *rest, **options)).__closing(&block)
  end

  def self.__popen(variables, line, access = nil, mode: nil, encoding: nil, external_encoding: nil,
                   internal_encoding: nil, binmode: nil, **options)
    Primitive.refuse("`IO.popen(\"-\")`") if line == "-"
    mode = Internal::OpenMode.new(access, RDONLY, mode:, encoding:, external_encoding:, internal_encoding:, binmode:)
    command = Array === line ? __command(variables, line, options) : Internal::Command.new(variables, line, **options)
    __run(command, mode.flags & 3).__adopt(mode)
  end

  # A list of words never goes to the shell, even if there is only one.
  def self.__command(variables, list, options)
    first = list.first
    last = list.last
    variables = first.merge(variables) if Hash === first
    options = last.merge(options) if Hash === last
    program, *arguments = list.grep_v(Hash)
    Internal::Command.new(variables, Array === program ? program : [program, program], *arguments, **options)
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

  def exec(...) = Internal::Command.new(...).start!(true)

  def system(*arguments, exception: nil, **options)
    exception&.__to_exception_flag
    command = Internal::Command.new(*arguments, **options)
    pid = exception ? command.start! : command.start
    return if pid < 0

    status = Process.__wait(pid, 0) or return
    return true if status.success?
    raise "Command failed with #{status.__outcome}: #{command.name}" if exception

    false
  end

  def `(line)
    IO.__run(Internal::Command.new(line.__to_str), IO::RDONLY).__closing(&:read)
  end

  module_function :spawn, :exec, :system, :`
end
