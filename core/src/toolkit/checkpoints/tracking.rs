//! Reads the place before and after each call that changes it, and takes the checkpoints that come by themselves.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::Reason;
use crate::Result;
use crate::place::snapshot::{Comparison, Extent, Snapshot};
use crate::sync::{lock, off_thread};
use crate::toolkit::Call;

/// After this long with no write, a client's next one starts a new session.
pub const QUIET_SPELL: Duration = Duration::from_secs(10 * 60);

/// Who has lately written to one place.
#[derive(Default)]
pub struct Visits {
    last_writes: HashMap<String, Instant>,
    /// When it last could not be read. Writes do not pay for that again and again.
    failed: Option<Instant>,
}

/// What is known of one call.
#[derive(Default)]
pub struct Tracked {
    /// Why it gets a checkpoint even within a session.
    pub reason: Option<Reason>,
    has_begun: bool,
    before: Option<Arc<Snapshot>>,
    /// The place before and after it is stored, so it can be reverted from those.
    pub is_stored: bool,
}

impl Call {
    /// Call it just before the first change. A failure is noted, and holds up no write.
    pub(crate) async fn before_changing(&self) {
        let Some(session) = self.session.as_ref().filter(|session| !session.info().context.is_playtest()) else {
            return;
        };
        let visits = self.services.visits.of(session);
        let is_recent = |time: Instant| time.elapsed() < QUIET_SPELL;
        let (has_begun, reason) = {
            let tracked = &mut lock(&self.patched).tracked;
            (std::mem::replace(&mut tracked.has_begun, true), tracked.reason.clone())
        };
        if has_begun || lock(&visits).failed.is_some_and(is_recent) {
            return;
        }
        let is_in_session = lock(&visits).last_writes.get(&self.caller.client).copied().is_some_and(is_recent);
        // The user's own calls have no reviewer, and start no session.
        let starts_session = !is_in_session && self.reviewer.is_some();
        let begin = async {
            let snapshot = self.snapshot().await?;
            if let Some(reason) = starts_session.then_some(Reason::Session).or(reason) {
                self.keep(snapshot.clone(), reason).await?;
            }
            Result::<_>::Ok(snapshot)
        };
        match begin.await {
            Ok(before) => {
                lock(&visits).last_writes.insert(self.caller.client.clone(), Instant::now());
                lock(&self.patched).tracked.before = Some(before);
            }
            // A dropped link is no fault of the place's.
            Err(error) if error.retryable || error.code == "CANCELLED" => tracing::warn!("no checkpoint: {error}"),
            Err(error) => {
                lock(&visits).failed = Some(Instant::now());
                lock(&self.patched).notes.push(format!("No checkpoint was taken. {}", error.message));
            }
        }
    }

    /// Stores what the call did. For code, that also gives it a diff.
    pub(crate) async fn after_changing(&self, ran_code: bool) -> Result<()> {
        let Some(before) = lock(&self.patched).tracked.before.take() else { return Ok(()) };
        let place = self.session()?.info();
        let is_open = place.connected && self.services.bridge.session(&place.studio_id).is_some();
        if !is_open || self.session()?.has_unfinished_write() || !ran_code && !lock(&self.patched).has_written {
            return Ok(());
        }
        let (after, checkpoints, run_id) =
            (self.snapshot().await?, self.services.checkpoints.clone(), self.run_id.clone());
        let diff = off_thread(move || {
            if !checkpoints.note_edit(&place, &run_id, &before, &after)? || !ran_code {
                return Ok(None);
            }
            let comparison = Comparison::of(&before, &after, Extent::Differing)?;
            let mut diff = comparison.places().diff(&comparison.differences);
            diff.warnings.extend(comparison.terrain_note());
            Ok(Some(diff).filter(|diff| !diff.entries.is_empty()))
        });
        if let Some(diff) = diff.await? {
            let mut patched = lock(&self.patched);
            (patched.diff, patched.tracked.is_stored) = (Some(diff), true);
        }
        Ok(())
    }

    /// Makes a checkpoint of the target.
    pub async fn keep(&self, snapshot: Arc<Snapshot>, reason: Reason) -> Result<super::Checkpoint> {
        let (place, client) = (self.session()?.info(), self.caller.client.clone());
        let checkpoints = self.services.checkpoints.clone();
        off_thread(move || checkpoints.add(&place, &snapshot, reason, &client)).await
    }
}
