//! Finding libraries and gems in the user's Ruby. Without CRuby 4.0, the tests that need it say so and check nothing.

use assert_cmd::Command;
use predicates::str::contains;

use crate::{Sandbox, cruby};

/// Installs a gem whose one file prints its version.
fn install(sandbox: &Sandbox, name: &str, version: &str, extensions: &str) {
    sandbox.write(format!("gems/gems/{name}-{version}/lib/{name}.rb"), format!("puts '{version}'"));
    let fields = format!("s.name = '{name}'; s.version = '{version}'; s.extensions = [{extensions}]");
    sandbox.write(
        format!("gems/specifications/{name}-{version}.gemspec"),
        format!("Gem::Specification.new {{ |s| {fields} }}"),
    );
}

fn compiler(sandbox: &Sandbox, ruby: &str) -> Command {
    let mut command = sandbox.compiler(&["-O0", "main.rb"]);
    command.env("YARV2LLVM_RUBY", ruby).env("GEM_HOME", sandbox.path("gems"));
    command
}

#[test]
fn a_gem_is_taken_at_its_newest_or_its_locked_version() {
    let sandbox = Sandbox::with_main("require 'widget'");
    let Some(ruby) = cruby(&sandbox) else { return };
    install(&sandbox, "widget", "1.9.0", "");
    compiler(&sandbox, &ruby).assert().success().stdout("1.9.0\n");
    install(&sandbox, "widget", "1.10.0", "");
    compiler(&sandbox, &ruby).assert().success().stdout("1.10.0\n");
    let lock = |version| sandbox.write("Gemfile.lock", format!("GEM\n  specs:\n    widget ({version})\n"));
    lock("1.9.0");
    compiler(&sandbox, &ruby).assert().success().stdout("1.9.0\n");
    lock("2.0.0");
    compiler(&sandbox, &ruby).assert().code(1).stderr(contains("`widget` 2.0.0"));
}

#[test]
fn a_gem_with_a_c_extension_is_refused_by_name() {
    let sandbox = Sandbox::with_main("require 'turbo'");
    let Some(ruby) = cruby(&sandbox) else { return };
    install(&sandbox, "turbo", "1.0.0", "'ext/extconf.rb'");
    compiler(&sandbox, &ruby).assert().code(1).stderr(contains("the gem `turbo`, which has a C extension"));
}

#[test]
fn a_standard_library_asks_for_a_ruby_if_there_is_none() {
    let sandbox = Sandbox::with_main("require 'tsort'");
    compiler(&sandbox, "/nowhere/ruby").assert().code(1).stderr(contains("YARV2LLVM_RUBY"));
}

#[test]
fn what_a_carried_library_lacks_is_refused_by_name() {
    let sandbox = Sandbox::with_main("require 'etc'; Etc.getpwent");
    compiler(&sandbox, "/nowhere/ruby").assert().code(1).stderr(contains("`Etc.getpwent` is not supported"));
}

#[test]
fn a_program_may_use_the_names_of_a_library_that_it_does_not_require() {
    let sandbox = Sandbox::with_main("p defined?(Date); module Zlib; class Error; end; end; p Zlib::Error");
    assert_eq!(sandbox.output(&["-O0", "main.rb"]), "nil\nZlib::Error\n");
}

#[test]
fn a_gem_that_opens_its_own_source_runs_where_it_is_not_installed() {
    let sandbox = Sandbox::with_main("require 'mirror'");
    let Some(ruby) = cruby(&sandbox) else { return };
    install(&sandbox, "mirror", "1.0.0", "");
    let (file, source) = ("gems/gems/mirror-1.0.0/lib/mirror.rb", "print File.open(__FILE__, &:read)");
    sandbox.write(file, source);
    let mut build = sandbox.compiler(&["-O0", "-o", "program", "main.rb"]);
    build.env("YARV2LLVM_RUBY", ruby).env("GEM_HOME", sandbox.path("gems")).assert().success();
    std::fs::remove_file(sandbox.path(file)).unwrap();
    Command::new(sandbox.path("program")).assert().success().stdout(source);
}

#[test]
fn a_new_file_in_a_required_folder_is_noticed() {
    let sandbox = Sandbox::with_main(r##"Dir["#{__dir__}/parts/*.rb"].each { |part| require part }"##);
    sandbox.write("parts/b.rb", "puts 'b'");
    assert_eq!(sandbox.output(&["-O0", "main.rb"]), "b\n");
    sandbox.write("parts/a.rb", "puts 'a'");
    assert_eq!(sandbox.output(&["-O0", "main.rb"]), "a\nb\n");
}
