//! Reads a folder of Luau laid out as Rojo does.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

pub struct Module {
    /// The instance's path, joined by slashes.
    pub name: String,
    pub file: PathBuf,
    pub source: String,
}

/// Adds every script under `folder`, which stands for the instance `name`.
pub fn read(folder: &Path, name: &str, modules: &mut Vec<Module>) -> Result<()> {
    for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        let file = entry.path();
        let file_name = entry.file_name().to_string_lossy().into_owned();
        if file.is_dir() {
            read(&file, &format!("{name}/{file_name}"), modules)?;
        } else if let Some(stem) = file_name.strip_suffix(".luau") {
            let name = match stem.trim_end_matches(".server").trim_end_matches(".client") {
                "init" => name.to_owned(),
                child => format!("{name}/{child}"),
            };
            let source = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
            modules.push(Module { name, file, source });
        }
    }
    Ok(())
}
