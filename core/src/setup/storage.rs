//! Our own files: versioned JSON, readable by their owner only, replaced atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::{Error, Result};

/// The error for a failed file operation. `verb` is like "read".
pub fn failed(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    let message = format!("Could not {verb} {}: {cause}.", path.display());
    Error::platform("FILE_ERROR", message)
}

/// Makes a folder, with its parents, that only this user can enter.
pub fn create_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    // On Windows a folder under the user's profile inherits an owner-only ACL.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder);
    made.map_err(|cause| failed("create", folder, cause))
}

/// Makes an empty file that only this user can read, unless there is one.
pub fn create_private_file(path: &Path) -> Result<()> {
    create_private_folder(folder_of(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.create(true).append(true).open(path);
    file.map(drop).map_err(|cause| failed("create", path, cause))
}

/// Opens a private SQLite file whose `user_version` must not be above `newest`, and runs `setup` in it.
pub fn open_database(
    path: &Path,
    newest: u32,
    setup: &str,
    failed: impl Fn(rusqlite::Error) -> Error,
) -> Result<rusqlite::Connection> {
    create_private_file(path)?;
    let connection = rusqlite::Connection::open(path).map_err(&failed)?;
    if connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map_err(&failed)? > newest {
        return Err(newer(path));
    }
    connection.execute_batch(setup).map_err(failed)?;
    Ok(connection)
}

/// Opens the file at `path`, to be locked. Its content is never used.
pub fn open_lock_file(path: &Path) -> Result<File> {
    create_private_folder(folder_of(path))?;
    let file = File::options().create(true).write(true).truncate(false).open(path);
    file.map_err(|cause| failed("open", path, cause))
}

/// Waits until no other process holds the lock at `path`. It is held until the file is dropped.
pub(super) fn take_lock(path: &Path) -> Result<File> {
    let file = open_lock_file(path)?;
    file.lock().map_err(|cause| failed("lock", path, cause))?;
    Ok(file)
}

/// The file's text, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failed("read", path, cause)),
    }
}

/// Parses a file whose top-level `version` must not be above `newest`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str, newest: u32) -> Result<T> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::platform("DAMAGED_FILE", format!("{} is damaged: {cause}.", path.display()))
            .hint("Studlink has left it as it is. Mend it, or move it away to start afresh.")
    };
    // Notepad saves with a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    let json: Json = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
    if json["version"].as_u64().is_some_and(|version| version > newest.into()) {
        return Err(newer(path));
    }
    serde_json::from_str(text).map_err(|cause| damaged(&cause))
}

/// The error for a file in a format from a later release.
pub fn newer(path: &Path) -> Error {
    let message = format!("{} was written by a newer Studlink.", path.display());
    Error::platform("NEWER_FILE", message).hint("Update Studlink. The file has been left as it is.")
}

pub fn read<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<Option<T>> {
    read_text(path)?.map(|text| parse(path, &text, newest)).transpose()
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let mut text = serde_json::to_vec_pretty(value).map_err(Error::internal)?;
    text.push(b'\n');
    create_private_folder(folder_of(path))?;
    write_atomically(path, &text)
}

/// Replaces `path` whole or not at all. The new file is readable by its owner only.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        studlink_formats::put_in_place(file, path)
    };
    replace().map_err(|cause| failed("write", path, cause))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}
