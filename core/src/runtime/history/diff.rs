//! A patch's diff as the history keeps and prints it.

use std::fmt;

use crate::place::outcome::{Diff, DiffEntry};
use crate::place::word;

const MAX_KEPT_BYTES: usize = 1 << 20;
const MAX_OMISSIONS: usize = 100;
const MAX_BREAKS: usize = 5000;

impl Diff {
    /// The entries that fit in a record. The summary says if some do not.
    pub(in crate::runtime) fn abridged(&self) -> Self {
        let mut bytes = 0;
        let fits = |entry: &&DiffEntry| {
            bytes += serde_json::to_vec(entry).map_or(0, |json| json.len());
            bytes <= MAX_KEPT_BYTES
        };
        let entries: Vec<DiffEntry> = self.entries.iter().take_while(fits).cloned().collect();
        let summary = match self.entries.len() - entries.len() {
            0 => self.summary.clone(),
            omitted => format!("{} (details of {omitted} were too large to keep)", self.summary),
        };
        let omissions = self.omissions.iter().take(MAX_OMISSIONS).cloned().collect();
        let breaks = self.breaks.iter().take(MAX_BREAKS).cloned().collect();
        Self { summary, entries, omissions, breaks, errors: self.errors.clone(), warnings: self.warnings.clone() }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().flat_map(|entry| [&entry.path].into_iter().chain(&entry.from)).map(String::as_str)
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.summary)?;
        for warning in self.break_warning().into_iter().chain(self.omission_warning()).chain(self.warnings.clone()) {
            write!(out, "\n{warning}.")?;
        }
        for error in &self.errors {
            write!(out, "\nAdds an error at {error}")?;
        }
        for entry in &self.entries {
            write!(out, "\n{} {} ({})", word(entry.action), entry.path, entry.class_name)?;
            if let Some(from) = &entry.from {
                write!(out, " from {from}")?;
            }
            if let Some(count @ 1..) = entry.descendants {
                write!(out, " with {count} inside")?;
            }
            for change in &entry.changes {
                write!(out, "\n  {} {}: {} -> {}", word(change.kind), change.name, change.before, change.after)?;
            }
            if let Some(text) = &entry.text {
                write!(out, "\n{}", text.trim_end())?;
            }
        }
        Ok(())
    }
}
