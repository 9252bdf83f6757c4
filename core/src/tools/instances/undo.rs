//! `undo`: steps through the undo history that the user and all clients share.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::place::count;
use crate::tools::{Answer, Call, Hints, Plan, Tool};
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Undo;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Default status.
    #[serde(default)]
    action: Action,
    /// How many, 1 to 25; default 1.
    #[schemars(range(min = 1, max = 25))]
    steps: Option<usize>,
    /// Also take steps of the user's or another client's.
    #[serde(default)]
    force: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Undo,
    Redo,
    #[default]
    Status,
}

#[derive(Serialize, Deserialize)]
struct Step {
    label: String,
    /// "you", "user" or "another client".
    owner: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Travelled {
    applied: Vec<Step>,
    kept_text: Vec<String>,
    problem: Option<String>,
    next_undo: Option<Step>,
    next_redo: Option<Step>,
}

impl Tool for Undo {
    const NAME: &str = "undo";
    const DESCRIPTION: &str =
        "Undo or redo your calls, script text included; one call is one step. Stops at a step that is not yours.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        if args.action == Action::Status { Plan::READ } else { Plan::WRITE }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        if args.action == Action::Status && (args.steps.is_some_and(|steps| steps > 1) || args.force) {
            return Err(Error::missing("action", "Taking steps").hint("Give \"undo\" or \"redo\"."));
        }
        let undoing = args.action == Action::Undo;
        let requested = if args.action == Action::Status { 0 } else { args.steps.unwrap_or(1) };
        let params =
            json!({ "undoing": undoing, "steps": requested, "caller": call.caller.key(), "force": args.force });
        let travelled: Travelled = call.request("undo", params, TIMEOUT).await?;

        let mut output = json!({ "canUndo": travelled.next_undo.is_some(), "canRedo": travelled.next_redo.is_some() });
        for (name, step) in [("nextUndo", &travelled.next_undo), ("nextRedo", &travelled.next_redo)] {
            if let Some(step) = step {
                output[name] = json!(step);
            }
        }
        if args.action == Action::Status {
            return Ok(
                Answer::json("Checked the undo history", output).note("Nothing was undone; that takes action \"undo\"")
            );
        }

        let (verb, done, next) = match undoing {
            true => ("undo", "Undid", &travelled.next_undo),
            false => ("redo", "Redid", &travelled.next_redo),
        };
        let applied = travelled.applied.len();
        let shortfall = match (&travelled.problem, next) {
            _ if applied == requested => None,
            (Some(problem), _) if applied == 0 => {
                return Err(Error::runtime("UNDO_FAILED", format!("Studio would not {verb}: {problem}"))
                    .hint("Stop any playtest or drag, then try again."));
            }
            (Some(problem), _) => Some(format!("Studio would not go on: {problem}")),
            (None, None) => Some(format!("There is nothing more to {verb}")),
            (None, Some(Step { label, owner })) => {
                let whose = if owner == "user" { "the user's" } else { "another client's" };
                Some(format!("Stopped at \"{label}\", which is {whose}. Pass force to {verb} it too, if they agree"))
            }
        };
        output["action"] = json!(args.action);
        output["requested"] = requested.into();
        output["applied"] = applied.into();
        output["steps"] = travelled.applied.iter().map(|step| step.label.as_str()).collect();
        let mut notes = Vec::from_iter(shortfall);
        if !travelled.kept_text.is_empty() {
            notes.push(format!(
                "The text of {} was left as it is, because it has been edited since",
                travelled.kept_text.join(", ")
            ));
            output["keptText"] = json!(travelled.kept_text);
        }
        Ok(notes.into_iter().fold(Answer::json(format!("{done} {}", count(applied, "step")), output), Answer::note))
    }
}
