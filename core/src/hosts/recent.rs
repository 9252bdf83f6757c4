//! The place files that were opened last.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::setup::{Home, storage};

const VERSION: u32 = 1;
const MAX_FILES: usize = 10;

#[derive(Serialize, Deserialize)]
struct Recent {
    version: u32,
    files: Vec<PathBuf>,
}

fn file(home: &Home) -> PathBuf {
    home.folder().join("recent.json")
}

/// Newest first.
pub fn list(home: &Home) -> Result<Vec<PathBuf>> {
    Ok(storage::read(&file(home), VERSION)?.map(|Recent { files, .. }| files).unwrap_or_default())
}

pub(super) fn note(home: &Home, opened: &Path) -> Result<()> {
    let known = list(home)?;
    let others = known.iter().filter(|file| *file != opened).cloned();
    let files = Vec::from_iter([opened.to_owned()].into_iter().chain(others).take(MAX_FILES));
    if files == known { Ok(()) } else { storage::write(&file(home), &Recent { version: VERSION, files }) }
}
