//! Builds the runtime as a static library, for the compiler to embed and link into every program.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    for input in ["Cargo.toml", "Cargo.lock", "abi", "runtime", "prelude"] {
        println!("cargo::rerun-if-changed={input}");
    }

    let target = variable("TARGET");
    // The outer build holds the lock on its own target directory.
    let target_dir = PathBuf::from(variable("OUT_DIR")).join("target");
    let status = Command::new(variable("CARGO"))
        .args(["rustc", "--package=runtime", "--lib", "--crate-type=staticlib", "--profile=runtime", "--locked"])
        .args(["--target", &target])
        .arg("--target-dir")
        .arg(&target_dir)
        // Backtraces walk frame pointers. This also displaces the outer build's flags, such as
        // `target-cpu=native`, which would make users' executables unportable.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Cforce-frame-pointers=yes")
        .env("PCRE2_SYS_STATIC", "1")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo should start");
    assert!(status.success(), "the runtime did not build");

    let library = target_dir.join(target).join("runtime/libruntime.a");
    // The standard library brings debugging information and bitcode, which would double the time of each link.
    let stripped = target_dir.join("libruntime.a");
    let mut strip = Command::new("objcopy");
    strip.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]).args([&library, &stripped]);
    assert!(strip.status().expect("objcopy should start").success(), "the runtime could not be stripped");
    println!("cargo::rustc-env=RUNTIME_LIBRARY={}", stripped.display());
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo should set {name}"))
}
