//! Output is not lost however a program ends, and a write that fails does as it would in CRuby.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::Sandbox;

/// A program whose first argument picks one of several cases, so that it is compiled once.
struct Cases(Sandbox);

impl Cases {
    fn new(cases: &[(&str, &str)]) -> Self {
        let branches: String = cases.iter().map(|(name, code)| format!("when '{name}' then {code}\n")).collect();
        let sandbox = Sandbox::with_main(format!("case ARGV.shift\n{branches}end\n"));
        sandbox.run(&["-O0", "-o", "main", "main.rb"]).success();
        Self(sandbox)
    }

    fn start(&self, name: &str, stdout: impl Into<Stdio>) -> Child {
        let mut command = Command::new(self.0.path("main"));
        command.arg(name).current_dir(self.0.path(".")).stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    fn run(&self, name: &str, stdout: impl Into<Stdio>) -> Output {
        self.start(name, stdout).wait_with_output().unwrap()
    }
}

#[track_caller]
fn assert_fails_with(output: &Output, message: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && stderr.contains(message), "{}: {stderr}", output.status);
}

#[test]
fn every_ending_flushes_standard_output_and_open_files() {
    let endings = ["nil", "exit 3", "abort", "raise 'x'", "exec 'true'", "Process.kill(:TERM, $$)", "eval(gets.to_s)"];
    let codes = endings.map(|ending| format!("print 'out'; File.open('log', 'w').print('log'); {ending}"));
    let names = ["end", "exit", "abort", "raise", "exec", "signal", "refusal"];
    let cases = Cases::new(&std::iter::zip(names, codes.iter().map(String::as_str)).collect::<Vec<_>>());
    for name in names {
        assert_eq!(cases.run(name, Stdio::piped()).stdout, b"out", "{name}");
        assert_eq!(cases.0.read("log"), b"log", "{name}");
    }
}

#[test]
fn output_comes_before_a_childs_and_before_a_wait_for_input() {
    let cases = Cases::new(&[
        ("child", "print 1; system('printf 2'); print 3; Process.wait(fork { print 4 }); print 5"),
        ("prompt", "print 'name? '; puts gets.upcase"),
    ]);
    assert_eq!(cases.run("child", Stdio::piped()).stdout, b"12345");

    let mut child = cases.start("prompt", Stdio::piped());
    let mut prompt = [0; 6];
    child.stdout.as_mut().unwrap().read_exact(&mut prompt).unwrap();
    assert_eq!(&prompt, b"name? ");
    child.stdin.as_mut().unwrap().write_all(b"me\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"ME\n");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly_unless_it_is_rescued_or_is_another_pipe() {
    let cases = Cases::new(&[
        ("plain", "begin; loop { puts 1 }; ensure; warn 'ensure'; end"),
        ("rescued", "begin; loop { puts 1 }; rescue Errno::EPIPE => e; warn e.message; end"),
        ("another", "reader, writer = IO.pipe; reader.close; writer.puts 1"),
    ]);
    let closed_pipe = || std::io::pipe().unwrap().1;
    let plain = cases.run("plain", closed_pipe());
    assert_eq!((plain.status.signal(), &plain.stderr[..]), (Some(Signal::PIPE.as_raw()), &b"ensure\n"[..]));
    let rescued = cases.run("rescued", closed_pipe());
    assert!(rescued.status.success());
    assert_eq!(rescued.stderr, b"Broken pipe @ rb_sys_fail_on_write - <STDOUT>\n");
    assert_fails_with(&cases.run("another", Stdio::null()), "Broken pipe (Errno::EPIPE)");
}

#[test]
fn a_full_disk_raises_wherever_cruby_would_have_written() {
    let writes = [
        ("many", "2000.times { puts 'hello' }"),
        ("long", "print 'x' * 10_000"),
        ("p", "p 1"),
        ("flush", "puts 1; $stdout.flush"),
        ("sync", "$stdout.sync = true; puts 1"),
        ("system", "puts 1; system('true')"),
    ];
    let cases = Cases::new(&[&writes[..], &[("file", "File.write('/dev/full', 'x')"), ("exit", "puts 1")]].concat());
    let run = |name| cases.run(name, File::options().write(true).open("/dev/full").unwrap());
    for (name, _) in writes {
        assert_fails_with(&run(name), "No space left on device @ rb_sys_fail_on_write - <STDOUT> (Errno::ENOSPC)");
    }
    assert_fails_with(&run("file"), "No space left on device @ fptr_finalize_flush - /dev/full (Errno::ENOSPC)");
    // CRuby ignores a failure of its last flush.
    assert!(run("exit").status.success());
}

#[test]
fn a_signal_unwinds_a_program_that_is_waiting_and_flushes_one_that_is_busy() {
    let cases = Cases::new(&[
        ("waiting", "begin; puts 'ready'; gets; ensure; print 'last'; end"),
        ("busy", "print 'last'; File.open('/dev/stderr', 'w') { it.puts 'ready' }; loop { }"),
    ]);
    let interrupt = |child: &mut Child, state: &str| {
        let status = format!("/proc/{}/stat", child.id());
        while !std::fs::read_to_string(&status).unwrap().contains(state) {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(child), Signal::TERM).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
        std::io::read_to_string(child.stdout.take().unwrap()).unwrap()
    };

    let mut waiting = cases.start("waiting", Stdio::piped());
    let _input = waiting.stdin.take();
    waiting.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    assert_eq!(interrupt(&mut waiting, ") S "), "last");

    let mut busy = cases.start("busy", Stdio::piped());
    BufReader::new(busy.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(interrupt(&mut busy, ") R "), "last");
}
