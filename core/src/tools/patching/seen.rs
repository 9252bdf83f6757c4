//! Which revision of each script a caller last saw, so that it never writes over text it has not.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use crate::Result;
use crate::place::outcome::Action;
use crate::place::{Outcome, script};
use crate::sync::lock;
use crate::tools::Call;

/// By handle.
type Revisions = BTreeMap<String, String>;

#[derive(Default)]
struct Seen(Mutex<HashMap<String, Revisions>>);

fn with<T>(call: &Call, work: impl FnOnce(&mut Revisions) -> T) -> Result<T> {
    let seen = call.session()?.state::<Seen>();
    Ok(work(lock(&seen.0).entry(call.caller.key()).or_default()))
}

pub fn all(call: &Call) -> Result<Revisions> {
    with(call, |seen| seen.clone())
}

pub fn of(call: &Call, handle: &str) -> Result<Option<String>> {
    with(call, |seen| seen.get(handle).cloned())
}

pub fn note_read(call: &Call, handle: &str, revision: &str) -> Result<()> {
    with(call, |seen| drop(seen.insert(handle.to_owned(), revision.to_owned())))
}

/// A few lines of a script give line numbers to edit by, but do not make up for an older, whole read.
pub fn note_glimpsed(call: &Call, handle: &str, revision: &str) -> Result<()> {
    with(call, |seen| {
        seen.entry(handle.to_owned()).or_insert_with(|| revision.to_owned());
    })
}

/// A caller knows the result of its own edit, unless it had missed someone else's before it.
pub fn note_written(call: &Call, outcome: &Outcome) -> Result<()> {
    if outcome.id.is_none() {
        return Ok(());
    }
    for touched in &outcome.touched {
        let (Some(handle), Some((before, after))) = (&touched.handle, touched.texts()) else {
            continue;
        };
        if touched.action == Action::Created || of(call, handle)?.is_none_or(|seen| seen == script::revision(before)) {
            note_read(call, handle, &script::revision(after))?;
        }
    }
    Ok(())
}
