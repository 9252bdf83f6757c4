//! Writes the engine's API as Luau definitions.

mod corrections;
mod dump;
mod reference;
mod types;

use std::{fs, path::Path};

use anyhow::{Context, Result};

pub fn generate(dump_file: &Path) -> Result<String> {
    let text = fs::read_to_string(dump_file).with_context(|| format!("cannot read {}", dump_file.display()))?;
    let dump = dump::Dump::parse(&text).context("the API dump is not in Studio's layout")?;
    let reference = reference::Reference::read(&dump_file.with_file_name("engine"))?;
    let types = types::Types {
        named: dump.class_names().chain(reference.datatype_names()).collect(),
        enums: dump.enum_names().collect(),
    };

    let mut lines = vec![include_str!("prelude.d.luau").to_owned()];
    dump.declare_enums(&mut lines);
    reference.declare(&types, &mut lines);
    dump.declare_classes(&types, &mut lines);
    Ok(lines.join("\n"))
}
