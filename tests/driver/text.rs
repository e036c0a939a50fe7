//! What text does here that CRuby cannot vouch for: types, refusals, limits and seeds.

use predicates::prelude::*;
use predicates::str::contains;

use crate::Sandbox;

#[test]
fn a_literal_template_decides_what_unpack_gives() {
    let sandbox = Sandbox::with_main("pair = 'abc'.unpack('nA'); bytes = 'a'.unpack('C*'); hex = 'a'.unpack1('H*')");
    let locals = contains("pair: [Integer?, String]\n").and(contains("bytes: Array[Integer]\n"));
    sandbox.run(&["--dump-types", "main.rb"]).success().stdout(locals.and(contains("hex: String\n")));
}

#[test]
fn pack_converts_only_as_a_literal_template_asks() {
    let source = "class Both\n  def to_int = 1\n  def to_str = 'a'\nend\n[Both.new].pack('C')\n";
    let methods = contains("def to_int").and(contains("def to_str").not());
    Sandbox::with_main(source).run(&["--dump-types", "main.rb"]).success().stdout(methods);
}

#[test]
fn a_deep_copy_keeps_its_type() {
    let sandbox = Sandbox::with_main("copy = Marshal.load(Marshal.dump(Array.new(3) { it * 0.5 }))");
    sandbox.run(&["--dump-types", "main.rb"]).success().stdout(contains("copy: Array[Float]\n"));
}

#[test]
fn string_hashes_differ_between_processes() {
    let sandbox = Sandbox::with_main("p 'key'.hash");
    assert_ne!(sandbox.output(&["main.rb"]), sandbox.output(&["main.rb"]));
}

#[test]
fn an_untranslatable_regexp_is_refused_and_cannot_be_rescued() {
    let sandbox = Sandbox::with_main(r"p(('a'.match?(/\p{InGreek}/) rescue false))");
    sandbox.run(&["main.rb"]).code(70).stdout("").stderr(contains("main.rb:1:").and(contains("Unicode property")));
}

#[test]
fn a_runaway_match_raises() {
    let sandbox = Sandbox::with_main(r"p ('a' * 80 + 'b').match?(/\A(a|aa)+\1\z/)");
    sandbox.run(&["main.rb"]).code(1).stdout("").stderr(contains("too much backtracking").and(contains("RegexpError")));
}
