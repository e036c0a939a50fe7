//! The cache saves all the work when nothing has changed, and never runs stale or foreign code.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::thread;
use std::time::SystemTime;

use assert_cmd::Command;
use predicates::str::contains;

use crate::{COMPILER, Sandbox};

const CACHE: &str = "cache/yarv2llvm";

#[derive(Debug, PartialEq)]
enum Origin {
    Compiled,
    Cached,
}
use Origin::{Cached, Compiled};

/// Runs `main.rb`, checks what it prints, and tells from `--timings` whether any stage ran.
#[track_caller]
fn origin(compiler: &mut Command, expected: &str) -> Origin {
    let run = compiler.args(["--timings", "main.rb"]).assert().success().stdout(format!("{expected}\n"));
    if run.get_output().stderr.is_empty() { Cached } else { Compiled }
}

#[track_caller]
fn run(sandbox: &Sandbox, options: &[&str], expected: &str) -> Origin {
    origin(&mut sandbox.compiler(options), expected)
}

fn entries(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path(CACHE)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn executables(sandbox: &Sandbox) -> Vec<PathBuf> {
    entries(sandbox).into_iter().filter(|path| path.extension().is_none()).collect()
}

#[test]
fn a_second_run_compiles_nothing_and_takes_new_arguments() {
    let sandbox = Sandbox::with_main("p ARGV.size");
    assert_eq!(run(&sandbox, &[], "0"), Compiled);
    assert_eq!(run(&sandbox, &[], "0"), Cached);
    sandbox.run(&["--timings", "main.rb", "a"]).success().stdout("1\n").stderr("");
    assert_eq!(fs::metadata(sandbox.path(CACHE)).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn no_cache_neither_writes_nor_reads_it() {
    let sandbox = Sandbox::with_main("p 1");
    assert_eq!(run(&sandbox, &["--no-cache"], "1"), Compiled);
    assert!(!sandbox.path("cache").exists());
    run(&sandbox, &[], "1");
    assert_eq!(run(&sandbox, &["--no-cache"], "1"), Compiled);
}

#[test]
fn the_default_place_is_under_home() {
    let sandbox = Sandbox::with_main("p 1");
    origin(sandbox.compiler(&[]).env_remove("XDG_CACHE_HOME").env("HOME", sandbox.path("home")), "1");
    assert!(sandbox.path("home/.cache/yarv2llvm").is_dir());
}

#[test]
fn an_edit_is_seen_even_if_size_and_time_stay_the_same() {
    let sandbox = Sandbox::new();
    let write = |name, source| {
        sandbox.write(name, source);
        File::open(sandbox.path(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    write("main.rb", "require_relative 'part'; p PART + 10");
    write("part.rb", "PART = 1");
    run(&sandbox, &[], "11");
    write("part.rb", "PART = 2");
    assert_eq!(run(&sandbox, &[], "12"), Compiled);
    write("part.rb", "PART = 1");
    assert_eq!(run(&sandbox, &[], "11"), Cached);
    write("main.rb", "require_relative 'part'; p PART + 20");
    assert_eq!(run(&sandbox, &[], "21"), Compiled);
}

#[test]
fn a_new_file_that_shadows_a_required_one_is_seen() {
    let sandbox = Sandbox::with_main("require 'part'");
    sandbox.write("far/part.rb", "puts 'far'");
    run(&sandbox, &["-Inear:far"], "far");
    sandbox.write("near/part.rb", "puts 'near'");
    assert_eq!(run(&sandbox, &["-Inear:far"], "near"), Compiled);
    fs::remove_file(sandbox.path("near/part.rb")).unwrap();
    run(&sandbox, &["-Inear:far"], "far");
}

#[test]
fn a_symlink_pointed_at_an_identical_program_is_seen() {
    let sandbox = Sandbox::new();
    for version in ["old", "new"] {
        sandbox.write(format!("{version}/main.rb"), "require_relative 'part'");
        sandbox.write(format!("{version}/part.rb"), format!("puts '{version}'"));
        symlink(format!("{version}/main.rb"), sandbox.path("next")).unwrap();
        fs::rename(sandbox.path("next"), sandbox.path("main.rb")).unwrap();
        assert_eq!(run(&sandbox, &[], version), Compiled);
    }
}

#[test]
fn other_settings_or_another_cpu_compile_afresh() {
    let sandbox = Sandbox::with_main("p 1");
    for options in [&[][..], &["-O0"], &["--cpu=x86-64"], &["-Ilib"]] {
        assert_eq!(run(&sandbox, options, "1"), Compiled, "{options:?}");
    }
    assert_eq!(run(&sandbox, &["--cpu=native"], "1"), Cached);
}

#[test]
fn another_compiler_compiles_afresh() {
    let sandbox = Sandbox::with_main("p 1");
    run(&sandbox, &[], "1");
    // Copying from this process could leak the open file to another test's child, and make it "busy".
    sandbox.command("cp").args([COMPILER, "newer"]).assert().success();
    assert_eq!(origin(&mut sandbox.command(sandbox.path("newer")), "1"), Compiled);
}

#[test]
fn an_edited_prelude_folder_is_seen() {
    let sandbox = Sandbox::with_main("p 1");
    sandbox.command("cp").args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/prelude"), "."]).assert().success();
    run(&sandbox, &["--prelude=prelude"], "1");
    assert_eq!(run(&sandbox, &["--prelude=prelude"], "1"), Cached);
    sandbox.write("prelude/core.rb", [&sandbox.read("prelude/core.rb")[..], b"# edited\n"].concat());
    assert_eq!(run(&sandbox, &["--prelude=prelude"], "1"), Compiled);
}

#[test]
fn a_damaged_entry_is_replaced() {
    let sandbox = Sandbox::with_main("require_relative 'part'");
    sandbox.write("part.rb", "p 1");
    run(&sandbox, &[], "1");
    for entry in entries(&sandbox) {
        let whole = fs::read(&entry).unwrap();
        for damaged in [&[][..], &whole[..whole.len() / 2], &vec![b'x'; whole.len()]] {
            fs::write(&entry, damaged).unwrap();
            assert_eq!(run(&sandbox, &[], "1"), Compiled);
            assert_eq!(run(&sandbox, &[], "1"), Cached);
        }
    }
}

#[test]
fn another_programs_entry_is_not_run() {
    let (sandbox, other) = (Sandbox::with_main("p 1"), Sandbox::with_main("p 2"));
    run(&sandbox, &[], "1");
    run(&other, &[], "2");
    fs::copy(&executables(&other)[0], &executables(&sandbox)[0]).unwrap();
    assert_eq!(run(&sandbox, &[], "1"), Compiled);
}

#[test]
fn a_folder_that_others_can_write_to_is_not_used() {
    let sandbox = Sandbox::with_main("p 1");
    run(&sandbox, &[], "1");
    sandbox.chmod(CACHE, 0o777);
    let run = sandbox.run(&["--timings", "main.rb"]).success().stdout("1\n");
    run.stderr(contains("not using the cache")).stderr(contains("codegen"));
}

#[test]
fn a_cache_that_cannot_be_made_or_written_only_costs_time() {
    let sandbox = Sandbox::with_main("p 1");
    sandbox.write("cache", "a file where the folder should be");
    assert_eq!(run(&sandbox, &[], "1"), Compiled);

    // Permissions do not stop root, but a folder in the place of each file does.
    fs::remove_file(sandbox.path("cache")).unwrap();
    run(&sandbox, &[], "1");
    for entry in entries(&sandbox) {
        fs::remove_file(&entry).unwrap();
        fs::create_dir(&entry).unwrap();
    }
    assert_eq!(run(&sandbox, &[], "1"), Compiled);
}

#[test]
fn twenty_compiles_at_once_leave_one_good_entry() {
    let sandbox = Sandbox::with_main("p 1");
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| run(&sandbox, &["-O0"], "1"));
        }
    });
    assert_eq!(executables(&sandbox).len(), 1);
    assert_eq!(run(&sandbox, &["-O0"], "1"), Cached);
}

#[test]
fn the_oldest_files_go_when_the_cache_is_full() {
    let sandbox = Sandbox::with_main("p 1");
    run(&sandbox, &[], "1");
    let abandoned = sandbox.path(CACHE).join(".tmp-of-a-killed-compile");
    let file = File::create(&abandoned).unwrap();
    file.set_len(1 << 30).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();

    run(&sandbox, &["-O0"], "1");
    assert!(!abandoned.exists());
    assert_eq!(run(&sandbox, &[], "1"), Cached);
}
