//! Every call, refusals too, kept on disk. `docs/history.md` is the manual.

mod diff;
mod revert;
mod states;
mod store;
mod tool;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use chrono::{DateTime, Utc};
pub use revert::{Irreversible, RevertReport};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
pub(super) use states::Stored;
pub(super) use store::Kept;
use store::{Store, Texts};
pub(super) use tool::HistoryTool;
pub use tool::{describe, table};

use super::{Revertibility, Run, RunDetail};
use crate::place::outcome::Diff;
use crate::setup::{Limits, Settings, SettingsStore};
use crate::sync::lock;
pub use crate::toolkit::USER;
use crate::{Error, Result};

/// How long an idempotency key is remembered.
const REPLY_AGE: Duration = Duration::from_secs(24 * 60 * 60);
/// The bounds are checked at the start, and whenever this much has been written since.
const PRUNE_AFTER_BYTES: usize = 256 << 10;
const MAX_STORED_STRING_LENGTH: usize = 100_000;
const MAX_STORED_ARGUMENTS: usize = 1 << 20;

/// Which runs to list, newest first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Filter {
    pub client: Option<String>,
    /// A place's name.
    pub place: Option<String>,
    /// Leaves out reads and dry runs.
    pub writes_only: bool,
    pub failures_only: bool,
    /// What its tool, its summary or its error must have in it, in either case.
    pub text: String,
    /// Only runs older than the one with this id.
    pub before: Option<String>,
    /// Only the run with this id and newer ones.
    pub since: Option<String>,
    pub limit: Option<u32>,
}

pub struct History {
    settings: Arc<SettingsStore>,
    limits: Limits,
    /// Opened on first use, which keeps the service's start quick.
    store: OnceLock<Mutex<Store>>,
    /// Why the file is not in use. Calls are then recorded in memory, and the file is left alone.
    unusable: OnceLock<Error>,
    /// Why the latest record was not saved.
    unsaved: Mutex<Option<Error>>,
    written: AtomicUsize,
}

impl History {
    pub fn new(settings: Arc<SettingsStore>, limits: Limits) -> Self {
        Self {
            settings,
            limits,
            store: OnceLock::new(),
            unusable: OnceLock::new(),
            unsaved: Mutex::default(),
            written: AtomicUsize::new(0),
        }
    }

    pub fn problem(&self) -> Option<Error> {
        self.unusable.get().cloned().or_else(|| lock(&self.unsaved).clone())
    }

    /// For a process that reads the file while no service runs, and has no use for a substitute.
    pub fn read_alone<T>(self, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let outcome = read(&self);
        self.problem().map_or(outcome, Err)
    }

    pub fn list(&self, filter: &Filter) -> Result<Vec<Run>> {
        for run_id in filter.before.iter().chain(&filter.since) {
            self.run(run_id)?;
        }
        self.with(|store| store.list(filter))
    }

    pub fn run(&self, run_id: &str) -> Result<Run> {
        self.with(|store| store.run(run_id))?.ok_or_else(|| unknown_run(run_id))
    }

    pub fn detail(&self, run_id: &str) -> Result<RunDetail> {
        self.with(|store| store.detail(run_id))?.ok_or_else(|| unknown_run(run_id))
    }

    pub(super) fn last_calls(&self) -> Vec<(String, DateTime<Utc>)> {
        self.with(Store::last_calls).unwrap_or_default()
    }

    /// A failure is reported as a problem. It never fails the call, which may have run already.
    pub(super) fn save(&self, run: &Run, arguments: &Json, diff: Option<&Diff>) {
        let settings = self.settings.load().ok();
        let settings = settings.as_deref();
        let mut arguments = scrubbed(&shortened(arguments), settings);
        if arguments.len() > MAX_STORED_ARGUMENTS {
            arguments = json!(format!("({} bytes, too many to keep)", arguments.len())).to_string();
        }
        let texts =
            Texts { run: scrubbed(run, settings), arguments, diff: scrubbed(&diff.map(Diff::abridged), settings) };
        let bytes = texts.run.len() + texts.arguments.len() + texts.diff.len();
        let saved = self.write(bytes, |store| store.save(run, &texts));
        *lock(&self.unsaved) = saved.inspect_err(|error| tracing::error!("{error}")).err();
    }

    pub(super) fn mark_reverted(&self, run_id: &str, by: &str) {
        if let Err(error) = self.with(|store| {
            store.amend(run_id, &json!({ "revert": Revertibility::Reverted, "revertedBy": by }).to_string())
        }) {
            tracing::error!("{error}");
        }
    }

    fn mark_patch(&self, patch_id: &str, state: Revertibility) {
        let mut fields = json!({ "revert": state });
        if state == Revertibility::Available {
            fields["revertedBy"] = Json::Null;
        }
        if let Err(error) = self.with(|store| store.amend_by_patch(patch_id, &fields.to_string())) {
            tracing::error!("{error}");
        }
    }

    pub(super) fn kept(&self, client: &str, key: &str) -> Result<Option<Kept>> {
        self.with(|store| store.kept(client, &digest(key)))
    }

    /// With `None`, forgets the key.
    pub(super) fn keep(&self, client: &str, key: &str, kept: Option<&Kept>) -> Result<()> {
        let bytes = kept.and_then(|kept| kept.reply.as_ref()).map_or(0, String::len);
        self.write(bytes, |store| store.keep(client, &digest(key), kept))
    }

    pub(super) fn scrubbed(&self, value: &impl Serialize) -> String {
        scrubbed(value, self.settings.load().ok().as_deref())
    }

    fn write(&self, bytes: usize, work: impl FnOnce(&Store) -> rusqlite::Result<()>) -> Result<()> {
        self.with(|store| {
            if self.written.fetch_add(bytes, Ordering::Relaxed) > PRUNE_AFTER_BYTES {
                self.written.store(bytes, Ordering::Relaxed);
                self.prune(store)?;
            }
            work(store)
        })
    }

    fn with<T>(&self, work: impl FnOnce(&Store) -> rusqlite::Result<T>) -> Result<T> {
        let store = self.store.get_or_init(|| {
            Mutex::new(self.open().unwrap_or_else(|error| {
                tracing::error!("{error}");
                let _ = self.unusable.set(error);
                Store::in_memory().expect("SQLite can make a database in memory")
            }))
        });
        work(&lock(store)).map_err(|cause| self.failed(cause))
    }

    fn open(&self) -> Result<Store> {
        let store = Store::open(&self.file(), |cause| self.failed(cause))?;
        let interrupted = json!({
            "status": "failed",
            "errorCode": "INTERRUPTED",
            "errorMessage": "Studlink stopped before this ended. The work may have run.",
        });
        store
            .end_running(&interrupted.to_string())
            .and_then(|()| self.prune(&store))
            .map_err(|cause| self.failed(cause))?;
        Ok(store)
    }

    fn prune(&self, store: &Store) -> rusqlite::Result<()> {
        // A substitute in memory must not grow as the file may.
        let max_bytes = if self.unusable.get().is_some() { 4 << 20 } else { self.limits.history_bytes };
        store.prune(self.limits.history_age, REPLY_AGE, max_bytes)
    }

    fn file(&self) -> PathBuf {
        self.settings.home().folder().join("history.sqlite")
    }

    fn failed(&self, cause: rusqlite::Error) -> Error {
        Error::platform(
            "HISTORY_UNAVAILABLE",
            format!("The history in {} cannot be used: {cause}.", self.file().display()),
        )
        .hint("Calls still work. If the file is damaged, quit Studlink and move it away to start a new history.")
    }
}

/// JSON without any token or the secret, which an agent may have read and passed along.
fn scrubbed(value: &impl Serialize, settings: Option<&Settings>) -> String {
    let mut text = serde_json::to_string(value).unwrap_or_else(|_| "null".into());
    if let Some(settings) = settings {
        for secret in settings.clients.values().map(|client| &client.token).chain([&settings.secret]) {
            if !secret.is_empty() && text.contains(secret) {
                text = text.replace(secret, "(secret)");
            }
        }
    }
    text
}

fn unknown_run(run_id: &str) -> Error {
    Error::client("UNKNOWN_RUN", format!("The history has no run {run_id:?}."))
        .hint("history with op \"list\" shows the ids. Old runs are removed.")
}

pub(super) fn digest(text: &str) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(text))
}

fn shortened(value: &Json) -> Json {
    match value {
        Json::String(text) if text.len() > MAX_STORED_STRING_LENGTH => {
            format!("{}… ({} bytes in all)", &text[..text.floor_char_boundary(MAX_STORED_STRING_LENGTH)], text.len())
                .into()
        }
        Json::Array(items) => items.iter().map(shortened).collect(),
        Json::Object(members) => members.iter().map(|(name, member)| (name.clone(), shortened(member))).collect(),
        other => other.clone(),
    }
}
