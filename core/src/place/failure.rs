//! Words for the failures that the plugin reports as a code and bare facts.

use serde_json::json;

use super::order::natural;
use super::{excerpt, suggest};
use crate::Error;
use crate::error::Category;
use crate::protocol::failure::{Candidates, Conflicts, Destination, MissingChild, Stuck, Synced, WrongClass};
use crate::protocol::ops::Unrestored;
use crate::protocol::path::{BadPath, NEW};
use crate::protocol::{Cause, Failure};

const MAX_LISTED: usize = 25;
pub(crate) const PUT_BACK_BY_HAND: &str = "Its diff in the history shows the values to put back.";
pub(crate) const ENABLE_DEBUGGER: &str =
    "Ask the user to turn on Debugger Luau API under File, Beta Features, and to restart Studio.";
pub(crate) const SHOW_VIEWPORT: &str =
    "Ask the user to bring Studio to the front with the 3D view showing, not a script tab.";

impl From<Failure> for Error {
    fn from(Failure { code, message, data }: Failure) -> Self {
        explain(Error::new(Category::Client, code, message).details(data))
    }
}

pub fn revert_expired() -> Error {
    explain(Error::client("REVERT_EXPIRED", ""))
}

/// Each conflict is a path and what has happened to it.
pub fn revert_conflict(conflicts: impl IntoIterator<Item = (String, String)>) -> Error {
    let conflicts = Vec::from_iter(conflicts.into_iter().map(|(path, what)| json!({ "path": path, "what": what })));
    explain(Error::client("REVERT_CONFLICT", "").details(json!({ "conflicts": conflicts })))
}

impl From<BadPath> for Error {
    fn from(BadPath { text, cause }: BadPath) -> Self {
        Error::client("BAD_PATH", format!("The path `{}` {cause}.", excerpt(&text)))
            .hint(r#"Paths look like Workspace.Map.Part, Workspace.Part[2] or Workspace["v1.2"]."#)
    }
}

/// Leaves alone any error that it has no words for, or that has its hint already.
pub fn explain(mut error: Error) -> Error {
    let Some(cause) = error.cause().filter(|_| error.hint.is_none()) else {
        return error;
    };
    if let Some(remedy) = remedy(&cause) {
        return error.hint(remedy);
    }
    let subject = excerpt(&error.message);
    let (message, hint) = match cause {
        Cause::NotFound(missing) => {
            error.details = json!({ "parent": missing.parent });
            let hint;
            (error.message, hint) = not_found(&subject, missing);
            return error.hint(hint);
        }
        Cause::AmbiguousPath(Candidates { candidates, count }) => {
            let named = candidates.iter().map(|it| format!("{} ({}, {})", it.path, it.class_name, it.handle));
            (
                format!("{subject} fits {count} instances: {}.", some_of(named.collect())),
                "Use one of those paths or handles.",
            )
        }
        Cause::StaleHandle if subject.starts_with(NEW) => (
            format!("No instance in this call has the id in {subject}."),
            "Give one an `id`. A parent must come before what goes into it.",
        ),
        Cause::StaleHandle => (
            format!(
                "{subject} is no instance of this place: it was deleted, or the handle is from another place or from \
                 before the plugin reloaded."
            ),
            "Look it up again with find or tree.",
        ),
        Cause::NotAScript(WrongClass { class_name }) => (
            format!("{subject} is a {class_name}, not a script."),
            "find with className LuaSourceContainer lists the scripts.",
        ),
        Cause::StaleScript => (
            format!("The text of {subject} has changed since you read it. Nothing was changed."),
            "Read it again with script_read, then redo the edit.",
        ),
        Cause::StalePlan => (format!("{subject} Nothing was changed."), "Make the call again."),
        Cause::Protected => (
            format!("{subject} is a fixed part of every place, and cannot be deleted, moved or copied."),
            "Name its children instead.",
        ),
        Cause::BadMove(Destination { to }) => (
            format!("Moving {subject} into {to} would put it inside itself."),
            "Choose a parent outside it, counting the earlier items of this call.",
        ),
        Cause::NotCopyable => {
            (format!("{subject} cannot be copied, because it is not Archivable."), "Set Archivable to true first.")
        }
        Cause::NotPositioned => (
            format!("{subject} has no parts, so it is nowhere in the 3D world."),
            "Only parts, and what holds them, have a position.",
        ),
        Cause::SyncedFromFile(synced) => (
            format!(
                "Studio's Script Sync makes {subject} from {} in its synced folder, and would undo the change.",
                file_of(&synced)
            ),
            "Edit the file instead, or pass force. Nothing was changed.",
        ),
        Cause::ReportTooLarge => (
            "The record of this edit, with each value before and after it, would be over 63 MB.".to_owned(),
            "Nothing was changed. Split it into smaller calls.",
        ),
        Cause::Aborted => {
            error.category = Category::Runtime;
            (subject, "An edit that is stopped in this way is rolled back. Split it into smaller calls.")
        }
        Cause::TooBroad => (subject, "Give a `path` further down."),
        Cause::RollbackFailed(Stuck { stuck, undoable }) => {
            error.category = Category::Runtime;
            (
                format!("The edit failed ({subject}), and these could not be put back: {}.", some_of(stuck)),
                if undoable { "One undo takes back what is left of it." } else { "Inspect them and set them right." },
            )
        }
        Cause::RevertConflict(Conflicts { conflicts }) => (
            format!(
                "That edit cannot be reverted, because what it touched has changed since: {}.",
                some_of(conflicts.iter().map(|it| format!("{} {}", it.path, it.what)).collect())
            ),
            "Revert the later changes first, or make the change by hand.",
        ),
        Cause::RevertExpired => {
            ("That edit can no longer be reverted: it has been dropped for newer ones.".to_owned(), PUT_BACK_BY_HAND)
        }
        _ => return error,
    };
    error.message = message;
    error.hint(hint)
}

/// For the failures whose message the plugin or the engine has worded.
fn remedy(cause: &Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::NoCharacter | Cause::NoHumanoid => "It may be respawning. Try again, or use act with respawn.",
        Cause::NoTool => "Name a Tool in the player's Backpack or in StarterPack, and equip it before activating it.",
        Cause::PathFailed => "Try a nearer goal, or direct: true.",
        Cause::ClientFailed => "Check with playtest state that the player is still in the test.",
        Cause::AddPlayersFailed => "Players can be added only to a test started with op multiplayer, up to 8.",
        Cause::NoDebugger => ENABLE_DEBUGGER,
        Cause::ProfilerUnavailable | Cause::NoProfileData => {
            "Profile a running playtest, and close Studio's own Script Profiler first."
        }
        Cause::CaptureTimeout | Cause::CaptureRefused => SHOW_VIEWPORT,
        Cause::CaptureUnreadable => {
            "Ask the user to turn on Allow Mesh / Image APIs under Experience Settings, Security. A client in a \
             process of its own may not be readable at all: try op play."
        }
        Cause::DeviceUnavailable => {
            "Studio refused. It may need updating, or File > Beta Features > New Device Simulator. Not every build \
             takes the Sensor orientation."
        }
        _ => return None,
    })
}

/// Studio tells plugins which instances it syncs, but not where to.
fn file_of(Synced { name, class_name }: &Synced) -> String {
    match class_name.as_str() {
        "ModuleScript" => format!("{name}.luau"),
        "Folder" => format!("{name}/"),
        _ => format!("{name}.*.luau"),
    }
}

/// The first few, and how many more there are.
pub fn some_of(mut items: Vec<String>) -> String {
    if items.len() > MAX_LISTED {
        let more = items.len() - MAX_LISTED;
        items.truncate(MAX_LISTED);
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}

/// `None` if Studio restored everything.
pub fn list_unrestored(Unrestored { names, count }: &Unrestored) -> Option<String> {
    match count.saturating_sub(names.len()) {
        _ if *count == 0 => None,
        0 => Some(names.join(", ")),
        more => Some(format!("{}, and {more} more", names.join(", "))),
    }
}

fn not_found(path: &str, MissingChild { parent, name, namesakes, mut children }: MissingChild) -> (String, String) {
    children.sort_by(|a, b| natural(&a.0, &b.0));
    let message = match namesakes {
        0 => format!(
            "{path} was not found: {parent} has no child named \"{}\"{}",
            excerpt(&name),
            suggest::did_you_mean(&name, children.iter().map(|(name, _)| name.as_str()))
        ),
        _ => format!("{path} was not found: {parent} has {namesakes} named \"{name}\", counted from 1."),
    };
    let names: Vec<String> = children
        .iter()
        .map(|(name, count)| match count {
            1 => excerpt(name),
            _ => format!("{} (x{count})", excerpt(name)),
        })
        .collect();
    let hint = match names.is_empty() {
        true => format!("{parent} has no children."),
        false => format!("Its children: {}.", some_of(names)),
    };
    (message, hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(code: &str, data: serde_json::Value) -> String {
        Error::from(Failure { code: code.into(), message: "Workspace.Dor".into(), data }).to_string()
    }

    #[test]
    fn a_missing_child_is_explained_by_its_siblings() {
        let facts =
            json!({ "parent": "Workspace", "name": "Dor", "namesakes": 0, "children": [["Wall", 2], ["Door", 1]] });
        assert_eq!(
            reported("NOT_FOUND", facts),
            "[NOT_FOUND] Workspace.Dor was not found: Workspace has no child named \"Dor\"; did you mean Door?\n\
             Its children: Door, Wall (x2)."
        );
    }

    #[test]
    fn a_failure_without_known_words_is_passed_on() {
        assert_eq!(reported("FROM_A_NEWER_PLUGIN", json!(null)), "[FROM_A_NEWER_PLUGIN] Workspace.Dor");
        assert_eq!(reported("NOT_FOUND", json!({ "parent": 1 })), "[NOT_FOUND] Workspace.Dor");
    }

    #[test]
    fn a_long_list_says_how_much_it_leaves_out() {
        assert!(some_of((1..=30).map(|n| n.to_string()).collect()).ends_with("24, 25, and 5 more"));
        assert_eq!(list_unrestored(&Unrestored { names: vec!["A".into()], count: 3 }).unwrap(), "A, and 2 more");
        assert_eq!(list_unrestored(&Unrestored { names: Vec::new(), count: 0 }), None);
    }
}
