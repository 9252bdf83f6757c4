//! Unsaved work that place hosts wrote aside when the service went away.

use std::fs;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::setup::{Home, storage};
use crate::{Error, Result};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recoverable {
    /// The place file that holds the work.
    pub file: PathBuf,
    /// The file that was open.
    pub original: PathBuf,
    #[serde(with = "chrono::serde::ts_seconds")]
    pub saved_at: DateTime<Utc>,
}

/// What can be recovered, newest first, and what is wrong with any note that cannot be read.
pub fn list(home: &Home) -> (Vec<Recoverable>, Vec<Error>) {
    let folder = home.recovery_folder();
    let (mut found, mut problems) = (Vec::new(), Vec::new());
    let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for note in paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        match storage::read::<Recoverable>(&note, VERSION) {
            Ok(work) => found.extend(work.map(|work| Recoverable { file: folder.join(work.file), ..work })),
            Err(problem) => problems.push(problem),
        }
    }
    found.retain(|work| work.file.exists() && !is_still_open(&work.file));
    found.sort_by_key(|work| std::cmp::Reverse(work.saved_at));
    (found, problems)
}

/// A host that is still running holds a lock beside its copy.
fn is_still_open(file: &Path) -> bool {
    fs::File::open(file.with_extension("lock"))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

/// Moves recovered work to a new file beside its original, which is left alone, and names that file.
pub fn restore(home: &Home, file: &Path) -> Result<PathBuf> {
    let work = find(home, file)?;
    let stem = work.original.file_stem().unwrap_or_default().to_string_lossy();
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    let mut copy = work.original.with_file_name(format!("{stem} (recovered).{extension}"));
    for number in 2.. {
        if !copy.exists() {
            break;
        }
        copy.set_file_name(format!("{stem} (recovered {number}).{extension}"));
    }
    let bytes = fs::read(file).map_err(|cause| storage::failed("read", file, cause))?;
    storage::write_atomically(&copy, &bytes)?;
    discard(home, file)?;
    Ok(copy)
}

pub fn discard(home: &Home, file: &Path) -> Result<()> {
    let work = find(home, file)?;
    // Only a host that was killed leaves one.
    let _ = fs::remove_file(work.file.with_extension("lock"));
    [work.file.with_extension("json"), work.file]
        .iter()
        .try_for_each(|path| fs::remove_file(path).map_err(|cause| storage::failed("remove", path, cause)))
}

fn find(home: &Home, file: &Path) -> Result<Recoverable> {
    let work = list(home).0.into_iter().find(|work| work.file == file);
    work.ok_or_else(|| Error::client("FILE_NOT_FOUND", format!("{} is not a recovery file.", file.display())))
}
