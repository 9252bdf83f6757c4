//! Writes a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Older backups move up a number, from `.bak` to `.bak2` and so on.
const BACKUPS: usize = 3;

/// Returns where the file that was there before, if any, is now kept.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<Option<PathBuf>> {
    if !path.try_exists()? {
        stage(path, bytes, None)?.persist_noclobber(path)?;
        return Ok(None);
    }
    // A link must go on pointing at the place, so the file behind it is what gets replaced.
    let path = if path.is_symlink() { &path.canonicalize()? } else { path };
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is marked read-only"));
    }
    let (new, old) = (stage(path, bytes, Some(&permissions))?, stage(path, &fs::read(path)?, Some(&permissions))?);
    let backup =
        |number: usize| path.with_added_extension(if number == 1 { "bak".into() } else { format!("bak{number}") });
    for number in (1..BACKUPS).rev().filter(|number| backup(*number).exists()) {
        fs::rename(backup(number), backup(number + 1))?;
    }
    old.persist(backup(1))?;
    new.persist(path)?;
    Ok(Some(backup(1)))
}

fn stage(path: &Path, bytes: &[u8], permissions: Option<&fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike tempfile's own way, this gives a new file the permissions that any other would get.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions.clone())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
