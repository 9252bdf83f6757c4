//! Writes a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use tempfile::NamedTempFile;

/// Older backups move up a number, from `.bak` to `.bak2` and so on.
const BACKUPS: usize = 3;
const READER_PATIENCE: Duration = Duration::from_secs(2);

/// Fails with `AlreadyExists` if something is at `path`.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes, None)?.persist_noclobber(path)?;
    Ok(())
}

/// Returns where the file that was there before, if any, is now kept.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<Option<PathBuf>> {
    if !path.try_exists()? {
        return create_file(path, bytes).map(|()| None);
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
        rename(&backup(number), &backup(number + 1))?;
    }
    put_in_place(old, &backup(1))?;
    put_in_place(new, path)?;
    Ok(Some(backup(1)))
}

/// Makes a finished temporary file the file at `path`, in one step.
pub fn put_in_place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let staged = file.into_temp_path().keep()?;
    rename(&staged, path).inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// Windows refuses while either file is open, as it often is for a moment in another of our
/// processes, a virus scanner or a sync client.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held =
        |cause: &io::Error| cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(cause) if is_held(&cause) && started.elapsed() < READER_PATIENCE => {
                thread::sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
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
