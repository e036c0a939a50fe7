//! Executables written with `-o`.

use std::fs;
use std::os::unix::fs::symlink;

use predicates::str::contains;

use crate::Sandbox;

#[test]
fn an_executable_needs_no_source_compiler_or_environment() {
    let sandbox = Sandbox::with_main("require_relative 'part'; p __FILE__ == $0, ARGV, big");
    sandbox.write("part.rb", "def big = 2**(70 + ARGV.size)");
    sandbox.run(&["-o", "program", "main.rb"]).success().stdout("");
    let (elsewhere, built) = (Sandbox::new(), sandbox.path("program"));
    fs::rename(built, elsewhere.path("renamed")).unwrap();
    drop(sandbox);

    let run = elsewhere.command(elsewhere.path("renamed")).env_clear().arg("a").assert();
    run.success().stdout("true\n[\"a\"]\n2361183241434822606848\n");
}

#[test]
fn an_executable_loads_only_the_c_library() {
    let sandbox = Sandbox::with_main("p Math.sin(ARGV.size), 'text'.match?(/x+t/)");
    sandbox.run(&["-o", "program", "main.rb"]).success();
    let listing = sandbox.command("ldd").arg("./program").unwrap().stdout;
    for line in String::from_utf8(listing).unwrap().lines() {
        let parts_of_libc = ["linux-vdso.", "ld-linux", "libc.", "libm.", "libpthread.", "libdl."];
        assert!(parts_of_libc.iter().any(|name| line.contains(name)), "unexpected library: {line}");
    }
}

#[test]
fn no_source_file_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("script", "require_relative 'part'");
    sandbox.write("part.rb", "p 1");
    sandbox.write("unrelated.rb", "p 2");
    symlink("part.rb", sandbox.path("soft")).unwrap();
    fs::hard_link(sandbox.path("script"), sandbox.path("hard")).unwrap();

    for target in ["script", "./script", "part.rb", "unrelated.rb", "soft", "hard"] {
        let before = sandbox.read(target);
        sandbox.run(&["-o", target, "script"]).code(1).stderr(contains("will not overwrite"));
        assert_eq!(sandbox.read(target), before);
    }
}

#[test]
fn a_failed_build_leaves_the_old_executable_and_a_good_one_replaces_it() {
    let sandbox = Sandbox::new();
    sandbox.write("program", "old");
    sandbox.run(&["-o", "program", "-e", "def"]).code(1);
    assert_eq!(sandbox.read("program"), b"old");

    sandbox.run(&["-o", "program", "-e", "p :new"]).success();
    sandbox.command(sandbox.path("program")).assert().success().stdout(":new\n");
    assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 1, "no temporary file is left");
}

#[test]
fn an_unwritable_destination_is_reported() {
    let sandbox = Sandbox::with_main("p 1");
    sandbox.write("folder/file", "");
    sandbox.run(&["-o", "absent/program", "main.rb"]).code(1).stderr(contains("cannot write absent/program"));
    sandbox.run(&["-o", "folder", "main.rb"]).code(1).stderr(contains("cannot write folder"));
}
