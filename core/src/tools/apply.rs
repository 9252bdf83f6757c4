//! The one gate through which every patch passes.

use futures_util::future::BoxFuture;

use super::Call;
use super::patching::sourcemaps;
use crate::Result;
use crate::place::outcome::Diff;
use crate::place::{Outcome, Patch};
use crate::sync::lock;

/// Why a patch is being sent.
pub(super) enum Pass<'a> {
    DryRun,
    Apply,
    /// Apply only if everything is still as this dry run saw it.
    ApplyAsSeen(&'a Outcome),
}

/// Judges a patch by what it would do, before it does it.
pub(crate) trait Reviewer: Send + Sync {
    fn review<'a>(&'a self, call: &'a Call, diff: &'a Diff) -> BoxFuture<'a, Result<()>>;
}

/// What a call's patches did, for its record.
#[derive(Default)]
pub(crate) struct Patched {
    pub diff: Option<Diff>,
    /// By which the plugin can revert them.
    pub ids: Vec<String>,
    /// One was sent, and Studio has not said what came of it.
    pub in_doubt: bool,
}

impl Call {
    /// Applies `patch` to the target, or in a dry run only says what it would do.
    pub async fn apply(&self, patch: &Patch) -> Result<Outcome> {
        let seen = self.vet(patch).await?;
        let outcome = match (seen, self.meta.dry_run) {
            (Some(seen), true) => seen,
            (None, true) => patch.send(self, Pass::DryRun).await?,
            (seen, false) => self.commit(patch, seen.as_ref().map_or(Pass::Apply, Pass::ApplyAsSeen)).await?,
        };

        let mut diff = outcome.diff();
        let mut patched = lock(&self.patched);
        diff.entries.splice(..0, patched.diff.take().into_iter().flat_map(|earlier| earlier.entries));
        patched.diff = Some(diff);
        patched.ids.extend(outcome.id.clone());
        Ok(outcome)
    }

    /// Dry-runs the patch if a sourcemap, a rule or a person must see it first.
    async fn vet(&self, patch: &Patch) -> Result<Option<Outcome>> {
        let place = self.session()?.info();
        // Taking an edit back, or editing a playtest, loses nothing at the next sync.
        let is_exempt = self.meta.force || patch.revert.is_some() || place.context.is_playtest();
        let sourcemap = if is_exempt { None } else { self.services.sourcemap(&place)? };
        if sourcemap.is_none() && self.reviewer.is_none() {
            return Ok(None);
        }
        let seen = patch.send(self, Pass::DryRun).await?;
        if let Some(sourcemap) = sourcemap {
            sourcemaps::refuse_mapped(&sourcemap, &seen)?;
        }
        if let Some(reviewer) = &self.reviewer {
            reviewer.review(self, &seen.diff()).await?;
        }
        Ok(Some(seen))
    }

    async fn commit(&self, patch: &Patch, pass: Pass<'_>) -> Result<Outcome> {
        lock(&self.patched).in_doubt = true;
        let result = patch.send(self, pass).await;
        lock(&self.patched).in_doubt = result.as_ref().is_err_and(|error| error.details["delivery"] == "may_have_run");
        result
    }
}
