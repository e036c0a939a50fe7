# Files and directories, in a folder of the program's own.
def failure
  yield
rescue SystemCallError, IOError => e
  "#{e.class}: #{e.message}"
end

folder = File.join(ENV.fetch("TMPDIR", "/tmp"), "corpus-files-#{Process.pid}")
Dir.mkdir(folder)
Dir.chdir(folder) do
  p File.write("a.txt", "one\ntwo\n\n\nthrée\n"), File.readlines("a.txt", chomp: true), File.read("a.txt", 3, 4)
  File.open("a.txt", "r+") do |file|
    p file.gets, file.lineno, file.pos, file.gets(""), file.getc, file.ungetc("T"), file.gets(4), file.eof?
    p file.pread(3, 4), file.pwrite("ONE", 0), file.rewind, file.readline, file.size
    file.write("TWO")
    file.seek(-3, :END)
    p file.read, file.read, file.read(1), failure { file.readchar }
  end
  File.open("a.txt", "a") { |file| file.printf("%03d\n", 7) }
  p File.foreach("a.txt").to_a, File.open("a.txt") { |file| failure { file.write("x") } }

  File.binwrite("marked", "\uFEFFtext")
  p File.read("marked", encoding: "bom|utf-8"), File.open("marked", "rb") { |file| [file.set_encoding_by_bom, file.read] }

  File.binwrite("log", "a\r\nb\rc\r\r\nd\r")
  p File.read("log", mode: "rt"), File.readlines("log", textmode: true), File.open("log", "rt") { |file| file.each_char.to_a }

  Dir.mkdir("sub")
  File.symlink("../a.txt", "sub/link")
  File.symlink("absent", "sub/dangling")
  File.mkfifo("sub/fifo")
  File.utime(Time.at(1), Time.at(2, 500), "a.txt")
  File.chmod(0o640, "a.txt")
  p Dir.glob("**/*"), Dir.children("sub").sort, Dir.entries("sub").sort, File.mtime("sub/link").utc
  p Dir.children("sub").sort.map { |name| File.ftype("sub/#{name}") }, File.stat("a.txt").mode.to_s(8)
  p FileTest.exist?("sub/dangling"), File.symlink?("sub/dangling"), test("d", "sub"), test("-", "a.txt", "sub/link")
  p File.realpath("sub/link").delete_prefix(Dir.pwd), File.realdirpath("sub/dangling").delete_prefix(Dir.pwd)
  p File.stat("a.txt").then { |stat| [stat.readable?, stat.executable?, stat.grpowned?] }, File.chown(nil, nil, "a.txt")
  puts failure { File.read("absent") }, failure { File.read("sub") }, failure { Dir.rmdir("sub") }
  puts failure { File.open("a.txt", "wx") }, failure { File.rename("absent", "b") }, failure { Dir.mkdir("sub") }
  p Errno::ENOENT.new("x").message, SystemCallError.new(13).class, Errno::EAGAIN::Errno

  ARGV.replace(%w[a.txt marked])
  p gets, ARGF.filename, ARGF.pos, ARGF.read_nonblock(2), ARGF.skip.read(3), ARGF.filename, ARGF.readlines, $.

  original = $stdout.dup
  $stdout.reopen("log", "w")
  puts "to the file"
  system("echo and a child")
  $stdout.reopen(original)
  p File.read("log")
  File.open("log", "w") do |file|
    $stdout = file
    p :reassigned
  ensure
    $stdout = STDOUT
  end
  p File.read("log")

  p File.delete("a.txt", "marked", "log", *Dir["sub/*"]), Dir.empty?("sub"), Dir.rmdir("sub")
end
Dir.rmdir(folder)
