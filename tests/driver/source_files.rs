//! Source files as people save and name them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::Sandbox;

fn output_of(source: impl AsRef<[u8]>) -> String {
    Sandbox::with_main(source).output(&["main.rb"])
}

#[test]
fn an_empty_file_does_nothing() {
    assert_eq!(output_of(""), "");
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert_eq!(output_of("\u{FEFF}p :marked"), ":marked\n");
}

#[test]
fn crlf_is_one_newline() {
    let source = "p <<TEXT\r\na\r\nTEXT\r\np 'b\r\nc', __LINE__\r\n";
    assert_eq!(output_of(source), "\"a\\n\"\n\"b\\nc\"\n5\n");
}

#[test]
fn magic_comments_follow_a_shebang() {
    let source = "#!/usr/bin/env ruby\n# encoding: utf-8\n# frozen_string_literal: true\np 'é'.size, 'a'.frozen?";
    assert_eq!(output_of(source), "1\ntrue\n");
}

#[test]
fn identifiers_need_not_be_ascii() {
    assert_eq!(output_of("def größe(π) = π * 2\np größe(21)"), "42\n");
}

#[test]
fn paths_may_hold_spaces_quotes_and_any_language() {
    let sandbox = Sandbox::new();
    sandbox.write("my \"données\"/-main $x.rb", "require_relative '部品 1'; puts __FILE__");
    sandbox.write("my \"données\"/部品 1.rb", "puts 'part'");
    assert_eq!(sandbox.output(&["my \"données\"/-main $x.rb"]), "part\nmy \"données\"/-main $x.rb\n");
}

#[test]
fn a_path_need_not_be_utf8() {
    let (sandbox, name) = (Sandbox::new(), OsStr::from_bytes(b"caf\xE9.rb"));
    sandbox.write(name, "p 1");
    sandbox.compiler(&[]).arg(name).assert().success().stdout("1\n");
}

#[test]
fn a_name_that_looks_like_an_option_can_follow_two_dashes() {
    let sandbox = Sandbox::new();
    sandbox.write("-c", "p $0");
    assert_eq!(sandbox.output(&["--", "-c"]), "\"-c\"\n");
}

#[test]
fn require_relative_starts_from_a_symlinks_target() {
    let sandbox = Sandbox::new();
    sandbox.write("real/main.rb", "require_relative 'part'; puts __FILE__");
    sandbox.write("real/part.rb", "puts 'real'");
    sandbox.write("part.rb", "puts 'beside the link'");
    symlink("real/main.rb", sandbox.path("link.rb")).unwrap();
    assert_eq!(sandbox.output(&["link.rb"]), "real\nlink.rb\n");
}

#[test]
fn a_cycle_of_requires_loads_each_file_once() {
    let sandbox = Sandbox::with_main("require_relative 'a'; require_relative 'b'");
    sandbox.write("a.rb", "require_relative 'b'; puts 'a'");
    sandbox.write("b.rb", "require_relative 'a'; puts 'b'");
    assert_eq!(sandbox.output(&["main.rb"]), "b\na\n");
}
