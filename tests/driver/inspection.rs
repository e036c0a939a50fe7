//! The options that stop short of running: `-c`, `--dump-types` and `--emit`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::{Sandbox, benchmark};

#[test]
fn checking_runs_nothing() {
    Sandbox::with_main("puts 'ran'").run(&["-c", "main.rb"]).success().stdout("").stderr("");
}

#[test]
fn checking_warns_of_an_error_that_is_certain() {
    let sandbox = Sandbox::with_main("puts 'start'\n[1].frist\n");
    sandbox.run(&["-c", "main.rb"]).success().stdout("").stderr(contains("frist").and(contains("main.rb:2:")));
}

#[test]
fn fib_is_integer_to_integer() {
    Sandbox::new().run(&["--dump-types", &benchmark("fib")]).success().stdout(contains("fib: (Integer) -> Integer\n"));
}

#[test]
fn the_vectors_of_ao_bench_hold_floats() {
    let fields = contains("@x: Float\n").and(contains("@y: Float\n")).and(contains("@z: Float\n"));
    Sandbox::new().run(&["--dump-types", &benchmark("ao_bench")]).success().stdout(fields);
}

#[test]
fn each_collect_has_its_own_element_type() {
    let sandbox = Sandbox::with_main("a = [1, 2].collect { |x| x * 0.5 }; b = a.collect(&:to_s)");
    let locals = contains("a: Array[Float]\n").and(contains("b: Array[String]\n"));
    sandbox.run(&["--dump-types", "main.rb"]).success().stdout(locals.and(contains("def collect").not()));
}

#[test]
fn text_forms_are_printed() {
    let sandbox = Sandbox::new();
    let fib = benchmark("fib");
    sandbox.run(&["--emit=ir", &fib]).success().stdout(contains("fib"));
    sandbox.run(&["--emit=llvm", &fib]).success().stdout(contains("target triple").and(contains("define ")));
    sandbox.run(&["--emit=asm", &fib]).success().stdout(contains("main:").and(contains(".text")));
}

#[test]
fn binary_forms_are_written() {
    let sandbox = Sandbox::with_main("p 1");
    for (form, magic) in [("--emit=bitcode", b"BC\xC0\xDE"), ("--emit=obj", b"\x7FELF")] {
        sandbox.run(&[form, "-o", "out", "main.rb"]).success().stdout("");
        assert!(sandbox.read("out").starts_with(magic), "{form}");
    }
}

#[test]
fn an_unknown_cpu_is_an_error_of_ours() {
    let run = Sandbox::new().run(&["--cpu", "pentium9", "-e", "p 1"]);
    run.code(1).stderr(contains("`pentium9` is not an x86-64 processor").and(contains("LLVM").not()));
}

#[test]
fn written_code_is_portable_unless_a_cpu_is_named() {
    let sandbox = Sandbox::with_main("p Math.sqrt(ARGV.size + 2.0)");
    let assembly = |options: &[&str]| {
        sandbox.compiler(options).args(["--emit=asm", "-o", "out", "main.rb"]).assert().success();
        String::from_utf8_lossy(&sandbox.read("out")).into_owned()
    };
    let uses_avx = |assembly: String| assembly.lines().any(|line| line.starts_with("\tvsqrtsd"));
    assert!(!uses_avx(assembly(&[])));
    assert!(uses_avx(assembly(&["--cpu", "haswell"])));
}
