//! One thing that differs between two places, or many that differ alike.

use std::fmt;

use serde::{Deserialize, Serialize};
use studlink_dom::Id;

use crate::place::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Added,
    Removed,
    Moved,
    Renamed,
    Changed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub deed: Deed,
    /// Of its first instance: in the new place if that was added or changed, and else in the old.
    pub path: String,
    pub name: String,
    pub class_name: String,
    pub count: usize,
    /// What holds all of its instances.
    pub around: String,
    /// How many more were added or removed inside them.
    pub inside: usize,
    /// The new parent or name.
    pub to: Option<String>,
    /// What has changed. Of what is added or removed, its size and colour or its script text.
    pub values: Vec<Told>,
    /// Stays the same for as long as its instances differ in just this way.
    pub key: String,
    /// In the tree that `path` is of.
    #[serde(skip)]
    pub members: Vec<Id>,
}

/// One value, for a person to read.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Told {
    pub name: String,
    /// Empty where `after` says it all.
    pub before: String,
    pub after: String,
    /// The two are colours, from 0 to 255.
    pub is_colour: bool,
    /// Of a script's text.
    pub diff: Option<String>,
}

impl Deed {
    /// Whether an entry's path and members are in the new place.
    pub fn is_told_in_new(self) -> bool {
        matches!(self, Self::Added | Self::Changed)
    }
}

impl Entry {
    /// Its first line.
    pub fn heading(&self) -> String {
        let Self { path, class_name, around, .. } = self;
        let subject = match self.count - 1 {
            0 => format!("{path} ({class_name})"),
            more => format!("{path} and {} in {around}", count(more, &format!("more {class_name}"))),
        };
        let inside = if self.inside > 0 { format!(", with {} inside", self.inside) } else { String::new() };
        let to = self.to.as_ref().map(|to| format!(" to {to}")).unwrap_or_default();
        format!("{} {subject}{inside}{to}", crate::place::word(self.deed))
    }
}

/// Lines after the first are indented.
impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.heading())?;
        for Told { name, before, after, diff, .. } in self.values.iter().filter(|_| self.deed == Deed::Changed) {
            match diff {
                Some(diff) => diff.lines().try_for_each(|line| write!(out, "\n  {line}"))?,
                None if before.is_empty() => write!(out, "\n  {name}: {after}")?,
                None => write!(out, "\n  {name}: {before} -> {after}")?,
            }
        }
        Ok(())
    }
}
