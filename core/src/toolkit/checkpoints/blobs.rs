//! The table of blobs in the checkpoints' file. Each is stored once, however many snapshots list it.

use std::collections::HashSet;

use rusqlite::{Connection, Row, params};

use super::store::Fault;
use crate::place::snapshot::{Blob, Manifest, Snapshot};

pub fn undecodable(cause: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Blob, cause.into())
}

pub fn put(database: &Connection, snapshot: &Snapshot, manifest: &Blob) -> rusqlite::Result<()> {
    let mut find = database.prepare_cached("SELECT 1 FROM blobs WHERE hash = ?1")?;
    if find.exists([&manifest.hash])? {
        return Ok(());
    }
    for blob in snapshot.blobs().chain([manifest]) {
        if !find.exists([&blob.hash])? {
            let packed = zstd::bulk::compress(&blob.bytes, 1).map_err(undecodable)?;
            database.prepare_cached("INSERT INTO blobs VALUES (?1, ?2)")?.execute(params![blob.hash, packed])?;
        }
    }
    Ok(())
}

pub fn get(database: &Connection, hash: &str) -> Result<Blob, Fault> {
    let unpack = |row: &Row| zstd::decode_all(row.get_ref(0)?.as_blob()?).map_err(undecodable);
    let bytes = database.prepare_cached("SELECT zstd FROM blobs WHERE hash = ?1")?.query_row([hash], unpack)?;
    Ok(Blob { hash: hash.to_owned(), bytes })
}

pub fn manifest(database: &Connection, snapshot: &str) -> Result<Manifest, Fault> {
    Ok(serde_json::from_slice(&get(database, snapshot)?.bytes).map_err(undecodable)?)
}

/// Removes the blobs that nothing lists any more.
pub fn sweep(database: &Connection) -> Result<(), Fault> {
    let texts = |sql| database.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>();
    let mut unused = HashSet::<String>::from_iter(texts("SELECT hash FROM blobs")?);
    for snapshot in
        texts("SELECT snapshot FROM checkpoints UNION SELECT before FROM edits UNION SELECT after FROM edits")?
    {
        for hash in manifest(database, &snapshot)?.hashes().chain([&snapshot]) {
            unused.remove(hash);
        }
    }
    let transaction = database.unchecked_transaction()?;
    for hash in unused {
        database.prepare_cached("DELETE FROM blobs WHERE hash = ?1")?.execute([hash])?;
    }
    Ok(transaction.commit()?)
}
