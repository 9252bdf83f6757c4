//! The checkpoints' SQLite file.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use chrono::Utc;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::blobs::{get, manifest, put, sweep, undecodable};
use super::{Checkpoint, ID_PREFIX, Reason, place_key};
use crate::bridge::SessionInfo;
use crate::place::excerpt;
use crate::place::snapshot::Snapshot;
use crate::setup::{Home, Limits, storage};
use crate::sync::lock;
use crate::{Error, Result};

const VERSION: u32 = 1;
const NAMED_AGE: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const PRUNE_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);

const SETUP: &str = "
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 4000000;
    PRAGMA cache_size = -512;
    BEGIN;
    CREATE TABLE IF NOT EXISTS blobs (hash TEXT NOT NULL UNIQUE, zstd BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS checkpoints (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        place TEXT NOT NULL,
        studio_id TEXT NOT NULL,
        taken INTEGER NOT NULL,
        name TEXT,
        snapshot TEXT NOT NULL,
        last_edit INTEGER NOT NULL,
        kept TEXT NOT NULL DEFAULT '[]',
        record TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS edits (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        place TEXT NOT NULL,
        studio_id TEXT NOT NULL,
        taken INTEGER NOT NULL,
        run_id TEXT NOT NULL UNIQUE,
        before TEXT NOT NULL,
        after TEXT NOT NULL
    );
    PRAGMA user_version = 1;
    COMMIT;
";
/// A place keeps its studio id when it is published or saved under a name.
const IS_HERE: &str = "(place = ?1 OR studio_id = ?2)";

/// Any of its methods may block.
pub struct Checkpoints {
    file: PathBuf,
    limits: Limits,
    /// Opened on first use, with the time of the last pruning.
    open: Mutex<Option<(Connection, Option<Instant>)>>,
}

/// One call that changed a place, with the names of its two snapshots.
pub struct Edit {
    pub place: String,
    pub before: String,
    pub after: String,
}

/// Why the store could not do its work.
pub(super) enum Fault {
    Database(rusqlite::Error),
    Other(Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Database(cause)
    }
}

impl Checkpoints {
    pub fn new(home: &Home, limits: Limits) -> Self {
        Self { file: home.folder().join("checkpoints.sqlite"), limits, open: Mutex::default() }
    }

    /// One before code is left out if the latest has the same content, and that is given instead.
    pub fn add(&self, place: &SessionInfo, snapshot: &Snapshot, reason: Reason, client: &str) -> Result<Checkpoint> {
        let manifest = snapshot.manifest();
        if reason == Reason::Code
            && let Some(latest) = self.list(place, 1)?.pop()
            && self.snapshot_of(&latest)? == manifest.hash
        {
            return Ok(latest);
        }
        let name = if let Reason::Named(name) = &reason { Some(name.clone()) } else { None };
        let (client, instances) = (client.to_owned(), snapshot.instances());
        let record = Checkpoint { id: String::new(), reason, client, taken_at: Utc::now(), instances };
        let sql = "INSERT INTO checkpoints (place, studio_id, taken, name, snapshot, record, last_edit)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, (SELECT coalesce(max(number), 0) FROM edits))";
        let number = self.write(|database| {
            put(database, snapshot, &manifest)?;
            let (taken, json) = (record.taken_at.timestamp(), serde_json::json!(record).to_string());
            database.execute(sql, params![place_key(place), place.studio_id, taken, name, manifest.hash, json])?;
            Ok(database.last_insert_rowid())
        })?;
        Ok(Checkpoint { id: format!("{ID_PREFIX}{number}"), ..record })
    }

    /// Says whether the two differ. If not, nothing is stored.
    pub fn note_edit(&self, place: &SessionInfo, run_id: &str, before: &Snapshot, after: &Snapshot) -> Result<bool> {
        let (first, second) = (before.manifest(), after.manifest());
        if first.hash == second.hash {
            return Ok(false);
        }
        self.write(|database| {
            put(database, before, &first)?;
            put(database, after, &second)?;
            let row =
                params![place_key(place), place.studio_id, Utc::now().timestamp(), run_id, first.hash, second.hash];
            Ok(database.execute("INSERT INTO edits VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)", row)? > 0)
        })
    }

    /// Newest first.
    pub fn list(&self, place: &SessionInfo, limit: u32) -> Result<Vec<Checkpoint>> {
        let sql = format!("SELECT number, record FROM checkpoints WHERE {IS_HERE} ORDER BY number DESC LIMIT ?3");
        let values = params![place_key(place), place.studio_id, limit];
        self.with(|database| Ok(database.prepare(&sql)?.query_map(values, checkpoint)?.collect::<Result<_, _>>()?))
    }

    pub fn latest_session(&self, place: &SessionInfo) -> Result<Option<Checkpoint>> {
        self.newest(place, "record ->> 'reason' = ?3", "session")
    }

    /// By its id or its name. Of several with one name, it is the latest.
    pub fn find(&self, place: &SessionInfo, name: &str) -> Result<Checkpoint> {
        let column = if Checkpoint::is_id(name) { format!("'{ID_PREFIX}' || number") } else { "name".to_owned() };
        self.newest(place, &format!("{column} = ?3"), name.trim())?.ok_or_else(|| {
            Error::client("UNKNOWN_CHECKPOINT", format!("{} has no checkpoint {:?}.", place.place_name, excerpt(name)))
                .hint("checkpoint with op \"list\" shows them. Old ones are removed.")
        })
    }

    fn newest(&self, place: &SessionInfo, condition: &str, value: &str) -> Result<Option<Checkpoint>> {
        let sql =
            format!("SELECT number, record FROM checkpoints WHERE {IS_HERE} AND {condition} ORDER BY number DESC");
        let values = params![place_key(place), place.studio_id, value];
        self.with(|database| Ok(database.query_row(&sql, values, checkpoint).optional()?))
    }

    /// The name of its snapshot.
    pub fn snapshot_of(&self, checkpoint: &Checkpoint) -> Result<String> {
        self.column("snapshot", checkpoint)
    }

    pub fn content(&self, checkpoint: &Checkpoint) -> Result<Snapshot> {
        self.load(&self.snapshot_of(checkpoint)?)
    }

    pub fn load(&self, snapshot: &str) -> Result<Snapshot> {
        self.with(|database| {
            let read = |hash: &str| get(database, hash).map_err(|fault| self.explain(fault));
            manifest(database, snapshot)?.load(read).map_err(Fault::Other)
        })
    }

    pub fn edit(&self, run_id: &str) -> Result<Option<Edit>> {
        let sql = "SELECT place, before, after FROM edits WHERE run_id = ?1";
        self.with(|database| Ok(database.query_row(sql, [run_id], edit).optional()?))
    }

    /// Oldest first.
    pub fn edits_since(&self, place: &SessionInfo, checkpoint: &Checkpoint) -> Result<Vec<Edit>> {
        let sql = format!("SELECT place, before, after FROM edits WHERE {IS_HERE} AND number > ?3 ORDER BY number");
        let last_edit: i64 = self.column("last_edit", checkpoint)?;
        let values = params![place_key(place), place.studio_id, last_edit];
        self.with(|database| Ok(database.prepare(&sql)?.query_map(values, edit)?.collect::<Result<_, _>>()?))
    }

    /// The keys of the changes since the checkpoint that the user has chosen to keep.
    pub fn kept(&self, checkpoint: &Checkpoint) -> Result<HashSet<String>> {
        serde_json::from_str(&self.column::<String>("kept", checkpoint)?).map_err(|cause| self.failed(cause))
    }

    pub fn set_kept(&self, checkpoint: &Checkpoint, keys: &HashSet<String>) -> Result<()> {
        let sql = format!("UPDATE checkpoints SET kept = ?2 WHERE '{ID_PREFIX}' || number = ?1");
        self.with(|database| {
            Ok(database.execute(&sql, [&checkpoint.id, &serde_json::json!(keys).to_string()]).map(drop)?)
        })
    }

    fn column<T: rusqlite::types::FromSql>(&self, name: &str, checkpoint: &Checkpoint) -> Result<T> {
        let sql = format!("SELECT {name} FROM checkpoints WHERE number = ?1");
        let number = checkpoint.id.trim_start_matches(ID_PREFIX);
        self.with(|database| Ok(database.query_row(&sql, [number], |row| row.get(0))?))
    }

    /// As one transaction, after which the store is within its bounds again.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T> {
        let outcome = self.with(|database| {
            let transaction = database.unchecked_transaction()?;
            let outcome = work(database)?;
            transaction.commit()?;
            Ok(outcome)
        })?;
        if let Some((database, pruned)) = &mut *lock(&self.open) {
            let is_due = pruned.is_none_or(|time| time.elapsed() > PRUNE_INTERVAL);
            *pruned = if is_due { Some(Instant::now()) } else { *pruned };
            self.prune(database, is_due).map_err(|fault| self.explain(fault))?;
        }
        Ok(outcome)
    }

    fn prune(&self, database: &Connection, by_age: bool) -> Result<(), Fault> {
        let cutoff = |age: Duration| Utc::now().timestamp() - age.as_secs() as i64;
        let (usual, named) = (cutoff(self.limits.history_age), cutoff(NAMED_AGE.max(self.limits.history_age)));
        let old_checkpoints = "DELETE FROM checkpoints WHERE taken < iif(name IS NULL, ?1, ?2)";
        let old_edits = "DELETE FROM edits WHERE taken < ?1";
        if by_age && database.execute(old_checkpoints, [usual, named])? + database.execute(old_edits, [usual])? > 0 {
            sweep(database)?;
        }
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        // The newest checkpoint stays, even if it alone is too large.
        let spare = "number < (SELECT max(number) FROM checkpoints)";
        let oldest_quarter = |table: &str, condition: &str| {
            let rows = format!("FROM {table} WHERE {condition}");
            let oldest = format!("SELECT number {rows} ORDER BY number LIMIT (SELECT count(*) / 4 + 1 {rows})");
            database.execute(&format!("DELETE FROM {table} WHERE number IN ({oldest})"), [])
        };
        while database.query_row(size, [], |row| row.get::<_, i64>(0))?.unsigned_abs() > self.limits.checkpoint_bytes {
            let has_removed = oldest_quarter("edits", "1")? > 0
                || oldest_quarter("checkpoints", &format!("name IS NULL AND {spare}"))? > 0
                || oldest_quarter("checkpoints", spare)? > 0;
            if !has_removed {
                break;
            }
            sweep(database)?;
        }
        Ok(())
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T> {
        let mut open = lock(&self.open);
        let (database, _) = match &mut *open {
            Some(open) => open,
            None => open.insert((storage::open_database(&self.file, VERSION, SETUP, |it| self.failed(it))?, None)),
        };
        work(database).map_err(|fault| self.explain(fault))
    }

    fn explain(&self, fault: Fault) -> Error {
        match fault {
            Fault::Database(cause) => self.failed(cause),
            Fault::Other(error) => error,
        }
    }

    fn failed(&self, cause: impl std::fmt::Display) -> Error {
        storage::failed("use", &self.file, cause)
            .hint("Edits still work. If the file is damaged, quit Studlink and move it away to start afresh.")
    }
}

fn checkpoint(row: &Row) -> rusqlite::Result<Checkpoint> {
    let record = serde_json::from_str(row.get_ref(1)?.as_str()?).map_err(undecodable)?;
    Ok(Checkpoint { id: format!("{ID_PREFIX}{}", row.get::<_, i64>(0)?), ..record })
}

fn edit(row: &Row) -> rusqlite::Result<Edit> {
    Ok(Edit { place: row.get(0)?, before: row.get(1)?, after: row.get(2)? })
}
