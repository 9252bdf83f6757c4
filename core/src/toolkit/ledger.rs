//! What the guards must remember through a restart: which script text each client has seen, which
//! text agents have written, and who has run code where. It holds names and hashes, never the text.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use rusqlite::Connection;

use crate::setup::{Home, storage};
use crate::sync::lock;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// Each table keeps its newest rows, by a trigger.
const SETUP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 4000000;
    PRAGMA cache_size = -512;
    BEGIN;
    CREATE TABLE IF NOT EXISTS seen (
        client TEXT NOT NULL,
        handle TEXT NOT NULL,
        caller TEXT NOT NULL,
        place TEXT NOT NULL,
        path TEXT NOT NULL,
        revision TEXT NOT NULL,
        lines TEXT NOT NULL,
        PRIMARY KEY (client, handle, caller)
    );
    CREATE INDEX IF NOT EXISTS seen_by_path ON seen (client, path);
    CREATE TRIGGER IF NOT EXISTS seen_limit AFTER INSERT ON seen BEGIN
        DELETE FROM seen WHERE rowid <= new.rowid - 100000;
    END;

    CREATE TABLE IF NOT EXISTS script_writes (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        run_id TEXT NOT NULL,
        studio_id TEXT NOT NULL,
        place TEXT NOT NULL,
        file_stem TEXT,
        deed TEXT NOT NULL,
        revision TEXT
    );
    CREATE TABLE IF NOT EXISTS approved_writes (
        serial INTEGER NOT NULL,
        place TEXT NOT NULL,
        PRIMARY KEY (serial, place)
    );
    CREATE TRIGGER IF NOT EXISTS script_writes_limit AFTER INSERT ON script_writes BEGIN
        DELETE FROM script_writes WHERE serial <= new.serial - 100000;
        DELETE FROM approved_writes WHERE serial <= new.serial - 100000;
    END;

    CREATE TABLE IF NOT EXISTS code_runs (
        studio_id TEXT NOT NULL,
        client TEXT NOT NULL,
        tool TEXT NOT NULL,
        approved INTEGER NOT NULL,
        PRIMARY KEY (studio_id, client, tool, approved)
    );
    CREATE TRIGGER IF NOT EXISTS code_runs_limit AFTER INSERT ON code_runs BEGIN
        DELETE FROM code_runs WHERE rowid <= new.rowid - 100000;
    END;
    PRAGMA user_version = 1;
    COMMIT;
";

pub struct Ledger {
    file: PathBuf,
    /// Opened on first use, which keeps the service's start quick.
    connection: Mutex<Option<Connection>>,
    problem: OnceLock<Error>,
}

impl Ledger {
    pub fn new(home: &Home) -> Self {
        Self { file: home.folder().join("ledger.sqlite"), connection: Mutex::default(), problem: OnceLock::new() }
    }

    /// Why the file is not in use. It is then left alone, and the ledger starts empty in memory.
    pub fn problem(&self) -> Option<Error> {
        self.problem.get().cloned()
    }

    /// Runs `work` as one transaction. If the file fails, it is run again in memory.
    pub(crate) fn with<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let transact = |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let outcome = work(&transaction)?;
            transaction.commit().map(|()| outcome)
        };
        let mut connection = lock(&self.connection);
        let attempt = connection.take().map_or_else(|| self.open(), Ok);
        let attempt = attempt.and_then(|open| transact(connection.insert(open)).map_err(|cause| self.failed(cause)));
        attempt.or_else(|problem| {
            tracing::error!("{problem}");
            let _ = self.problem.set(problem);
            let in_memory = Connection::open_in_memory().map_err(Error::internal)?;
            in_memory
                .execute_batch(SETUP)
                .and_then(|()| transact(connection.insert(in_memory)))
                .map_err(Error::internal)
        })
    }

    fn open(&self) -> Result<Connection> {
        storage::open_database(&self.file, VERSION, SETUP, |cause| self.failed(cause))
    }

    fn failed(&self, cause: rusqlite::Error) -> Error {
        storage::failed("use", &self.file, cause).hint(
            "Agents must read scripts again before they overwrite them, and more playtests need your approval. If the \
             file is damaged, quit Studlink and move it away.",
        )
    }
}
