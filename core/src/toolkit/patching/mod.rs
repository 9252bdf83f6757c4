//! Sends a patch to the plugin, and answers for the tools that make one.

mod refusal;
pub mod seen;
pub(super) mod sourcemaps;
mod through_files;

use serde::Serialize;
use serde_json::json;

use super::paging::{NO_LIMIT, Pages, Row};
use super::{Answer, Call, Pass, classes};
use crate::Result;
use crate::place::failure::some_of;
use crate::place::outcome::{DescribeOutcome, was_limited};
use crate::place::value::{PrintValue, Type};
use crate::place::{Outcome, Patch, excerpt};
use crate::protocol::ops;
use crate::sync::lock;

pub const SAMPLE_ROWS: usize = 3;
const MAX_SHORTFALLS: usize = 5;

impl Patch {
    /// Tools go through `Call::apply`.
    pub(crate) async fn send(&self, call: &Call, pass: Pass<'_>) -> Result<Outcome> {
        let expect = match pass {
            Pass::ApplyAsSeen(seen) => seen.fingerprint.clone(),
            _ => None,
        };
        let context = call.session()?.info().context;
        loop {
            let op = ops::ApplyPatch {
                label: self.label.clone(),
                caller: call.caller.key(),
                steps: self.wire_steps(&*classes::catalog(call)?)?,
                revert: self.revert.clone(),
                dry_run: matches!(pass, Pass::DryRun),
                expect: expect.clone(),
                revisions: self.revisions.clone(),
                force: call.meta.force,
                alone: context.is_unattended(),
                hold_seconds: context.hold_seconds(),
                lists: Default::default(),
            };
            match classes::request_with_lists(call, op, |op| &mut op.lists).await {
                Ok(outcome) => {
                    seen::note_written(call, self, &outcome)?;
                    return Ok(outcome);
                }
                Err(error) if refusal::is_news_to_us(call, &error).await? => {}
                Err(error) => return Err(refusal::explain(self, &*classes::catalog(call)?, error)),
            }
        }
    }
}

/// What can be taken back.
pub fn undo_note(call: &Call, outcome: &Outcome) -> String {
    let note = match (call.meta.dry_run, &outcome.id, outcome.recorded) {
        (true, ..) => "Dry run: nothing was changed",
        (_, None, _) => "Nothing needed changing, so no undo step was added",
        (_, _, true) => "One undo step",
        _ if lock(&call.patched).through_files => "It is no undo step, and history can revert it",
        (_, _, false) => {
            "Applied, but not undoable: Studio made no undo step, as happens in a playtest or during a drag"
        }
    };
    note.to_owned()
}

/// Where the engine did less than was asked, without failing.
fn shortfalls(outcome: &Outcome) -> Vec<String> {
    let mut notes = Vec::new();
    for touched in &outcome.touched {
        let path = &touched.path;
        for change in touched.changes.iter().filter(|change| was_limited(change)) {
            let stored = excerpt(&change.after.to_output(Some(&Type::Float32)).to_string());
            notes.push(format!("The engine's limits left {} of {path} as {stored}", change.key));
        }
        if let Some(uncopied) = touched.uncopied.filter(|uncopied| *uncopied > 0) {
            notes.push(format!("{path} lacks {uncopied} of the original's descendants, which are not Archivable"));
        }
    }
    if notes.len() > MAX_SHORTFALLS {
        let more = notes.split_off(MAX_SHORTFALLS).len();
        notes.push(format!("and {more} more like these"));
    }
    notes
}

fn joined_note(call: &Call, outcome: &Outcome) -> Option<String> {
    let paths: Vec<String> = outcome.joined.iter().map(|touched| touched.path.clone()).collect();
    let verb = if call.meta.dry_run { "may also move" } else { "also moved" };
    (!paths.is_empty()).then(|| format!("Joints {verb} {}", some_of(paths)))
}

/// The typed output that all patch tools share.
pub fn output(call: &Call, outcome: &Outcome) -> impl Serialize {
    json!({ "dryRun": call.meta.dry_run, "recorded": outcome.recorded, "changed": outcome.changed().count() })
}

/// A table with a row for each instance, then what can be taken back, then `notes`.
pub fn answer<R: Row>(call: &Call, outcome: &Outcome, header: &str, rows: Vec<R>, notes: Vec<String>) -> Answer {
    finish(call, outcome, Pages::table(outcome.summary(), header, rows), notes).answer(call, NO_LIMIT)
}

/// As `answer`, for a caller that did not name the instances one by one: a count, and the first few rows.
pub fn sample<R: Row>(call: &Call, outcome: &Outcome, header: &str, rows: Vec<R>, notes: Vec<String>) -> Answer {
    let pages = Pages::table(outcome.summary(), header, rows).notes([count_note(call, outcome)]);
    finish(call, outcome, pages, notes).answer(call, SAMPLE_ROWS)
}

pub fn count_note(call: &Call, outcome: &Outcome) -> String {
    format!("{}{}", if call.meta.dry_run { "If applied: " } else { "" }, outcome.summary())
}

/// Adds what every patch's answer has.
pub fn finish(call: &Call, outcome: &Outcome, pages: Pages, notes: Vec<String>) -> Pages {
    pages
        .with(output(call, outcome))
        .notes([undo_note(call, outcome)])
        .notes(notes)
        .notes(shortfalls(outcome))
        .notes(joined_note(call, outcome))
        .continued_by("tree")
}
