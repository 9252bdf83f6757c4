//! `checkpoint`: the place as it was, what has changed since, and going back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::place::comparison::{self, Entry};
use crate::place::outcome::DescribeOutcome;
use crate::place::snapshot::{Comparison, Extent};
use crate::place::{Path, count};
use crate::sync::off_thread;
use crate::toolkit::checkpoints::{Checkpoint, Reason};
use crate::toolkit::paging::{self, Pages, Row};
use crate::toolkit::{Answer, Call, Hints, Plan, Target, Tool, patching};
use crate::{Error, Result};

const MAX_LISTED: u32 = 1000;
/// Enough to see what a restore was about. op "diff" lists all.
const MAX_RESTORED_ROWS: usize = 20;

pub struct CheckpointTool;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    op: Op,
    /// The cursor from the previous page.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
#[schemars(extend("defaultVariant" = "list"))]
enum Op {
    /// Keeps the place as it is now.
    Create {
        /// The checkpoint's name or id. For diff, the default is the start of the latest session.
        #[schemars(length(min = 1, max = 100))]
        name: String,
    },
    /// Lists them, newest first.
    List,
    /// Gives the net difference since one, whoever made it.
    Diff {
        /// The checkpoint's name or id. For diff, the default is the start of the latest session.
        #[schemars(length(min = 1, max = 100))]
        name: Option<String>,
        /// Only what is at or under these, then or now. The default is the whole game.
        #[serde(default)]
        #[schemars(length(max = 200))]
        paths: Vec<String>,
    },
    /// Takes that difference back, as one undo step.
    Restore {
        /// The checkpoint's name or id. For diff, the default is the start of the latest session.
        #[schemars(length(min = 1, max = 100))]
        name: String,
        /// Only what is at or under these, then or now. The default is the whole game.
        #[serde(default)]
        #[schemars(length(max = 200))]
        paths: Vec<String>,
    },
}

impl Tool for CheckpointTool {
    const NAME: &str = "checkpoint";
    const DESCRIPTION: &str = "\
Keep the place as it is, see what has changed since, or go back. Use it before a risky change, and to review your \
work. One is also taken before your first write and before code. They outlast Studio, and do not cover terrain.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        let plan = match args.op {
            _ if args.cursor.is_some() => Plan::READ,
            Op::Create { .. } => Plan::WRITE.sparing_instances(),
            Op::List | Op::Diff { .. } => Plan::READ,
            Op::Restore { .. } => Plan::PATCH,
        };
        plan.on(Target::Editor)
    }

    async fn run(&self, call: &Call, args: Args) -> Result<Answer> {
        if let Some(cursor) = &args.cursor {
            return paging::resume(call, cursor, paging::USUAL_LIMIT);
        }
        match args.op {
            Op::Create { name } => create(call, name).await,
            Op::List => list(call),
            Op::Diff { name, paths } => diff(call, name.as_deref(), Path::parse_all(&paths)?).await,
            Op::Restore { name, paths } => restore(call, &name, Path::parse_all(&paths)?).await,
        }
    }
}

impl Row for Entry {
    fn text(&self) -> String {
        self.to_string()
    }
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    checkpoint: Checkpoint,
    title: String,
}

impl Row for Listed {
    fn text(&self) -> String {
        let Checkpoint { id, taken_at, client, instances, .. } = &self.checkpoint;
        let time = taken_at.with_timezone(&chrono::Local).format("%m-%d %H:%M:%S");
        format!("{id} | {time} | {} | {client} | {instances}", self.title)
    }
}

async fn create(call: &Call, name: String) -> Result<Answer> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(Error::bad_params("name", "pattern", "A checkpoint's name is some text on one line."));
    }
    if Checkpoint::is_id(&name) {
        return Err(Error::bad_params(
            "name",
            "pattern",
            "That would be taken for a checkpoint's id. Choose another name.",
        ));
    }
    let checkpoint = call.keep(call.snapshot().await?, Reason::Named(name.trim().to_owned())).await?;
    let (name, held) = (checkpoint.title(), count(checkpoint.instances, "instance"));
    let text = format!("Kept {held} as the checkpoint \"{name}\" ({}).", checkpoint.id);
    Ok(Answer::new(format!("Made the checkpoint \"{name}\""), text, checkpoint))
}

fn list(call: &Call) -> Result<Answer> {
    let checkpoints = call.services.checkpoints.list(&call.session()?.info(), MAX_LISTED)?;
    let rows =
        Vec::from_iter(checkpoints.into_iter().map(|checkpoint| Listed { title: checkpoint.title(), checkpoint }));
    let none = rows.is_empty().then(|| "This place has no checkpoint yet".to_owned());
    let pages = Pages::table("Listed the checkpoints", "id | time | name | client | instances", rows);
    Ok(pages.notes(none).answer(call, paging::USUAL_LIMIT))
}

async fn diff(call: &Call, name: Option<&str>, paths: Vec<Path>) -> Result<Answer> {
    let (checkpoints, place) = (call.services.checkpoints.clone(), call.session()?.info());
    let checkpoint = match name {
        Some(name) => checkpoints.find(&place, name)?,
        None => checkpoints.latest_session(&place)?.ok_or_else(|| {
            Error::client("UNKNOWN_CHECKPOINT", format!("No agent has changed {} lately.", place.place_name))
                .hint("Give the name of a checkpoint. op \"list\" shows them.")
        })?,
    };
    let (now, since) = (call.snapshot().await?, format!("Since \"{}\" ({})", checkpoint.title(), checkpoint.id));
    let pages = off_thread(move || {
        let extent = if paths.is_empty() { Extent::Differing } else { Extent::Whole };
        let comparison = Comparison::of(&checkpoints.content(&checkpoint)?, &now, extent)?;
        let differences = comparison.under(&paths)?;
        let summary = format!("{since}: {}", comparison::tally(&differences).as_deref().unwrap_or("no differences"));
        let pages = Pages::lines(&summary, comparison.places().entries(&differences)).rows_in("entries");
        Ok(pages.with(json!({ "checkpoint": checkpoint })).notes([summary]).notes(comparison.terrain_note()))
    });
    Ok(pages.await?.answer(call, paging::USUAL_LIMIT))
}

async fn restore(call: &Call, name: &str, paths: Vec<Path>) -> Result<Answer> {
    let checkpoint = call.services.checkpoints.find(&call.session()?.info(), name)?;
    let (title, is_whole) = (checkpoint.title(), paths.is_empty() && call.meta.entries.is_none());
    let restored = call.restore(checkpoint, paths).await?;
    let verb = if call.meta.dry_run { "Would restore" } else { "Restored" };
    let summary = format!("{verb} {}\"{title}\"", if is_whole { "" } else { "a part of " });
    let mut lines: Vec<String> = restored.warnings.iter().map(|warning| format!("{warning}.")).collect();
    lines.push(match restored.entries.len() {
        0 => format!("Nothing differs from \"{title}\"."),
        _ => format!("{summary}. {}. That takes back:", restored.outcome.summary()),
    });
    lines.extend(restored.entries.iter().take(MAX_RESTORED_ROWS).map(Entry::heading));
    let more = restored.entries.len().saturating_sub(MAX_RESTORED_ROWS);
    lines.extend((more > 0).then(|| format!("and {more} more")));
    let mut answer = Answer::new(summary, lines.join("\n"), patching::output(call, &restored.outcome));
    answer.output["warnings"] = json!(restored.warnings);
    Ok(answer.note(patching::undo_note(call, &restored.outcome)))
}
