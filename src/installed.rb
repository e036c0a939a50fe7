# Run by the user's Ruby, with the path of their Gemfile.lock if they have one. Prints where `require` would look, in
# order. Each row is a kind, a gem's name and a path, and each of those ends in a NUL.

exit false unless RUBY_VERSION.start_with?("4.0.")

def row(kind, name, path) = print(kind, "\0", name, "\0", path, "\0")

locked = ARGV.empty? ? {} : File.read(ARGV[0]).scan(/^ {4}(\S+) \(([^-)]+)[^)]*\)\r?$/).to_h
installed = Gem::Specification.stubs.group_by(&:name)
chosen = installed.filter_map do |name, versions|
  locked.key?(name) ? versions.find { |gem| gem.version.to_s == locked[name] } : versions.max_by(&:version)
end
first, last = chosen.reject(&:default_gem?).partition { |gem| locked.key?(gem.name) || installed[gem.name].any?(&:default_gem?) }
list = ->(gem) { gem.full_require_paths.each { |path| row(gem.extensions.empty? ? "ruby" : "native", gem.name, path) } }

(locked.keys - chosen.map(&:name)).each { |name| row("missing", name, locked[name]) }
first.each(&list)
$LOAD_PATH.each { |path| row("ruby", "", path) }
last.each(&list)
[RbConfig.ruby, *Gem::Specification.dirs].each { |path| row("watched", "", path) }
