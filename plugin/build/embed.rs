//! Build script: turns `src/`, laid out as Rojo expects, into a tree of Rust constants.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let folder_in = |variable| env::var_os(variable).map(PathBuf::from).ok_or(io::ErrorKind::NotFound);
    let tree = node("Studlink", &folder_in("CARGO_MANIFEST_DIR")?.join("src"))?;
    println!("cargo::rustc-env=PLUGIN_BUILD={:016x}", fnv1a(&tree));
    fs::write(folder_in("OUT_DIR")?.join("tree.rs"), tree)
}

/// A `Node` expression for a file or a folder. A folder with an `init` script is that script.
fn node(name: &str, path: &Path) -> io::Result<String> {
    let mut script = path.is_file().then(|| path.to_owned());
    let mut children = Vec::new();
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        for entry in entries {
            let file_name = entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match file_name.strip_suffix(".luau") {
                Some("init" | "init.server") => script = Some(entry),
                Some(stem) => children.push(node(stem, &entry)?),
                None if entry.is_dir() => children.push(node(&file_name, &entry)?),
                None => {}
            }
        }
    }
    let class = match &script {
        Some(file) if file.ends_with("init.server.luau") => "Script",
        Some(_) => "ModuleScript",
        None => "Folder",
    };
    let source = script.map(fs::read_to_string).transpose()?;
    let children = children.join(",\n");
    Ok(format!("Node {{ name: {name:?}, class: {class:?}, source: {source:?}, children: &[{children}] }}"))
}

/// Unlike the standard library's hasher, it gives the same value with every compiler.
fn fnv1a(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
