//! A copy of unsaved work, which the user is offered if the host ends without a save.
//!
//! It is three files that share a name: the place, a note about it, and a lock. While the host
//! lives and holds the lock, the copy is only a precaution and is not offered.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use serde_json::json;
use studlink_formats::{Written, replace_file};

const VERSION: u32 = 1;

pub struct Recovery {
    file: PathBuf,
    pub revision: u64,
    lock: File,
}

impl Recovery {
    pub fn write(folder: &Path, original: &Path, place: &Written, revision: u64) -> io::Result<Self> {
        let stem = original.file_stem().unwrap_or_default().to_string_lossy();
        let id = uuid::Uuid::new_v4().simple().to_string();
        let file = folder.join(format!("{stem}-{}.rbxl", &id[..8]));
        replace_file(&file, &place.bytes)?;
        let lock = File::create(file.with_extension("lock"))?;
        // Where the disk has no locks, the copy is merely offered early.
        let _ = lock.try_lock();
        let note = json!({
            "version": VERSION,
            "original": original.to_string_lossy(),
            "savedAt": SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
            "file": file.to_string_lossy(),
            "losses": place.losses,
        });
        replace_file(&file.with_extension("json"), note.to_string().as_bytes())?;
        Ok(Self { file, revision, lock })
    }

    /// Removes the given files of the three. One that stays behind does no harm.
    fn remove(self, extensions: &[&str]) {
        for extension in extensions {
            let _ = fs::remove_file(self.file.with_extension(extension));
        }
        drop(self.lock);
    }

    pub fn discard(self) {
        self.remove(&["json", "rbxl", "lock"]);
    }

    pub fn offer(self) {
        self.remove(&["lock"]);
    }
}
