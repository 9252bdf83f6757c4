//! What a patch did, or in a dry run would do.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::reflection::Catalog;
use super::{Value, count, script};
use crate::place::value::PrintValue;
pub use crate::protocol::ops::{Action, Change, Kind, Outcome, Touched};

/// An outcome for people and for the history.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub summary: String,
    pub entries: Vec<DiffEntry>,
    /// What of it a save would leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omissions: Vec<String>,
    /// The scripts that it cuts off from something that they use, each as `path:line`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<String>,
    /// The first few errors that it adds to scripts, each as `path:line: message`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// What else a person should know before allowing it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DiffEntry {
    pub action: Action,
    pub path: String,
    pub class_name: String,
    /// The path before a move or a rename, or of a clone's original.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descendants: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<DiffChange>,
    /// The change to a script's text, as a unified diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The call did not name this part, and a joint moves it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joined: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffChange {
    pub kind: Kind,
    pub name: String,
    pub before: Json,
    pub after: Json,
}

impl Diff {
    pub fn omission_warning(&self) -> Option<String> {
        omission_warning(&self.omissions)
    }

    pub fn break_warning(&self) -> Option<String> {
        const MAX_LISTED: usize = 25;
        let (listed, rest) = self.breaks.split_at(self.breaks.len().min(MAX_LISTED));
        let more = if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) };
        (!listed.is_empty())
            .then(|| format!("This breaks {}: {}{more}", count(self.breaks.len(), "script"), listed.join(", ")))
    }
}

pub fn omission_warning(omissions: &[String]) -> Option<String> {
    const MAX_LISTED: usize = 5;
    let (listed, rest) = omissions.split_at(omissions.len().min(MAX_LISTED));
    let more = if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
    (!listed.is_empty()).then(|| format!("A save would leave out {}{more}", listed.join("; ")))
}

/// The engine stored more than a rounding away from what was asked. Other types have properties
/// that override each other, or several spellings of one value.
pub fn was_limited(change: &Change) -> bool {
    let differs = |asked: &f64, stored: &f64| (asked - stored).abs() > asked.abs() * 1e-4;
    match (&change.asked, &change.after) {
        (Some(Value::Number(asked)), Value::Number(stored)) => differs(asked, stored),
        (Some(Value::Numbers(_, asked)), Value::Numbers(_, stored)) if change.key == "Size" => {
            asked.iter().zip(stored).any(|(asked, stored)| differs(asked, stored))
        }
        (Some(Value::Text(_)), _) => change.key == "Name",
        _ => false,
    }
}

/// All but a change of script text, with values as `inspect` prints them.
pub fn value_changes(touched: &Touched) -> Vec<DiffChange> {
    let describe = |change: &Change| {
        let property = Catalog::default().property(&touched.class_name, &change.key);
        let print = |value: &Value| match change.kind {
            Kind::Attribute => value.to_attribute_output(),
            _ => value.to_output(property.as_ref().map(|property| &property.declared)),
        };
        DiffChange {
            kind: change.kind,
            name: change.key.clone(),
            before: print(&change.before),
            after: print(&change.after),
        }
    };
    touched.changes.iter().filter(|change| change.kind != Kind::Source).map(describe).collect()
}

pub trait DescribeOutcome {
    fn diff(&self) -> Diff;

    /// In plain words: "Created 12 parts in Workspace.Map".
    fn summary(&self) -> String;
}

impl DescribeOutcome for Outcome {
    fn diff(&self) -> Diff {
        let entry = |touched: &Touched| DiffEntry {
            action: touched.action,
            path: touched.path.clone(),
            class_name: touched.class_name.clone(),
            from: touched.path_before.clone().filter(|before| *before != touched.path),
            descendants: touched.descendants,
            changes: value_changes(touched),
            text: touched.texts().map(|(before, after)| script::unified_diff(before, after)),
            joined: touched.step == 0,
        };
        Diff { summary: self.summary(), entries: self.changed().map(entry).collect(), ..Diff::default() }
    }

    fn summary(&self) -> String {
        let verbs = [
            (Action::Created, "created"),
            (Action::Cloned, "copied"),
            (Action::Modified, "changed"),
            (Action::Moved, "moved"),
            (Action::Deleted, "deleted"),
        ];
        let clause = |(action, verb): (Action, &str)| {
            let touched: Vec<&Touched> = self.changed().filter(|touched| touched.action == action).collect();
            let is_copy = matches!(action, Action::Cloned | Action::Moved);
            match touched[..] {
                [] => None,
                [only] if is_copy => Some(format!("{verb} {} to {}", only.path_before.as_deref()?, only.path)),
                [only] => Some(format!("{verb} {}", only.path)),
                _ => {
                    let place = common_parent(&touched)
                        .map(|parent| format!(" {} {parent}", if is_copy { "to" } else { "in" }));
                    let noun = noun(touched.iter().map(|it| it.class_name.as_str())).unwrap_or("instance");
                    Some(format!("{verb} {}{}", count(touched.len(), noun), place.unwrap_or_default()))
                }
            }
        };
        let mut summary = verbs.into_iter().filter_map(clause).collect::<Vec<_>>().join(", ");
        match summary.get_mut(..1) {
            Some(first) => first.make_ascii_uppercase(),
            None => summary.push_str("Changed nothing"),
        }
        summary
    }
}

/// The everyday word for instances of these classes, if they share one.
pub fn noun<'a>(classes: impl IntoIterator<Item = &'a str> + Clone) -> Option<&'static str> {
    let nouns = [("BasePart", "part"), ("LuaSourceContainer", "script"), ("Model", "model"), ("Folder", "folder")];
    let all_are = |kind: &str| classes.clone().into_iter().all(|class| super::reflection::is_a(class, kind));
    nouns.into_iter().find(|(kind, _)| all_are(kind)).map(|(_, noun)| noun)
}

fn common_parent<'a>(touched: &[&'a Touched]) -> Option<&'a str> {
    let first = &touched.first()?.path;
    // A dot within a quoted name ends no segment.
    let plain = &first[..first.find('"').unwrap_or(first.len())];
    let mut cuts = plain.rmatch_indices('.').map(|(at, _)| at);
    let cut = cuts.find(|at| touched.iter().all(|other| other.path.starts_with(&first[..=*at])))?;
    Some(&first[..cut])
}
