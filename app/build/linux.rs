//! Keeps the Linux program's resident memory low. The system maps up to 512 KB around each function
//! that runs, so with no order among them, most of the program would be resident.

use std::fs;
use std::process::Command;

use crate::from_cargo;

/// The shared library would bring in 1 MB for the few functions that Luau uses.
const CPP_LIBRARY: &str = "static:-bundle=stdc++";

pub fn link_compactly() {
    let order = format!("-T{}/build/hot-code.ld", from_cargo("CARGO_MANIFEST_DIR"));
    let arguments = [order.as_str(), "-Wl,-z,pack-relative-relocs"];
    if !system_takes(&arguments) {
        println!("cargo::warning=this linker or C library cannot link Studlink compactly, so it will idle larger");
        return;
    }
    println!("cargo::rustc-link-lib={CPP_LIBRARY}");
    for argument in arguments {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// Links an empty program in the same way, and runs it.
fn system_takes(arguments: &[&str]) -> bool {
    let program = format!("{}/probe", from_cargo("OUT_DIR"));
    let source = format!("{program}.rs");
    let (linker, flags) = (from_cargo("RUSTC_LINKER"), from_cargo("CARGO_ENCODED_RUSTFLAGS"));
    let mut rustc = Command::new(from_cargo("RUSTC"));
    rustc.args([&source, "-o", &program, "--target", &from_cargo("TARGET"), "-l", CPP_LIBRARY]);
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    rustc.args(flags.split_terminator('\x1f')).args((!linker.is_empty()).then(|| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    fs::write(&source, "fn main() {}").is_ok() && succeeds(&mut rustc) && succeeds(&mut Command::new(&program))
}
