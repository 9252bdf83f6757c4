//! The Rojo sourcemaps that the user has linked to places. What Rojo makes from files is not written
//! in Studio, where the next sync would silently undo it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::bridge::SessionInfo;
use crate::place::Outcome;
use crate::place::failure::some_of;
use crate::place::sourcemap::Sourcemap;
use crate::sync::lock;
use crate::tools::Services;
use crate::{Error, Result};

#[derive(Default)]
struct Links {
    /// For the places that have none of their own, until the service stops.
    for_all: Mutex<Option<PathBuf>>,
    last_read: Mutex<Option<(Stamp, Arc<Sourcemap>)>>,
}

type Stamp = (PathBuf, SystemTime, u64);

impl Services {
    pub fn sourcemap_file(&self, place: &SessionInfo) -> Result<Option<PathBuf>> {
        let own = self.settings.load()?.sourcemaps.get(&place.key()).cloned();
        Ok(own.or_else(|| lock(&self.state::<Links>().for_all).clone()))
    }

    /// With no place, links it to all. With no file, unlinks. A file that does not load changes nothing.
    pub fn link_sourcemap(&self, place: Option<&SessionInfo>, file: Option<PathBuf>) -> Result<()> {
        file.as_deref().map(|file| self.read_sourcemap(file)).transpose()?;
        let Some(place) = place else {
            *lock(&self.state::<Links>().for_all) = file;
            return Ok(());
        };
        self.settings.update(|settings| match file {
            Some(file) => drop(settings.sourcemaps.insert(place.key(), file)),
            None => drop(settings.sourcemaps.remove(&place.key())),
        })
    }

    pub(in crate::tools) fn sourcemap(&self, place: &SessionInfo) -> Result<Option<Arc<Sourcemap>>> {
        self.sourcemap_file(place)?.map(|file| self.read_sourcemap(&file)).transpose()
    }

    /// Reads it again whenever it has changed, as it does under `rojo sourcemap --watch`.
    fn read_sourcemap(&self, file: &Path) -> Result<Arc<Sourcemap>> {
        let bad = |cause: &dyn std::fmt::Display| {
            Error::platform("BAD_SOURCEMAP", format!("The sourcemap {} cannot be used: {cause}.", file.display()))
                .hint("Make it with `rojo sourcemap --output sourcemap.json` from the place's project, or unlink it.")
        };
        let stamp = file.metadata().and_then(|facts| Ok((file.to_owned(), facts.modified()?, facts.len())));
        let stamp = stamp.map_err(|cause| bad(&cause))?;
        let links = self.state::<Links>();
        if let Some((_, sourcemap)) = lock(&links.last_read).as_ref().filter(|(known, _)| *known == stamp) {
            return Ok(sourcemap.clone());
        }
        // Windows PowerShell's `>` writes UTF-16.
        let bytes = std::fs::read(file).map_err(|cause| bad(&cause))?;
        let sourcemap: Sourcemap =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| bad(&cause))?;
        if sourcemap.class_name != "DataModel" {
            return Err(bad(&format!("it maps a {}, not a whole place", sourcemap.class_name)));
        }
        let sourcemap = Arc::new(sourcemap);
        *lock(&links.last_read) = Some((stamp, sourcemap.clone()));
        Ok(sourcemap)
    }
}

pub(in crate::tools) fn refuse_mapped(sourcemap: &Sourcemap, foreseen: &Outcome) -> Result<()> {
    let mapped = foreseen.changed().filter_map(|touched| {
        Some(format!(
            "{} ({})",
            touched.path_before.as_ref().unwrap_or(&touched.path),
            sourcemap.file_to_edit(touched)?
        ))
    });
    let mapped: Vec<String> = mapped.collect();
    if mapped.is_empty() {
        return Ok(());
    }
    let message = format!("Rojo makes this from a file, so its next sync would undo the change: {}.", some_of(mapped));
    Err(Error::client("SYNCED_FROM_FILE", message).hint("Edit the file instead, or pass force. Nothing was changed."))
}
