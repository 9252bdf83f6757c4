//! Reads and writes Roblox place and model files, and says what that loses.
//!
//! Properties keep the names and types that the file gave them, so that what nobody touched is
//! written back as it was. [`Layout`] tells under which name a property is stored.

pub mod attributes;
mod binary;
mod columns;
mod compare;
mod contents;
pub mod defaults;
mod disk;
mod import;
mod layout;
mod nesting;
mod properties;
mod renamed;
pub mod values;
mod xml;
mod xml_bytes;

use std::{collections::BTreeSet, path::Path, thread};

use rbx_dom_weak::{InstanceBuilder, Ustr, WeakDom};

pub use contents::{Contents, Item};
pub use defaults::DEFERRED_SIGNALS;
pub use disk::*;
pub use import::for_import;
pub use layout::{Layout, Slot};
pub use properties::{Properties, retarget, target_of};
pub use xml_bytes::is_misread_by_others;

/// In a [`Document`], holds an instance's name, as a binary string, when that name is not UTF-8.
pub const NAME_BYTES: &str = "Name\u{1}";

/// Enough for the deepest XML that `nesting` lets through.
const STACK_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is empty")]
    Empty,
    #[error("it is not a Roblox place or model file")]
    Foreign,
    #[error("it is cut short, as if a save or a download was interrupted")]
    Truncated,
    #[error("it nests more than {} levels deep, which only the binary formats can hold", nesting::MAX_DEPTH)]
    TooDeep,
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it holds something that cannot be written in this format ({0})")]
    Unwritable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    Xml,
}

impl Encoding {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "rbxl" | "rbxm" => Some(Self::Binary),
            "rbxlx" | "rbxmx" => Some(Self::Xml),
            _ => None,
        }
    }

    /// Studio goes by content too: old `.rbxl` and `.rbxm` files are often XML.
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(b"<roblox!") {
            return Some(Self::Binary);
        }
        let start = &bytes[..bytes.len().min(1024)];
        let has_root = start.windows(7).any(|window| window == b"<roblox");
        has_root.then_some(Self::Xml)
    }
}

/// What a file holds beside its instances.
#[derive(Debug, Clone, Default)]
pub struct Metadata {
    pub entries: Vec<(String, String)>,
    /// Classes that the file marks as services, which may be newer than our database.
    pub services: BTreeSet<Ustr>,
}

impl Metadata {
    /// Without this entry Studio joins the parts of a model that touch, as it inserts them.
    pub fn of_new_model() -> Self {
        Self { entries: vec![("ExplicitAutoJoints".into(), "true".into())], ..Self::default() }
    }
}

/// [`Contents`] as the rbx-dom crates hold them, which is easier to build and takes far more memory.
#[derive(Debug)]
pub struct Document {
    /// The root stands for the file; its children are the file's top-level instances.
    pub dom: WeakDom,
    pub metadata: Metadata,
    /// What the file holds that was not read, and so would be missing from a save.
    pub losses: Vec<String>,
}

impl Document {
    pub fn new(dom: WeakDom) -> Self {
        Self { dom, metadata: Metadata::default(), losses: Vec::new() }
    }

    /// Lists how `other` differs in its instances and their stored properties.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        Contents::from(self).differences(&other.into())
    }
}

#[derive(Debug)]
pub struct Written {
    pub bytes: Vec<u8>,
    /// The document's own losses, and whatever does not read back as it was written.
    pub losses: Vec<String>,
}

/// Only the services that Studio would migrate if it found them missing.
pub fn new_place() -> Document {
    let services = defaults::new_services().map(|(class, stored)| InstanceBuilder::new(class).with_properties(stored));
    Document::new(WeakDom::new(InstanceBuilder::new("DataModel").with_children(services)))
}

impl Contents {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.is_empty() {
            return Err(Error::Empty);
        }
        match Encoding::of_bytes(bytes).ok_or(Error::Foreign)? {
            Encoding::Binary => binary::read(bytes),
            Encoding::Xml => guarded(Error::Damaged, || Ok(Self::from(&xml::read(bytes)?))),
        }
    }

    /// Encodes the instances, then reads the result back to check it.
    pub fn write(mut self, encoding: Encoding) -> Result<Written, Error> {
        let (bytes, mut expected) = match encoding {
            Encoding::Binary => (binary::write(&mut self)?, self),
            Encoding::Xml => guarded(Error::Unwritable, move || {
                binary::numbering::drop_pinned(&mut self);
                let mut document = Document::from(self);
                Ok((xml::write(&mut document)?, Self::from(&document)))
            })?,
        };
        let reread = Self::read(&bytes).map_err(|error| Error::Unwritable(format!("when read back, {error}")))?;
        let differences = expected.differences(&reread);
        expected.losses.extend(differences);
        Ok(Written { bytes, losses: expected.losses })
    }
}

pub fn read(bytes: &[u8]) -> Result<Document, Error> {
    Contents::read(bytes).map(Document::from)
}

pub fn write(document: Document, encoding: Encoding) -> Result<Written, Error> {
    Contents::from(&document).write(encoding)
}

/// Changes a file's encoding. One that already has it is checked and passed on untouched.
pub fn convert(bytes: &[u8], encoding: Encoding) -> Result<Written, Error> {
    let contents = Contents::read(bytes)?;
    if Encoding::of_bytes(bytes) == Some(encoding) {
        return Ok(Written { bytes: bytes.to_vec(), losses: Vec::new() });
    }
    contents.write(encoding)
}

/// The XML libraries recurse deeply, and panic on some malformed input.
fn guarded<T: Send>(failure: fn(String) -> Error, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .map_err(|error| failure(error.to_string()))?
            .join()
            .unwrap_or_else(|_| Err(failure("its contents are inconsistent".into())))
    })
}
