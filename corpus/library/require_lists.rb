# Requiring every file of a list or a folder.
p(%w[c].each { |name| require_relative "plugins/#{name}" })
Dir.glob(File.join(__dir__, "plugins", "b", "*.rb")).sort.each { require _1 }
p(Dir["#{__dir__}/plugins/**/*.rb"].each { require it }.map { |path| path.delete_prefix(__dir__) })
