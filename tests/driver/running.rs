//! Where the program comes from, and what it is given when it runs.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use predicates::prelude::*;
use predicates::str::contains;

use crate::{COMPILER, Sandbox};

#[test]
fn everything_after_the_file_belongs_to_the_program() {
    let sandbox = Sandbox::with_main("p ARGV");
    let output = sandbox.output(&["main.rb", "-o", "--", "--help", "two words", ""]);
    assert_eq!(output, "[\"-o\", \"--\", \"--help\", \"two words\", \"\"]\n");
}

#[test]
fn lines_given_with_e_make_one_program() {
    let output = Sandbox::new().output(&["-e", "x = 2", "-e", "-x.tap { p $0, __LINE__, ARGV }", "a", "-b"]);
    assert_eq!(output, "\"-e\"\n2\n[\"a\", \"-b\"]\n");
}

#[test]
fn integers_are_exact_and_a_missing_else_is_nil() {
    let output = Sandbox::new().output(&["-e", "p 2**64, (1..25).inject(:*), (1 if ARGV.size > 5)"]);
    assert_eq!(output, "18446744073709551616\n15511210043330985984000000\nnil\n");
}

#[test]
fn the_program_can_come_from_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.compiler(&[]).write_stdin("p $0, ARGV").assert().success().stdout("\"-\"\n[]\n");
    sandbox.compiler(&["-", "a"]).write_stdin("p $0, ARGV").assert().success().stdout("\"-\"\n[\"a\"]\n");
}

#[test]
fn the_standard_streams_and_exit_status_are_the_programs() {
    let sandbox = Sandbox::with_main("puts $stdin.read.upcase; warn 'done'; exit 7");
    sandbox.compiler(&["main.rb"]).write_stdin("quiet\n").assert().code(7).stdout("QUIET\n").stderr("done\n");
}

#[test]
fn a_signal_to_the_command_reaches_the_program() {
    let sandbox = Sandbox::with_main("puts 'ready'; $stdout.flush; sleep 60");
    let mut command = Command::new(COMPILER);
    let mut child = command.arg("--no-cache").arg(sandbox.path("main.rb")).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 6]).unwrap();

    let terminate = rustix::process::Signal::TERM;
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), terminate).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(terminate.as_raw()));
}

#[test]
fn the_load_path_is_searched_in_order() {
    let sandbox = Sandbox::with_main("require 'greeting'");
    for folder in ["first", "second", "third"] {
        sandbox.write(format!("{folder}/greeting.rb"), format!("puts '{folder}'"));
    }
    assert_eq!(sandbox.output(&["-I", "absent", "-Ifirst", "-I", "second", "main.rb"]), "first\n");
    assert_eq!(sandbox.output(&["-I", "second:first", "main.rb"]), "second\n");
    sandbox.compiler(&["main.rb"]).env("RUBYLIB", "third").assert().success().stdout("third\n");
    sandbox.compiler(&["-Ifirst", "main.rb"]).env("RUBYLIB", "third").assert().success().stdout("first\n");
}

#[test]
fn libraries_given_with_r_load_first_and_once() {
    let sandbox = Sandbox::with_main("require 'one'; puts 'main'");
    sandbox.write("lib/one.rb", "puts 'one'");
    sandbox.write("two.rb", "puts 'two'");
    assert_eq!(sandbox.output(&["-Ilib", "-rone", "-r", "./two", "main.rb"]), "one\ntwo\nmain\n");
}

#[test]
fn the_cpu_and_the_optimisation_level_do_not_change_the_answer() {
    let sandbox = Sandbox::with_main("p 0.1 * (ARGV.size + 10) - 1.0");
    for option in ["-O0", "-O2", "--cpu=native", "--cpu=x86-64"] {
        assert_eq!(sandbox.output(&[option, "main.rb"]), "0.0\n");
    }
}

#[test]
fn timings_go_to_standard_error() {
    let stages = contains("infer").and(contains("codegen")).and(contains("link")).and(contains(" ms\n"));
    Sandbox::new().run(&["--timings", "-e", "p 1"]).success().stdout("1\n").stderr(stages);
}

#[test]
fn version_and_help() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.output(&["--version"]), concat!("yarv2llvm ", env!("CARGO_PKG_VERSION"), "\n"));
    sandbox.run(&["--help"]).success().stdout(contains("Usage: yarv2llvm").and(contains("--dump-types")));
}

#[test]
fn a_mistaken_command_line_exits_2() {
    let sandbox = Sandbox::with_main("p 1");
    for options in [&["--fast"][..], &["--emit=java"], &["-O7"], &["-c", "--dump-types"], &["-c", "-o", "out"]] {
        sandbox.compiler(options).arg("main.rb").assert().code(2).stdout("");
    }
}

#[test]
fn checking_types_stops_at_a_value_that_inference_did_not_expect() {
    let sandbox = Sandbox::with_main("p [ARGV[0].to_s].phantom");
    sandbox.command("cp").args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/prelude"), "."]).assert().success();
    // Memory that the heap has never used is zero, which is an Integer.
    let fault = "class Array\n  def phantom = Primitive.array_load(Primitive.array_new(9).__concat(self), 8)\nend\n";
    sandbox.write("prelude/core.rb", [sandbox.read("prelude/core.rb"), fault.into()].concat());
    let run = sandbox.run(&["--prelude", "prelude", "--check-types", "-O0", "main.rb"]);
    run.interrupted().stderr(contains("Array#phantom is not String"));
}
