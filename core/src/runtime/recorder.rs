//! Keeps the record of one call or workflow, however it ends.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use chrono::Utc;
use serde_json::Value as Json;

use super::{ApprovedBy, Revertibility, Run, RunStatus, Runtime};
use crate::Error;
use crate::place::outcome::Diff;
use crate::sync::lock;
use crate::toolkit::Patched;

const MAX_MESSAGE_LENGTH: usize = 2000;

/// Dropped before it has ended, it records a cancellation.
pub(super) struct Recorder {
    runtime: Arc<Runtime>,
    pub run: Run,
    pub arguments: Arc<Json>,
    /// Filled in as the call goes through policy.
    pub approved_by: Arc<Mutex<Option<ApprovedBy>>>,
    /// Filled in as the call sends patches.
    pub patched: Arc<Mutex<Patched>>,
    /// The call got as far as its tool.
    pub reached_tool: bool,
    /// The user's own previews are not worth a record.
    pub silent: bool,
    started: Instant,
}

impl Recorder {
    pub fn begin(runtime: Arc<Runtime>, run: Run, arguments: Json) -> Self {
        Self {
            runtime,
            run,
            arguments: Arc::new(arguments),
            approved_by: Arc::default(),
            patched: Arc::default(),
            reached_tool: false,
            silent: false,
            started: Instant::now(),
        }
    }

    /// Shows the run in the window.
    pub fn show(&self) {
        if !self.silent {
            self.runtime.activity.show(&self.run);
        }
    }

    /// Writes the run as it stands, so that a kill cannot hide it.
    pub fn save(&self) {
        if !self.silent {
            self.runtime.history.save(&self.run, &self.arguments, lock(&self.patched).diff.as_ref());
        }
    }

    pub fn diff(&self) -> Option<Diff> {
        lock(&self.patched).diff.as_ref().map(Diff::abridged)
    }

    pub fn fail(&mut self, error: &Error) {
        self.run.error_code = Some(error.code.to_string());
        self.run.error_message = Some(error.message.chars().take(MAX_MESSAGE_LENGTH).collect());
        let was_cancelled = error.code == "CANCELLED" && lock(&self.patched).ids.is_empty();
        self.end(if was_cancelled { RunStatus::Canceled } else { RunStatus::Failed });
    }

    pub fn end(&mut self, status: RunStatus) {
        let run = &mut self.run;
        run.status = status;
        run.ended_at = Some(Utc::now());
        run.duration_ms = self.started.elapsed().as_millis() as u64;
        run.approved_by = *lock(&self.approved_by);
        {
            let patched = lock(&self.patched);
            match patched.ids.as_slice() {
                [] if patched.tracked.is_stored => run.revert = Some(Revertibility::Available),
                [] if !patched.in_doubt => {}
                [only] if !patched.in_doubt => {
                    (run.revert, run.patch_id) = (Some(Revertibility::Available), Some(only.clone()))
                }
                _ => run.revert = Some(Revertibility::Impossible),
            }
        }
        self.save();
        self.show();
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.run.status == RunStatus::Running {
            self.end(RunStatus::Canceled);
        }
    }
}
