//! One place file, open in an engine of its own.

mod recovery;
pub mod stdio;

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use sha2::{Digest, Sha256};
use studlink_formats::{Encoding, Written, create_file, replace_file};

use crate::{Engine, EngineHandle, Options, Place, world::Tree};
use recovery::Recovery;

#[derive(Debug, Serialize)]
pub struct Refusal {
    code: &'static str,
    message: String,
    hint: &'static str,
}

impl Refusal {
    fn new(code: &'static str, message: impl Into<String>, hint: &'static str) -> Self {
        Self { code, message: message.into(), hint }
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self::new("INTERNAL", format!("The place host failed: {error}."), "Close the file and open it again.")
    }
}

#[derive(Serialize)]
pub struct Saved {
    file: PathBuf,
    bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    backup: Option<PathBuf>,
    losses: Vec<String>,
}

pub struct PlaceFile {
    path: PathBuf,
    encoding: Encoding,
    /// Of the file as we last read or wrote it.
    fingerprint: [u8; 32],
    /// What the file holds that we could not read.
    losses: Vec<String>,
    /// The newest revision that is in a file, be it a copy.
    stored_revision: u64,
    recovery_dir: PathBuf,
    recovery: Option<Recovery>,
    engine: EngineHandle,
    place: Place,
}

impl PlaceFile {
    pub fn open(path: &Path, plugin: &str, recovery_dir: PathBuf, options: Options) -> Result<Self, Refusal> {
        let shown = path.display();
        let bytes = std::fs::read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Refusal::new("FILE_NOT_FOUND", format!("{shown} does not exist."), "Check the path.")
            }
            _ => Refusal::new(
                "BAD_FILE",
                format!("{shown} cannot be read: {error}."),
                "Check that it is a file and that you may read it.",
            ),
        })?;
        let mut document = studlink_formats::read(&bytes).map_err(|error| {
            let hint = "Open it in Roblox Studio and save it again, or go back to a backup.";
            Refusal::new("BAD_FILE", format!("{shown} cannot be opened: {error}."), hint)
        })?;
        let losses = std::mem::take(&mut document.losses);
        let engine = Engine::spawn(options);
        let place = engine.open(document, &path.file_stem().unwrap_or_default().to_string_lossy())?;
        place.load_plugin(plugin)?;
        Ok(Self {
            path: path.to_owned(),
            encoding: Encoding::of_bytes(&bytes).unwrap_or(Encoding::Binary),
            fingerprint: fingerprint(&bytes),
            losses,
            stored_revision: 0,
            recovery_dir,
            recovery: None,
            engine,
            place,
        })
    }

    pub fn instances(&self) -> Result<usize, Refusal> {
        Ok(self.place.call(|model| {
            let tree = model.tree.borrow();
            tree.subtree(Tree::ROOT).skip(1).filter(|id| !tree[*id].implicit).count()
        })?)
    }

    /// Whether closing would lose edits that no file has.
    pub fn is_dirty(&self) -> Result<bool, Refusal> {
        Ok(self.revision()? != self.stored_revision)
    }

    pub fn save(&mut self, target: Option<PathBuf>, overwrite: bool) -> Result<Saved, Refusal> {
        let target = target.unwrap_or_else(|| self.path.clone());
        let shown = target.display();
        let is_own = is_same_file(&target, &self.path);
        let encoding = if is_own { Some(self.encoding) } else { Encoding::of_path(&target) };
        let encoding = encoding.ok_or_else(|| {
            Refusal::new(
                "BAD_REQUEST",
                format!("{shown} is not named as a place file."),
                "End the name in .rbxl or .rbxlx.",
            )
        })?;
        let failed = |error: io::Error| {
            let hint = "Nothing was overwritten and the edits are still open. Check the folder and the free space, or \
                        save elsewhere.";
            Refusal::new("SAVE_FAILED", format!("{shown} could not be written: {error}."), hint)
        };
        let exists = target.try_exists().map_err(failed)?;
        if exists && !overwrite {
            let hint = "Save under a new name, or pass overwrite: true to replace it. A backup is kept, and the user may \
                        be asked first.";
            return Err(Refusal::new("FILE_EXISTS", format!("{shown} already exists."), hint));
        }

        let (written, omitted, revision) = self.encode(encoding)?;
        if is_own && exists && fingerprint(&std::fs::read(&target).map_err(failed)?) != self.fingerprint {
            let hint =
                "Save under a new name to keep both versions, or close it and open it again to take the one on disk.";
            return Err(Refusal::new(
                "FILE_CHANGED",
                format!("{shown} has changed on disk since it was opened."),
                hint,
            ));
        }
        if exists && !written.losses.is_empty() {
            let message = format!("Writing over {shown} would lose {}.", summarize(&written.losses));
            return Err(Refusal::new(
                "WOULD_LOSE_DATA",
                message,
                "Save a copy under a new name; .rbxl loses the least.",
            ));
        }
        // A file that has appeared since the checks above has passed none of them.
        let backup = match exists {
            true => replace_file(&target, &written.bytes),
            false => create_file(&target, &written.bytes).map(|()| None),
        };
        let backup = backup.map_err(failed)?;
        if is_own {
            self.fingerprint = fingerprint(&written.bytes);
        }
        self.stored_revision = revision;
        self.discard_recovery();
        Ok(Saved { file: target, bytes: written.bytes.len(), backup, losses: [written.losses, omitted].concat() })
    }

    /// Brings the recovery copy up to date.
    pub fn checkpoint(&mut self) -> io::Result<()> {
        let failed = |refusal: Refusal| io::Error::other(refusal.message);
        let revision = self.revision().map_err(failed)?;
        if revision == self.stored_revision || self.recovery.as_ref().is_some_and(|copy| copy.revision == revision) {
            return Ok(());
        }
        let (written, _, revision) = self.encode(Encoding::Binary).map_err(failed)?;
        let recovery = Recovery::write(&self.recovery_dir, &self.path, &written, revision)?;
        self.discard_recovery();
        self.recovery = Some(recovery);
        Ok(())
    }

    /// Leaves unsaved work where the user will be offered it, even if Luau is stuck in a loop.
    pub fn abandon(mut self) -> io::Result<()> {
        self.engine.halt();
        self.checkpoint()?;
        if let Some(recovery) = self.recovery {
            recovery.offer();
        }
        Ok(())
    }

    fn discard_recovery(&mut self) {
        if let Some(recovery) = self.recovery.take() {
            recovery.discard();
        }
    }

    fn revision(&self) -> Result<u64, Refusal> {
        Ok(self.place.call(|model| model.revision.get())?)
    }

    fn encode(&self, encoding: Encoding) -> Result<(Written, Vec<String>, u64), Refusal> {
        let ((mut document, omitted), revision) = self.place.call(|model| (model.snapshot(), model.revision.get()))?;
        document.losses = self.losses.clone();
        let written = studlink_formats::write(document, encoding).map_err(|error| {
            Refusal::new(
                "SAVE_FAILED",
                format!("The place cannot be saved: {error}."),
                "Try the other format, .rbxl or .rbxlx.",
            )
        })?;
        Ok((written, omitted, revision))
    }
}

fn fingerprint(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    left == right || matches!((left.canonicalize(), right.canonicalize()), (Ok(left), Ok(right)) if left == right)
}

fn summarize(losses: &[String]) -> String {
    const SHOWN: usize = 5;
    match losses.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{}; and {} more", shown.join("; "), rest.len())
        }
        _ => losses.join("; "),
    }
}
