//! Takes differences back, as one patch.

use std::sync::{Arc, Mutex};

use studlink_dom::differences::Differences;

use super::{Checkpoint, Edit, Reason};
use crate::place::comparison::Entry;
use crate::place::failure::some_of;
use crate::place::restore::{self, Uncreatable};
use crate::place::snapshot::{Comparison, Extent, Snapshot};
use crate::place::{Outcome, Path};
use crate::protocol::Cause;
use crate::sync::{lock, off_thread};
use crate::toolkit::Call;
use crate::{Error, Result};

pub struct Restored {
    pub outcome: Outcome,
    /// The differences that were taken back.
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

impl Call {
    /// All of the place, or what is at or under `paths`, or the entries whose keys the call's options give.
    pub async fn restore(&self, checkpoint: Checkpoint, paths: Vec<Path>) -> Result<Restored> {
        let (now, place, keys) = (self.snapshot_to_edit().await?, self.session()?.info(), self.meta.entries.clone());
        let (checkpoints, is_whole) = (self.services.checkpoints.clone(), paths.is_empty() && keys.is_none());
        let then = Arc::new(checkpoints.content(&checkpoint)?);
        let goal = then.clone();
        let (comparison, wanted, entries, warnings) = off_thread(move || {
            let comparison = Comparison::of(&then, &now, Extent::Whole)?;
            let mut wanted = comparison.under(&paths)?;
            let mut entries = comparison.places().entries(&wanted);
            let terrain = comparison.terrain_note().filter(|_| is_whole);
            if let Some(keys) = keys {
                entries.retain(|entry| keys.contains(&entry.key));
                if entries.len() < keys.len() {
                    return Err(Error::client("STALE_PLAN", "That has changed again since it was shown.")
                        .hint("Look at it as it is now. Nothing was taken back."));
                }
                wanted = restore::told_by(&comparison, &entries);
            }
            let others = checkpoints.changed_by_others(&place, &checkpoint, &now, (&comparison, &wanted))?;
            let others = (!others.is_empty())
                .then(|| format!("This also takes back changes that no agent made, to {}", some_of(others)));
            Ok((comparison, wanted, entries, Vec::from_iter(terrain.into_iter().chain(others))))
        })
        .await?;
        lock(&self.patched).tracked.reason = Some(Reason::Restore);
        let (outcome, mut warnings) = self.take_back("Restore", comparison, wanted, warnings).await?;
        if is_whole && outcome.id.is_some() {
            // The patch is in, so a failure to look again is no failure of the call.
            warnings.extend(self.leftovers(goal).await.unwrap_or_else(|error| Some(error.message.clone())));
        }
        Ok(Restored { outcome, entries, warnings })
    }

    /// The engine may not leave a value as it was given, as when a joint pulls its parts together.
    async fn leftovers(&self, goal: Arc<Snapshot>) -> Result<Option<String>> {
        let now = self.snapshot().await?;
        off_thread(move || {
            let comparison = Comparison::of(&goal, &now, Extent::Differing)?;
            let left = Vec::from_iter(comparison.places().entries(&comparison.differences).iter().map(Entry::heading));
            Ok((!left.is_empty()).then(|| format!("Still not as it was: {}", some_of(left))))
        })
        .await
    }

    /// Takes back one call by its snapshots, unless what it touched has changed since.
    pub async fn revert_edit(&self, edit: Edit) -> Result<(Outcome, Vec<String>)> {
        let (now, checkpoints) = (self.snapshot_to_edit().await?, self.services.checkpoints.clone());
        let find = move || restore::reverting(&checkpoints.load(&edit.before)?, &checkpoints.load(&edit.after)?, &now);
        let (comparison, wanted) = off_thread(find).await?;
        if wanted.is_empty() {
            return Err(Error::client("REVERT_CONFLICT", "What that edit did has been undone or replaced since."));
        }
        self.take_back("Revert", comparison, wanted, Vec::new()).await
    }

    /// Gives the outcome with all of the patch's warnings.
    async fn take_back(
        &self,
        label: &'static str,
        comparison: Comparison,
        wanted: Differences,
        warnings: Vec<String>,
    ) -> Result<(Outcome, Vec<String>)> {
        let differences = Arc::new(Mutex::new((comparison, wanted)));
        let attempt = async |uncreatable| {
            let shared = differences.clone();
            let plan = move || {
                let (comparison, wanted) = &*lock(&shared);
                restore::patch(label, comparison, wanted, uncreatable)
            };
            let mut patch = off_thread(plan).await?;
            patch.warnings.extend(warnings.iter().cloned());
            Ok((self.apply(&patch).await?, patch.warnings))
        };
        match attempt(Uncreatable::Included).await {
            Err::<_, Error>(error) if matches!(error.cause(), Some(Cause::ImportFailed)) => {
                attempt(Uncreatable::LeftOut).await
            }
            outcome => outcome,
        }
    }
}
