//! The one gate through which every patch passes.

use std::path::{Path, PathBuf};

use futures_util::future::BoxFuture;

use super::checkpoints::Tracked;
use super::foresight::Foresight;
use super::patching::sourcemaps;
use super::{Call, patching};
use crate::Result;
use crate::place::outcome::Diff;
use crate::place::{Outcome, Patch};
use crate::sync::lock;

/// Why a patch is being sent.
pub(crate) enum Pass<'a> {
    DryRun,
    Apply,
    /// Apply only if everything is still as this dry run saw it.
    ApplyAsSeen(&'a Outcome),
}

/// Judges a patch by what it would do, before it does it.
pub(crate) trait Reviewer: Send + Sync {
    fn must_review<'a>(&'a self, call: &'a Call, patch: &'a Patch) -> BoxFuture<'a, Result<bool>>;
    fn review<'a>(&'a self, call: &'a Call, planned: &'a Outcome, diff: Diff) -> BoxFuture<'a, Result<()>>;
    fn before_sending(&self, call: &Call, patch: &Patch) -> Result<()>;
    /// Not called if it is unknown what came of the patch.
    fn after_answer(&self, call: &Call, applied: Option<&Outcome>) -> Result<()>;
}

/// What a call's patches did, for its record.
#[derive(Default)]
pub(crate) struct Patched {
    pub diff: Option<Diff>,
    /// What they did to scripts.
    pub notes: Vec<String>,
    /// By which the plugin can revert them.
    pub ids: Vec<String>,
    /// One was sent, and Studio has not said what came of it.
    pub in_doubt: bool,
    /// The call undid, redid or reverted earlier ones.
    pub took_back: bool,
    /// A write has been sent, so the call must run to its end for the record to be true.
    pub began_write: bool,
    /// A write has been made, so stopping now would leave the call half done.
    pub has_written: bool,
    /// It was written to a project's files, and Rojo brought it into Studio.
    pub through_files: bool,
    pub tracked: Tracked,
}

impl Call {
    /// Applies `patch` to the target, or in a dry run only says what it would do.
    pub async fn apply(&self, patch: &Patch) -> Result<Outcome> {
        let Foresight { breaks, errors, notes } = self.foresee(patch).await;
        let (seen, project) = self.vet(patch, &breaks, &errors).await?;
        let outcome = match (seen, project, self.meta.dry_run) {
            (Some(seen), Some(project), _) => {
                self.reviewer
                    .iter()
                    .filter(|_| !self.meta.dry_run)
                    .try_for_each(|reviewer| reviewer.before_sending(self, patch))?;
                self.apply_through_files(&project, patch, &seen).await?
            }
            (Some(seen), _, true) => seen,
            (None, _, true) => patch.send(self, Pass::DryRun).await?,
            (seen, _, false) => self.commit(patch, seen.as_ref().map_or(Pass::Apply, Pass::ApplyAsSeen)).await?,
        };

        lock(&self.patched).ids.extend(outcome.id.clone());
        let mut diff = Diff { breaks, errors, ..self.diff_of(patch, &outcome).await? };
        let mut patched = lock(&self.patched);
        patched.notes.extend(diff.break_warning().into_iter().chain(notes));
        diff.entries.splice(..0, patched.diff.take().into_iter().flat_map(|earlier| earlier.entries));
        patched.diff = Some(diff);
        patched.took_back |= patch.revert.is_some() && outcome.id.is_some();
        Ok(outcome)
    }

    /// Dry-runs the patch if a guard, a rule or a person must see it first. Also gives the project that it is to go to.
    async fn vet(
        &self,
        patch: &Patch,
        breaks: &[String],
        errors: &[String],
    ) -> Result<(Option<Outcome>, Option<PathBuf>)> {
        let place = self.session()?.info();
        // Taking an edit back, or editing a playtest, loses nothing at the next sync. What went to a project's files comes back out of them.
        let is_linked = self.services.sourcemap_file(&place)?.is_some_and(|file| studlink_project::is_project(&file));
        let is_forced = self.meta.force && !(is_linked && ["history", "checkpoint"].contains(&self.tool));
        let is_exempt = is_forced || patch.revert.is_some() || place.context.is_playtest() || self.project().is_some();
        let sourcemap = if is_exempt { None } else { self.services.sourcemap(&place).await? };
        let is_for_files = patch.revert.is_none() && self.project().is_some();
        let reviewer = match &self.reviewer {
            Some(reviewer) if reviewer.must_review(self, patch).await? => Some(reviewer),
            _ => None,
        };
        if sourcemap.is_none() && reviewer.is_none() && !is_for_files && !patch.replaces_unchecked_text() {
            return Ok((None, None));
        }
        let seen = patch.send(self, Pass::DryRun).await?;
        if patch.replaces_unchecked_text() {
            patching::seen::refuse_outdated(self, &seen)?;
        }
        if is_for_files {
            self.refuse_what_no_file_holds(&seen).await?;
        }
        let project = match &sourcemap {
            Some(linked) if sourcemaps::goes_to_files(linked, &seen)? => linked.project().map(Path::to_owned),
            _ => None,
        };
        if let Some(reviewer) = reviewer {
            let diff = Diff { breaks: breaks.to_vec(), errors: errors.to_vec(), ..self.diff_of(patch, &seen).await? };
            reviewer.review(self, &seen, diff).await?;
        }
        Ok((Some(seen), project))
    }

    async fn commit(&self, patch: &Patch, pass: Pass<'_>) -> Result<Outcome> {
        self.before_changing().await;
        self.reviewer.iter().try_for_each(|reviewer| reviewer.before_sending(self, patch))?;
        lock(&self.patched).in_doubt = true;
        let result = patch.send(self, pass).await;
        let in_doubt = result
            .as_ref()
            .is_err_and(|error| error.details["delivery"] == "may_have_run" || error.code == "ROLLBACK_FAILED");
        lock(&self.patched).in_doubt = in_doubt;
        if let Some(Err(error)) = self
            .reviewer
            .as_ref()
            .filter(|_| !in_doubt)
            .map(|reviewer| reviewer.after_answer(self, result.as_ref().ok()))
        {
            // The patch is in, and the broader note that was made before it still stands.
            tracing::error!("{error}");
        }
        result
    }
}
