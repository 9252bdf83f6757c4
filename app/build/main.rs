mod linux;
mod windows;

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build");
    match from_cargo("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => windows::describe(),
        "linux" if from_cargo("PROFILE") == "release" => linux::link_compactly(),
        _ => {}
    }
}

fn from_cargo(variable: &str) -> String {
    env::var(variable).unwrap_or_default()
}
