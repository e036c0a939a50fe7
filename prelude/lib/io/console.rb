# The `io/console` library: a terminal's size, its modes, and moving its cursor.
class IO
  def self.console(*request)
    Primitive.unsupported("`IO.console` with arguments") unless request.empty?
    console = $console
    return console if console && !console.closed?

    descriptor = Primitive.file_open("/dev/tty", RDWR, 0)
    return if descriptor < 0

    $console = console = File.__new(descriptor, RDWR, "/dev/tty")
    console.sync = true
    console
  end

  def winsize
    size = __check_terminal(Primitive.terminal_size(fileno))
    [size >> 16, size & 0xffff]
  end

  def raw(**options) = __with_modes(__modes.raw(**options)) { yield self }
  def raw!(**options) = __set_modes(__modes.raw(**options))
  def cooked = __with_modes(__modes.cooked) { yield self }
  def cooked! = __set_modes(__modes.cooked)
  def noecho = __with_modes(__modes.echo(false)) { yield self }
  def echo? = __modes.echo?

  def echo=(echoes)
    __set_modes(__modes.echo(echoes))
  end

  def getch(**options) = raw(**options) { getc }

  def getpass(prompt = nil)
    out = fileno == 0 ? __global_stderr : self
    Internal::Printer.write(out, prompt) if prompt
    begin
      noecho { gets }&.chomp
    ensure
      Internal::Printer.write(out, "\n")
    end
  end

  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row.__to_c_int + 1};#{column.__to_c_int + 1}H"
  def goto_column(column) = self << "\e[#{column.__to_c_int + 1}G"
  def cursor_up(count) = __step_cursor(-count.__to_c_int, "A", "B")
  def cursor_down(count) = __step_cursor(count.__to_c_int, "A", "B")
  def cursor_left(count) = __step_cursor(-count.__to_c_int, "D", "C")
  def cursor_right(count) = __step_cursor(count.__to_c_int, "D", "C")
  def scroll_backward(count) = __step_cursor(-count.__to_c_int, "T", "S")
  def scroll_forward(count) = __step_cursor(count.__to_c_int, "T", "S")
  def erase_line(part) = __erase(part, 2, "line", "K")
  def erase_screen(part) = __erase(part, 3, "screen", "J")
  def clear_screen = erase_screen(2).goto(0, 0)

  def check_winsize_changed = Primitive.unsupported("`IO#check_winsize_changed`")
  def console_mode = Primitive.unsupported("`IO#console_mode`")
  def cursor = Primitive.unsupported("`IO#cursor`")
  def iflush = Primitive.unsupported("`IO#iflush`")
  def input_pending? = Primitive.unsupported("`IO#input_pending?`")
  def ioflush = Primitive.unsupported("`IO#ioflush`")
  def oflush = Primitive.unsupported("`IO#oflush`")
  def pressed?(_key) = Primitive.unsupported("`IO#pressed?`")
  def ttyname = Primitive.unsupported("`IO#ttyname`")

  def console_mode=(_mode)
    Primitive.unsupported("`IO#console_mode=`")
  end

  def cursor=(_position)
    Primitive.unsupported("`IO#cursor=`", "use `goto`")
  end

  def winsize=(_size)
    Primitive.unsupported("`IO#winsize=`")
  end

  def __step_cursor(count, back, on) = count == 0 ? self : self << "\e[#{count.abs}#{count < 0 ? back : on}"

  def __erase(part, last, name, command)
    part ||= 0
    raise ArgumentError, "wrong #{name} erase mode: #{part}" unless Integer === part && part.between?(0, last)

    self << "\e[#{part}#{command}"
  end

  def __modes
    bytes = String.__buffer(0, Internal::BINARY)
    __check_terminal(Primitive.terminal_modes(fileno, bytes))
    Internal::TerminalModes.new(bytes)
  end

  def __set_modes(modes)
    __check_terminal(Primitive.terminal_set_modes(fileno, modes.bytes))
    self
  end

  def __with_modes(modes)
    previous = __modes
    __set_modes(modes)
    begin
      yield
    ensure
      __set_modes(previous)
    end
  end

  def __check_terminal(outcome) = outcome == -25 ? Errno::ENOTTY.__fail(25, @path, nil) : __check(outcome, nil)
end

module Internal
  # The bytes of Linux's `termios`: four words of flags, a line discipline, then the control characters.
  class TerminalModes
    INPUT = 0
    OUTPUT = 4
    CONTROL = 8
    LOCAL = 12
    TIME = 22
    MINIMUM = 23

    IGNBRK = 0o1
    BRKINT = 0o2
    PARMRK = 0o10
    ISTRIP = 0o40
    INLCR = 0o100
    IGNCR = 0o200
    ICRNL = 0o400
    IXON = 0o2000
    OPOST = 0o1
    CS8 = 0o60
    PARENB = 0o400
    ISIG = 0o1
    ICANON = 0o2
    ECHO = 0o10
    ECHOE = 0o20
    ECHOK = 0o40
    ECHONL = 0o100
    IEXTEN = 0o100000
    ECHOES = ECHO | ECHOE | ECHOK | ECHONL
    LINE_EDITING = ISIG | ICANON | ECHOES | IEXTEN

    attr_reader :bytes

    def initialize(bytes)
      @bytes = bytes
    end

    def echo? = flags(LOCAL) & ECHO != 0
    def echo(echoes) = echoes ? change(LOCAL, ECHOES, 0) : change(LOCAL, 0, ECHOES)
    def cooked = change(INPUT, BRKINT | ISTRIP | ICRNL | IXON, 0).change(OUTPUT, OPOST, 0).change(LOCAL, LINE_EDITING, 0)

    def raw(min: nil, time: nil, intr: nil)
      raise ArgumentError, "true or false expected as intr: #{intr.__inspect}" if intr && !(TrueClass === intr)

      @bytes.setbyte(MINIMUM, min || (time ? 0 : 1))
      @bytes.setbyte(TIME, time ? (time * 10).__to_c_int : 0)
      change(INPUT, 0, IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON)
      change(OUTPUT, 0, OPOST).change(CONTROL, CS8, PARENB).change(LOCAL, 0, LINE_EDITING)
      intr ? change(INPUT, BRKINT, 0).change(OUTPUT, OPOST, 0).change(LOCAL, ISIG, 0) : self
    end

    def flags(at) = @bytes.unpack1("L", offset: at) || 0

    def change(at, set, cleared)
      @bytes[at, 4] = [(flags(at) | set) & ~cleared].pack("L")
      self
    end
  end
end

class IO
  # StringIO includes it.
  module GenericReadable
    def getch(...) = __send__(:getc)
    def getpass(_prompt = nil) = Primitive.unsupported("`StringIO#getpass`")
  end
end
