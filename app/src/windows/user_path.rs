//! The user's PATH in the registry. NSIS cannot be trusted with it: its strings end at 1,024 characters.

use std::path::Path;

use anyhow::{Context, Result};
use windows_registry::{CURRENT_USER, Type, Value};

const KEY: &str = "Environment";
const NAME: &str = "Path";

pub fn add(folder: &Path) -> Result<()> {
    edit(|entries| {
        if !entries.iter().any(|entry| names(entry, folder)) {
            // Before the empty entry that a closing semicolon makes, so that `remove` restores the text.
            let end = entries.len() - usize::from(entries.last().is_some_and(String::is_empty));
            entries.insert(end, folder.display().to_string());
        }
    })
    .context("Could not add Studlink to your PATH")
}

pub fn remove(folder: &Path) -> Result<()> {
    edit(|entries| entries.retain(|entry| !names(entry, folder))).context("Could not take Studlink off your PATH")
}

fn names(entry: &str, folder: &Path) -> bool {
    Path::new(&entry.to_lowercase()) == Path::new(&folder.to_string_lossy().to_lowercase())
}

/// Other entries keep their text, with any `%VARIABLE%` unexpanded.
fn edit(change: impl FnOnce(&mut Vec<String>)) -> Result<()> {
    let key = CURRENT_USER.create(KEY)?;
    let exists = key.values()?.any(|(name, _)| name.eq_ignore_ascii_case(NAME));
    let (kind, old) = match exists {
        true => (key.get_type(NAME)?, key.get_string(NAME)?),
        false => (Type::ExpandString, String::new()),
    };
    let mut entries = old.split(';').map(str::to_owned).collect();
    change(&mut entries);
    let new = entries.join(";");
    if new != old {
        let mut value = Value::from(new.as_str());
        value.set_ty(kind);
        key.set_value(NAME, &value)?;
    }
    Ok(())
}
