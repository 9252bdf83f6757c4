//! Compiles `src/analysis.cpp` against the Luau that luau-analyze builds.
//!
//! That crate's own interface checks one file at a time, with no `require` and no hooks, and it does
//! not publish where its headers are, so cargo is asked.

use std::{env, error::Error, path::Path, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--locked"])
        .arg(format!("--filter-platform={}", env::var("TARGET")?))
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let manifest = (metadata["packages"].as_array().into_iter().flatten())
        .find(|package| package["name"] == "luau-analyze")
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("cargo metadata does not list luau-analyze")?;
    let luau = Path::new(manifest).with_file_name("luau");

    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .warnings(false)
        .includes(["Analysis", "Ast", "Common", "Config", "VM"].map(|part| luau.join(part).join("include")))
        .file("src/analysis.cpp")
        .compile("analysis");
    println!("cargo:rerun-if-changed=src/analysis.cpp");
    Ok(())
}
