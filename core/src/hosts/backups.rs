//! Going back to a backup of a place file.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use studlink_formats::Contents;

use crate::setup::storage;
use crate::{Error, Result};

/// Each with the time at which it was set aside, newest first.
pub fn list(file: &Path) -> Vec<(PathBuf, DateTime<Utc>)> {
    let dated = |backup: PathBuf| Some((backup.clone(), backup.metadata().ok()?.modified().ok()?.into()));
    let mut backups = Vec::from_iter(studlink_formats::backups_of(file).into_iter().filter_map(dated));
    backups.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    backups
}

/// The file that `backup` is of.
pub(crate) fn backed_up(backup: &Path) -> Result<PathBuf> {
    studlink_formats::backed_up_file(backup)
        .ok_or_else(|| Error::client("BAD_FILE", format!("{} is not named like a backup.", backup.display())))
}

/// What the file held becomes its newest backup.
pub(crate) fn put_back(backup: &Path, file: &Path) -> Result<()> {
    if studlink_formats::studio_lock(file).is_some() {
        let message = format!("Roblox Studio has {} open, and its next save would replace the backup.", file.display());
        return Err(Error::client("FILE_LOCKED", message).hint("Close the place in Studio first."));
    }
    let bytes = std::fs::read(backup).map_err(|cause| storage::failed("read", backup, cause))?;
    Contents::read(&bytes).map_err(|cause| storage::failed("use", backup, cause).hint("Choose another backup."))?;
    studlink_formats::replace_file(file, &bytes).map(drop).map_err(|cause| storage::failed("write", file, cause))
}
