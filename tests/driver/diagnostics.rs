//! What the user is told when a program cannot be compiled, or cannot go on.

use predicates::prelude::*;
use predicates::str::contains;

use crate::Sandbox;

#[test]
fn a_syntax_error_quotes_its_line_and_nothing_runs() {
    let sandbox = Sandbox::with_main("puts 'ran'\ntotal = (1 + )\n");
    for options in [&[][..], &["-c"], &["--dump-types"], &["--emit=ir"], &["-o", "out"]] {
        let run = sandbox.compiler(options).arg("main.rb").assert();
        run.code(1).stdout("").stderr(contains("main.rb:2:").and(contains("total = (1 + )")));
    }
}

#[test]
fn a_syntax_error_in_a_required_file_names_that_file() {
    let sandbox = Sandbox::with_main("require_relative 'part'");
    sandbox.write("part.rb", "\n\nend\n");
    sandbox.run(&["main.rb"]).code(1).stderr(contains("part.rb:3:"));
}

#[test]
fn an_error_can_be_placed_in_any_text() {
    let long_line = format!("p 1\nx = [{}] )", "1, ".repeat(40_000));
    let sources: [&[u8]; 4] =
        [b"p 1\ndef unfinished\n", b"# \xFF\xFE\n\xFF)", "#\np 'é' )".as_bytes(), long_line.as_bytes()];
    for source in sources {
        Sandbox::with_main(source).run(&["main.rb"]).code(1).stderr(contains("main.rb:2:"));
    }
}

#[test]
fn an_unreadable_program_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run(&["absent.rb"]).code(1).stderr(contains("cannot read absent.rb: No such file"));
    sandbox.run(&["."]).code(1).stderr(contains("cannot read .: Is a directory"));
}

#[test]
fn what_we_lack_is_refused_if_every_run_reaches_it() {
    let sandbox = Sandbox::with_main("puts 'ran'\nbinding\n");
    sandbox.run(&["main.rb"]).code(1).stdout("").stderr(contains("binding").and(contains("main.rb:2:")));
}

#[test]
fn what_we_lack_on_a_rare_path_is_a_warning_and_then_exit_70() {
    let sandbox = Sandbox::with_main("puts 'ran'\nbegin\n  binding if ARGV[0]\nrescue Exception\n  puts 'no'\nend\n");
    sandbox.run(&["main.rb"]).success().stdout("ran\n").stderr(contains("main.rb:3:"));
    sandbox.run(&["main.rb", "now"]).code(70).stdout("ran\n").stderr(contains("binding").and(contains("main.rb:3")));
}

#[test]
fn types_that_do_not_settle_in_time_are_refused_and_nothing_runs() {
    let sandbox = Sandbox::with_main("puts 'ran'\npp Marshal.load(Marshal.dump([1, 'a', { b: 2.0 }]))\n");
    let refusal = contains("main.rb:").and(contains("--inference-limit"));
    sandbox.run(&["--inference-limit", "5000", "main.rb"]).code(1).stdout("").stderr(refusal);
    sandbox.run(&["-c", "main.rb"]).success();
}

#[test]
fn an_uncaught_error_is_reported_as_cruby_does() {
    let sandbox = Sandbox::with_main("def check = raise(ArgumentError, 'bad')\nputs 'ran'\ncheck\n");
    let report = "main.rb:1:in 'Object#check': bad (ArgumentError)\n\tfrom main.rb:3:in '<main>'\n";
    sandbox.run(&["main.rb"]).code(1).stdout("ran\n").stderr(report);
}

#[test]
fn an_unknown_cpu_is_named() {
    let message = contains("abacus").and(contains("LLVM ERROR").not());
    Sandbox::new().run(&["--cpu", "abacus", "-e", "p 1"]).code(1).stdout("").stderr(message);
}

#[test]
fn a_missing_linker_says_what_to_install() {
    let sandbox = Sandbox::with_main("p 1");
    let run = sandbox.compiler(&["main.rb"]).env("PATH", sandbox.path("empty")).assert();
    run.code(1).stderr(contains("cannot find `cc`").and(contains("apt install")));
}

#[test]
fn a_failing_linker_is_quoted() {
    let sandbox = Sandbox::with_main("p 1");
    sandbox.write("bin/cc", "#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n");
    sandbox.chmod("bin/cc", 0o755);
    let run = sandbox.compiler(&["main.rb"]).env("PATH", sandbox.path("bin")).assert();
    run.code(1).stderr(contains("could not link").and(contains("No space left on device")));
}
