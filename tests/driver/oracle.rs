//! The scripts that compare the compiler with CRuby. Without CRuby 4.0, these tests say so and check nothing.

use std::time::Duration;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use crate::{COMPILER, Sandbox, cruby, script_path};

fn script(sandbox: &Sandbox, name: &str) -> Option<Command> {
    let mut command = sandbox.command(cruby(sandbox)?);
    command.arg(script_path(name)).env("YARV2LLVM", COMPILER).timeout(Duration::from_secs(900));
    Some(command)
}

#[test]
fn generated_programs_agree_with_cruby() {
    let sandbox = Sandbox::new();
    let Some(mut fuzz) = script(&sandbox, "fuzz") else { return };
    fuzz.args(["--count=40", "--keep=."]).assert().success().stdout("40 of 40 programs agree with CRuby\n");
}

#[test]
fn generated_regexps_and_string_calls_agree_with_cruby() {
    let sandbox = Sandbox::new();
    let Some(mut fuzz) = script(&sandbox, "fuzz-text") else { return };
    let mostly_agree =
        |name| predicate::str::is_match(format!(r"{name}: 2[89]\d\d agree with CRuby, .* 0 differ\n")).unwrap();
    fuzz.arg("--count=3000").assert().success().stdout(mostly_agree("regexps").and(mostly_agree("strings")));
}

#[test]
fn a_refused_or_wrong_example_does_not_lose_the_rest_of_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("spec_helper.rb", "");
    sandbox.write(
        "sample_spec.rb",
        r##"
        require_relative "spec_helper"
        describe "A sample" do
          before(:each) { @list = [1, 2] }
          it("passes") { @list.sum.should == 3 }
          it("is refused") { binding.should_not.nil? }
          it("differs") { File.exist?("#{__FILE__}.executable").should == false } # CRuby runs before the build.
          it("fails under CRuby too") { @list.should.empty? }
          it("still passes") { -> { @list.fetch(2) }.should.raise(IndexError, /outside/) }
        end
        "##,
    );
    let Some(mut specs) = script(&sandbox, "specs") else { return };
    let summary = contains("sample_spec.rb: 2 passed, 1 refused, 1 wrong\n").and(contains("this shim: 1\n"));
    specs.arg(".").assert().code(1).stdout(summary.and(contains("wrong: \"A sample differs\"")));
}

#[test]
fn the_benchmark_command_checks_outputs() {
    let sandbox = Sandbox::with_main("p 6 * 7");
    sandbox.write("main.out", "42\n");
    let Some(mut bench) = script(&sandbox, "bench") else { return };
    let run = bench.args(["--folder=.", "--runs=1", "--peer", "liar=echo"]).assert().success();
    run.stdout(contains("fails").and(contains("Geometric mean of 1"))).stderr(contains("liar: wrong output"));
}
