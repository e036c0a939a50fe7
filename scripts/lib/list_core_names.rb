# frozen_string_literal: true

# Prints the names in a bare CRuby (`--disable-gems`), one to a line, with tabs between fields:
#
#   method    Array   append  public  rest            an owner's own instance method, with its parameters
#   method    Array   push    public  rest  append    then the first name that is == to it, and its original name
#   method    #Array  new     public  rest            a singleton method; also of ENV and main
#   constant  Object  Comparable
#   global    $stdout
#   library   thread                                  a feature that is loaded from the start
#
# Given names as arguments, it lists only the modules in those namespaces.
#
# This file defines and requires nothing, because that would show up in the list.

modules = ObjectSpace.each_object(Module).select(&:name)
modules.select! { |mod| ARGV.include?(mod.name[/\w+/]) } unless ARGV.empty?
singletons = modules.to_h { |mod| [mod.name, mod] }
singletons.merge!("ENV" => ENV, "main" => self) if ARGV.empty?
owners = modules.map { |mod| [mod.name, mod] } + singletons.map { |name, object| ["##{name}", object.singleton_class] }

owners.product(%w[public protected private]) do |(name, owner), visibility|
  owner.send(:"#{visibility}_instance_methods", false).each do |method|
    found = owner.instance_method(method)
    names = (owner.instance_methods(false) + owner.private_instance_methods(false)).sort
    aliases = [names.find { |other| owner.instance_method(other) == found }, found.original_name]
    aliases.pop while aliases.last == method
    parameters = found.parameters.map { |parameter| parameter.join(":") }.join(" ")
    puts ["method", name, method, visibility, parameters, *aliases].join("\t").rstrip
  end
end

modules.each { |mod| mod.constants(false).each { |constant| puts "constant\t#{mod.name}\t#{constant}" } }
exit unless ARGV.empty?

# An ordinary run of CRuby loads these with RubyGems.
%w[Gem RbConfig DidYouMean ErrorHighlight Monitor MonitorMixin].each { |constant| puts "constant\tObject\t#{constant}" }

global_variables.each { |global| puts "global\t#{global}" }
$LOADED_FEATURES.grep_v(%r{/}).each { |feature| puts "library\t#{File.basename(feature, ".*")}" }
