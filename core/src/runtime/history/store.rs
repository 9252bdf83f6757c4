//! The history's SQLite file.

use std::path::Path;
use std::time::Duration;

use chrono::{DateTime, Utc};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, named_params, params};
use serde::de::DeserializeOwned;

use super::Filter;
use crate::runtime::{Run, RunDetail, RunStatus};
use crate::setup::storage;
use crate::toolkit::Effect;

pub(super) const VERSION: u32 = 1;

/// With a write-ahead log, `synchronous = NORMAL` loses nothing when the process is killed, and
/// spares each call a flush to disk.
const SETUP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 4000000;
    PRAGMA cache_size = -512;
    BEGIN;
    CREATE TABLE IF NOT EXISTS runs (
        sequence INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        client TEXT NOT NULL,
        place TEXT,
        started INTEGER NOT NULL,
        running INTEGER NOT NULL,
        writes INTEGER NOT NULL,
        run TEXT NOT NULL,
        arguments TEXT NOT NULL,
        diff TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS runs_by_client ON runs (client, sequence);
    CREATE INDEX IF NOT EXISTS runs_running ON runs (running) WHERE running;
    CREATE TABLE IF NOT EXISTS replies (
        client TEXT NOT NULL,
        key TEXT NOT NULL,
        started INTEGER NOT NULL,
        fingerprint TEXT NOT NULL,
        reply TEXT,
        PRIMARY KEY (client, key)
    );
    PRAGMA user_version = 1;
    COMMIT;
";

type Result<T> = rusqlite::Result<T>;

pub(super) struct Store(Connection);

/// A run's columns of JSON.
pub(super) struct Texts {
    pub run: String,
    pub arguments: String,
    pub diff: String,
}

/// What is kept under an idempotency key. It has no reply if the call never ended.
pub struct Kept {
    pub fingerprint: String,
    pub reply: Option<String>,
}

impl Store {
    pub fn open(path: &Path, failed: impl Fn(rusqlite::Error) -> crate::Error) -> crate::Result<Self> {
        storage::open_database(path, VERSION, SETUP, failed).map(Self)
    }

    pub fn in_memory() -> Result<Self> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(SETUP)?;
        Ok(Self(connection))
    }

    pub fn save(&self, run: &Run, texts: &Texts) -> Result<()> {
        let sql = "INSERT INTO runs (id, client, place, started, running, writes, run, arguments, diff) VALUES (?1, \
                   ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                   ON CONFLICT (id) DO UPDATE SET running = ?5, run = ?7, diff = ?9";
        let (started, running) = (run.started_at.timestamp_millis(), run.status == RunStatus::Running);
        let writes = run.effect == Some(Effect::Write) && !run.dry_run;
        let values = params![
            run.run_id,
            run.client,
            run.place,
            started,
            running,
            writes,
            texts.run,
            texts.arguments,
            texts.diff
        ];
        self.0.prepare_cached(sql)?.execute(values).map(drop)
    }

    /// Merges the JSON object `fields` into a run.
    pub fn amend(&self, run_id: &str, fields: &str) -> Result<()> {
        self.0.execute("UPDATE runs SET run = json_patch(run, ?2) WHERE id = ?1", [run_id, fields]).map(drop)
    }

    /// As `amend`, for the run that applied a patch.
    pub fn amend_by_patch(&self, patch_id: &str, fields: &str) -> Result<()> {
        let sql = "UPDATE runs SET run = json_patch(run, ?2) WHERE sequence = (SELECT sequence FROM runs WHERE writes \
                   AND run ->> 'patchId' = ?1 ORDER BY sequence DESC LIMIT 1)";
        self.0.execute(sql, [patch_id, fields]).map(drop)
    }

    /// Merges `fields` into every run that was left running, and ends it.
    pub fn end_running(&self, fields: &str) -> Result<()> {
        self.0.execute("UPDATE runs SET running = 0, run = json_patch(run, ?1) WHERE running", [fields]).map(drop)
    }

    pub fn list(&self, filter: &Filter) -> Result<Vec<Run>> {
        let sql = "SELECT run FROM runs
                   WHERE sequence < iif(:before IS NULL, 1 << 62, (SELECT sequence FROM runs WHERE id = :before))
                     AND sequence >= iif(:since IS NULL, 0, (SELECT sequence FROM runs WHERE id = :since))
                     AND (:client IS NULL OR client = :client)
                     AND (:place IS NULL OR place = :place)
                     AND (writes OR NOT :writes_only)
                     AND (NOT :failures_only OR run ->> 'status' = 'failed')
                     AND (:text = '' OR instr(lower(concat_ws(' ', run ->> 'name', run ->> 'diffSummary', run ->> 'errorMessage')), lower(:text)))
                   ORDER BY sequence DESC LIMIT :limit";
        let values = named_params! {
            ":before": filter.before,
            ":since": filter.since,
            ":client": filter.client,
            ":place": filter.place,
            ":writes_only": filter.writes_only,
            ":failures_only": filter.failures_only,
            ":text": filter.text.trim(),
            ":limit": filter.limit.map_or(-1, i64::from),
        };
        self.0.prepare_cached(sql)?.query_map(values, |row| json(row, 0))?.collect()
    }

    pub fn run(&self, run_id: &str) -> Result<Option<Run>> {
        self.0.query_row("SELECT run FROM runs WHERE id = ?1", [run_id], |row| json(row, 0)).optional()
    }

    pub fn detail(&self, run_id: &str) -> Result<Option<RunDetail>> {
        let detail = |row: &Row| Ok(RunDetail { run: json(row, 0)?, arguments: json(row, 1)?, diff: json(row, 2)? });
        self.0.query_row("SELECT run, arguments, diff FROM runs WHERE id = ?1", [run_id], detail).optional()
    }

    pub fn last_calls(&self) -> Result<Vec<(String, DateTime<Utc>)>> {
        let sql = "SELECT client, started FROM runs WHERE sequence IN (SELECT max(sequence) FROM runs GROUP BY client)";
        let call = |row: &Row| Ok((row.get(0)?, DateTime::from_timestamp_millis(row.get(1)?).unwrap_or_default()));
        self.0.prepare(sql)?.query_map([], call)?.collect()
    }

    pub fn kept(&self, client: &str, key: &str) -> Result<Option<Kept>> {
        let kept = |row: &Row| Ok(Kept { fingerprint: row.get(0)?, reply: row.get(1)? });
        self.0
            .query_row("SELECT fingerprint, reply FROM replies WHERE client = ?1 AND key = ?2", [client, key], kept)
            .optional()
    }

    pub fn keep(&self, client: &str, key: &str, kept: Option<&Kept>) -> Result<()> {
        match kept {
            Some(kept) => {
                let values = params![client, key, Utc::now().timestamp_millis(), kept.fingerprint, kept.reply];
                self.0.execute("REPLACE INTO replies VALUES (?1, ?2, ?3, ?4, ?5)", values)
            }
            None => self.0.execute("DELETE FROM replies WHERE client = ?1 AND key = ?2", [client, key]),
        }
        .map(drop)
    }

    /// Removes what is too old, then the oldest of the rest until it fits, and gives the room back.
    pub fn prune(&self, run_age: Duration, reply_age: Duration, max_bytes: u64) -> Result<()> {
        let cutoff = |age: Duration| Utc::now().timestamp_millis().saturating_sub_unsigned(age.as_millis() as u64);
        let too_old = "DELETE FROM runs WHERE sequence < coalesce((SELECT sequence FROM runs WHERE started >= ?1 \
                       ORDER BY sequence LIMIT 1), 1 << 62)";
        self.0.execute(too_old, [cutoff(run_age)])?;
        self.0.execute("DELETE FROM replies WHERE started < ?1", [cutoff(reply_age)])?;

        let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, \
                    pragma_page_size";
        let oldest_tenth = |table| {
            self.0.execute(
                &format!(
                    "DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} ORDER BY rowid LIMIT (SELECT \
                     count(*) / 10 + 1 FROM {table}))"
                ),
                [],
            )
        };
        while self.0.query_row(used, [], |row| row.get::<_, i64>(0))?.unsigned_abs() > max_bytes {
            if oldest_tenth("runs")? + oldest_tenth("replies")? == 0 {
                break;
            }
        }

        // This rewrites the file, so it waits until a good part of it is free.
        let is_due = "SELECT freelist_count * 4 > page_count AND freelist_count * page_size > 1 << 20 FROM \
                      pragma_page_count, pragma_freelist_count, pragma_page_size";
        if self.0.query_row(is_due, [], |row| row.get(0))?
            && let Err(cause) = self.0.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
        {
            // It needs room for a copy, and the history works without it.
            tracing::warn!("the history could not be made smaller: {cause}");
        }
        Ok(())
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into()))
}
