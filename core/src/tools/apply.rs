//! The one gate through which every patch passes.

use futures_util::future::BoxFuture;

use super::Call;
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
        let seen = match &self.reviewer {
            Some(reviewer) => {
                let seen = patch.send(self, Pass::DryRun).await?;
                reviewer.review(self, &seen.diff()).await?;
                Some(seen)
            }
            None => None,
        };
        let outcome = match (seen, self.meta.dry_run) {
            (Some(seen), true) => seen,
            (None, true) => patch.send(self, Pass::DryRun).await?,
            (seen, false) => {
                self.commit(patch, seen.as_ref().map_or(Pass::Apply, Pass::ApplyAsSeen))
                    .await?
            }
        };

        let mut diff = outcome.diff();
        let mut patched = lock(&self.patched);
        diff.entries.splice(
            ..0,
            patched
                .diff
                .take()
                .into_iter()
                .flat_map(|earlier| earlier.entries),
        );
        patched.diff = Some(diff);
        patched.ids.extend(outcome.id.clone());
        Ok(outcome)
    }

    async fn commit(&self, patch: &Patch, pass: Pass<'_>) -> Result<Outcome> {
        lock(&self.patched).in_doubt = true;
        let result = patch.send(self, pass).await;
        lock(&self.patched).in_doubt = result
            .as_ref()
            .is_err_and(|error| error.details["delivery"] == "may_have_run");
        result
    }
}
