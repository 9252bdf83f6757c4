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
const AS_OPENED: &str = "opened.bak";
const READER_TIMEOUT: Duration = Duration::from_secs(2);

/// Fails with `AlreadyExists` if something is at `path`.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes, None)?.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

/// Replaces the file in one step, with no backup.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put_in_place(stage(path, bytes, None)?, path)
}

/// Keeps what `path` held when it was opened, where later saves do not rotate it away.
pub fn keep_as_opened(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    put_in_place(stage(path, bytes, Some(&permissions))?, &path.with_added_extension(AS_OPENED))
}

/// The file that `path` is a backup of, going by its name.
pub fn backed_up_file(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    backup_endings()
        .find_map(|ending| name.strip_suffix(&ending)?.strip_suffix('.'))
        .map(|name| path.with_file_name(name))
}

/// The backups of `path` that exist.
pub fn backups_of(path: &Path) -> Vec<PathBuf> {
    backup_endings().map(|ending| path.with_added_extension(ending)).filter(|backup| backup.exists()).collect()
}

fn backup_endings() -> impl Iterator<Item = String> {
    [AS_OPENED.to_owned()].into_iter().chain((1..=BACKUPS).map(backup_ending))
}

/// The file that Roblox Studio keeps beside a place for as long as it has it open.
pub fn studio_lock(place: &Path) -> Option<PathBuf> {
    Some(place.with_added_extension("lock")).filter(|lock| lock.exists())
}

fn backup_ending(number: usize) -> String {
    if number == 1 { "bak".into() } else { format!("bak{number}") }
}

/// Returns where the file that was there before is now kept, unless there was none or it was the same.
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
    let old = fs::read(path)?;
    if old == bytes {
        return Ok(None);
    }
    let (new, old) = (stage(path, bytes, Some(&permissions))?, stage(path, &old, Some(&permissions))?);
    let backup = |number| path.with_added_extension(backup_ending(number));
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
    rename(&staged, path).inspect_err(|_| drop(fs::remove_file(&staged)))?;
    sync_folder_of(path);
    Ok(())
}

/// Makes a new name outlast a power cut, on the systems that let a folder be synced.
fn sync_folder_of(path: &Path) {
    let _ = fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
            Err(cause) if is_held(&cause) && started.elapsed() < READER_TIMEOUT => {
                thread::sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
}

fn stage(path: &Path, bytes: &[u8], permissions: Option<&fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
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
