//! The one gate through which every patch passes.

use super::Call;
use crate::Result;

/// Why a patch is being sent.
pub enum Pass<'a, Outcome> {
    DryRun,
    Apply,
    /// Apply only if everything is still as this dry run saw it.
    ApplyAsSeen(&'a Outcome),
}

/// Implemented by the patch type. Tools never call it themselves.
pub trait Sendable: Send + Sync {
    type Outcome: Send + Sync;

    fn send(
        &self,
        call: &Call,
        pass: Pass<'_, Self::Outcome>,
    ) -> impl Future<Output = Result<Self::Outcome>> + Send;
}

impl Call {
    /// Applies `patch` to the target, or in a dry run only says what it would do.
    pub async fn apply<P: Sendable>(&self, patch: &P) -> Result<P::Outcome> {
        patch
            .send(
                self,
                if self.meta.dry_run {
                    Pass::DryRun
                } else {
                    Pass::Apply
                },
            )
            .await
    }
}
