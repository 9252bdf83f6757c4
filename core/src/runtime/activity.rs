//! The calls that are running and the latest that ended, for the tray and the window.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::changes::Changes;
use crate::sync::lock;
use crate::tools::Effect;

const MOST_ENDED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    Running,
    Succeeded,
    Failed,
    Canceled,
}

/// One call, in brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub run_id: String,
    pub correlation_id: String,
    /// The tool or action id.
    pub name: String,
    pub client: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub studio_id: Option<String>,
    /// Unknown for a call whose arguments were refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    pub dry_run: bool,
    pub status: RunStatus,
    pub started_at: DateTime<Utc>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<DateTime<Utc>>,
    pub duration_ms: u64,
    /// What it did, in plain words. Empty unless it succeeded.
    #[serde(rename = "diffSummary")]
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_message: Option<String>,
}

pub struct Activity {
    /// Newest first.
    runs: Mutex<VecDeque<Run>>,
    last_seen: Mutex<BTreeMap<String, DateTime<Utc>>>,
    changes: Changes,
}

impl Activity {
    pub(super) fn new(changes: Changes) -> Self {
        Self {
            runs: Mutex::default(),
            last_seen: Mutex::default(),
            changes,
        }
    }

    /// Newest first. A call that is still running is never left out.
    pub fn recent(&self) -> Vec<Run> {
        lock(&self.runs).iter().cloned().collect()
    }

    /// When each client last made any request.
    pub fn last_seen(&self) -> BTreeMap<String, DateTime<Utc>> {
        lock(&self.last_seen).clone()
    }

    pub fn saw(&self, client: &str) {
        lock(&self.last_seen).insert(client.to_owned(), Utc::now());
        self.changes.announce();
    }

    pub(super) fn show(&self, run: &Run) {
        let mut runs = lock(&self.runs);
        match runs.iter_mut().find(|known| known.run_id == run.run_id) {
            Some(known) => known.clone_from(run),
            None => runs.push_front(run.clone()),
        }
        if runs.len() > MOST_ENDED
            && let Some(oldest) = runs
                .iter()
                .rposition(|run| run.status != RunStatus::Running)
        {
            runs.remove(oldest);
        }
        drop(runs);
        self.changes.announce();
    }
}
