# Lays out, copies and prunes a project in a temporary folder, on `fileutils`, `pathname`, `tempfile` and `tmpdir`.
require "etc"
require "fcntl"
require "fileutils"
require "io/console"
require "pathname"
require "tempfile"
require "tmpdir"

def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.sub(Dir.pwd, ".")}"
end

def show(root)
  puts Pathname(root).find.map { |path| "#{path}#{"/" if path.directory?}#{"@" if path.symlink?}:#{(path.lstat.mode & 0o7777).to_s(8)}" }.join(" ")
end

class Installer
  include FileUtils

  def run = install("app/bin/run", "out/bin/run", mode: "u=rwx,go=u-w", verbose: true)
end

puts "paths"
path = Pathname.new("/usr/local/../lib//ruby/set.rb")
p path.cleanpath, path.cleanpath(true), path.parent, path.split, path.extname, path.sub_ext(".so"), path.each_filename.to_a
p path.sub(/(l\w+)/) { $1.upcase }, path.cleanpath.ascend.to_a, Pathname("a/b") / "../../../c", Pathname("a").join("b", "/c", "d")
p path.relative_path_from("/usr/share/doc"), %w[a.b a/b a].map { Pathname(_1) }.sort, { path => 1 }[path.dup], Pathname("/").root?
try { path.relative_path_from(Pathname("here")) }
try { Pathname(3) }

File.umask(0o022)
kept = Dir.mktmpdir("work") do |folder|
  FileUtils.cd(folder) do
    puts "building"
    p FileUtils.mkdir_p(%w[app/bin app/lib/deep/], verbose: true), FileUtils.mkdir("logs", mode: 0o777, verbose: true)
    app = Pathname("app")
    (app / "bin/run").write("#!/bin/sh\n")
    (app / "lib/a.rb").open("w") { |file| file.puts "one", "two" }
    FileUtils.touch([app / "lib/deep/b.rb", "logs/old"], mtime: Time.utc(2001, 2, 3), verbose: true)
    FileUtils.ln_s("a.rb", "app/lib/link.rb", verbose: true)
    FileUtils.chmod("a+x,o-r", "app/bin/run", verbose: true)
    FileUtils.cp_r(app, "copy", preserve: true, verbose: true)
    FileUtils.cp(app.glob("lib/*.rb"), "logs")
    FileUtils.chmod_R("go-rwx", "copy")
    FileUtils.mv("copy/lib/deep", "logs", verbose: true)
    FileUtils.rm_rf("app", noop: true, verbose: true)
    Installer.new.run
    show "."
    p FileUtils.identical?("app/lib/a.rb", "logs/link.rb"), FileUtils.uptodate?("logs/a.rb", %w[logs/old none]), File.mtime("logs/deep/b.rb").utc
    p app.children.sort, (app / "lib/link.rb").readlink, (app / "lib/a.rb").readlines(chomp: true), Pathname.glob("*/bin/*"), app.empty?

    try { FileUtils.cp("app/lib/a.rb", "app/lib") }
    try { FileUtils.cp_r("app", "app/inner") }
    try { FileUtils.rm("none") }
    p((FileUtils.rm("none") rescue [$!.respond_to?(:errno), $!.respond_to?(:input)]))
    try { FileUtils.mkdir_p("app/bin/run/x") }
    try { FileUtils.chmod("z+x", "app") }
    p FileUtils.rm_f(%w[none logs/old]), FileUtils.rm_r("copy", secure: true), Pathname("logs").rmtree
    FileUtils.rmdir(Pathname("x/y/z").mkpath, parents: true)
    p Dir.children(".").sort

    puts "temporary files"
    file = Tempfile.new(%w[report .csv], "out")
    file << "a,b\n"
    file.puts "1,2"
    p file.size, file.path.match?(%r{\Aout/report\d{8}-\d+-\w+\.csv\z}), file.stat.mode & 0o777, file.is_a?(File)
    file.close
    p file.closed?, file.open.readlines, File.read(file), file.fcntl(Fcntl::F_GETFD) == Fcntl::FD_CLOEXEC
    try { file.to_io.winsize rescue raise $!.class }
    p file.close!, file.path, Dir.children("out")
    p Tempfile.create("once", "out") { |once| once.write("x") && Dir.children("out").size }, Dir.children("out")
    p Tempfile.create(anonymous: true) { |nameless| nameless.write("abc") && nameless.rewind && nameless.read }
  end
  folder
end
p File.exist?(kept)

$stdout.flush
reader, writer = IO.pipe
Process.wait(fork { writer.puts Tempfile.open("left") { _1.path } })
p File.exist?(reader.gets(chomp: true))
p Etc.getpwuid(0).name, Etc.getgrnam("root").gid, Etc.nprocessors > 0, Etc.uname[:sysname]
try { Etc.getpwnam("no such user") }
