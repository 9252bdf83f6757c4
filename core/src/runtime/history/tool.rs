//! `history`: what was done, and taking one edit back.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Filter;
use super::revert::require_revertible;
use crate::place::outcome::{DescribeOutcome, Diff};
use crate::place::{Outcome, Patch, failure};
use crate::runtime::policy::Facts;
use crate::runtime::{Handle, Run, RunDetail, Runtime};
use crate::toolkit::{Answer, Call, Hints, Plan, Services, Target, Tool};
use crate::{Error, Result};

const USUAL_LIMIT: u32 = 20;
const MAX_OUTCOME_LENGTH: usize = 120;
const MAX_ARGUMENTS_LENGTH: usize = 4000;

const WITHHELD: &str = "This is another client's call, in no place that you can read now, so its arguments, diff and \
                        error message are left out";

pub struct HistoryTool(pub Handle);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[schemars(extend("defaultVariant" = "list"))]
pub enum Args {
    /// Lists calls, newest first.
    List(ListArgs),
    /// Gives one call's arguments and diff.
    Show {
        /// The call, from list.
        run_id: String,
    },
    /// Takes one edit back, unless what it touched has changed since.
    Revert {
        /// The call, from list.
        run_id: String,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListArgs {
    /// List only this client's calls.
    client: Option<String>,
    /// List only the calls on the place of this name.
    place: Option<String>,
    /// Leave out calls that only read.
    #[serde(default)]
    writes_only: bool,
    /// How many calls to list.
    #[schemars(range(min = 1, max = 100), extend("default" = USUAL_LIMIT))]
    limit: Option<u32>,
    /// The cursor from the previous page.
    cursor: Option<String>,
}

impl Tool for HistoryTool {
    const NAME: &str = "history";
    const DESCRIPTION: &str = "\
        See the earlier calls of every client, or take one edit back. Use it to learn what has been done to a place, \
        or to revert an older edit and keep the later ones.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args {
            Args::List(_) | Args::Show { .. } => Plan::READ.on(Target::None),
            Args::Revert { .. } => Plan::PATCH,
        }
    }

    fn own_place(&self, args: &Args, _: &Services) -> Result<Option<String>> {
        let Args::Revert { run_id } = args else { return Ok(None) };
        let runtime = self.0.get()?;
        let run = runtime.history.run(run_id)?;
        require_revertible(&run)?;
        let place = runtime.place_of(&run).ok_or_else(|| {
            let place = run.place.as_deref().unwrap_or("its place");
            Error::client("REVERT_EXPIRED", format!("{run_id} cannot be reverted, since {place} is not open."))
                .hint(format!("Open it and try again. {}", failure::PUT_BACK_BY_HAND))
        })?;
        Ok(Some(place.id().to_owned()))
    }

    async fn run(&self, call: &Call, args: Args) -> Result<Answer> {
        let runtime = self.0.get()?;
        match args {
            Args::List(args) => list(&runtime, call, args).await,
            Args::Show { run_id } => {
                let mut detail = runtime.run_detail(&run_id).await?;
                let is_withheld = !may_see_content(&runtime, call, &detail.run);
                if is_withheld {
                    (detail.run.error_message, detail.arguments, detail.diff) = (None, json!(null), None);
                }
                let answer = Answer::new(format!("Looked at {}", detail.run.run_id), describe(&detail), &detail);
                Ok(if is_withheld { answer.note(WITHHELD) } else { answer })
            }
            Args::Revert { run_id } => revert(&runtime, call, runtime.run_detail(&run_id).await?.run).await,
        }
    }
}

/// Arguments, diffs and error messages quote script text. Of another client's call, they are given
/// only to a caller that could read that place's scripts for itself.
fn may_see_content(runtime: &Runtime, call: &Call, run: &Run) -> bool {
    let may_read = || {
        let place = call.services.bridge.session(run.studio_id.as_ref()?)?.info();
        let facts = Facts::of_tool(&call.caller.client, runtime.catalogue.find("script_read").ok()?, Plan::READ, place);
        let conditions = runtime.policy.packs_for(&facts).ok()?.precheck(&facts).ok()??;
        Some(conditions.person.is_empty())
    };
    run.client == call.caller.client || may_read() == Some(true)
}

async fn list(runtime: &Runtime, call: &Call, args: ListArgs) -> Result<Answer> {
    let limit = args.limit.unwrap_or(USUAL_LIMIT);
    let ListArgs { client, place, writes_only, cursor, .. } = args;
    let mut runs = runtime
        .runs(&Filter { client, place, writes_only, before: cursor, limit: Some(limit + 1), ..Filter::default() })
        .await?;
    let has_more = runs.len() > limit as usize;
    runs.truncate(limit as usize);
    for run in runs.iter_mut().filter(|run| run.error_message.is_some() && !may_see_content(runtime, call, run)) {
        run.error_message = None;
    }
    let next_cursor = runs.last().filter(|_| has_more).map(|run| &run.run_id);

    let mut answer = Answer::new("Read the history", table(&runs), json!({ "runs": runs, "nextCursor": next_cursor }));
    if let Some(cursor) = next_cursor {
        answer = answer.note(format!("Older calls: cursor \"{cursor}\""));
    }
    Ok(match runtime.history.problem() {
        Some(problem) => answer.note(&problem.message),
        None => answer,
    })
}

async fn revert(runtime: &Runtime, call: &Call, run: Run) -> Result<Answer> {
    // It is tried even so, since the user may have undone that revert.
    let explain = |error: Error| match run.reverted_by.as_ref().filter(|_| error.code == "REVERT_CONFLICT") {
        Some(reverter) => error.hint(format!("It has been reverted already, by {reverter}.")),
        None => error,
    };
    let (outcome, warnings) = take_back(call, &run).await.map_err(explain)?;
    let diff = Diff { warnings, ..outcome.diff() }.abridged();
    let verb = if call.meta.dry_run { "Would revert" } else { "Reverted" };
    if !call.meta.dry_run {
        runtime.history.mark_reverted(&run.run_id, &call.run_id);
    }
    let summary = format!("{verb} \"{}\"", run.summary);
    let output = json!({ "runId": run.run_id, "dryRun": call.meta.dry_run, "diff": diff });
    Ok(Answer::new(&summary, format!("{summary} ({}).\n{}", run.run_id, diff), output))
}

/// By the plugin's journal, which brings back the very instances. Failing that, by the place before and after.
async fn take_back(call: &Call, run: &Run) -> Result<(Outcome, Vec<String>)> {
    if let Some(patch_id) = &run.patch_id {
        match call.apply(&Patch::reverting(patch_id)).await {
            Err(error) if error.code == "REVERT_EXPIRED" => {}
            outcome => return Ok((outcome?, Vec::new())),
        }
    }
    call.revert_edit(call.services.checkpoints.edit(&run.run_id)?.ok_or_else(failure::revert_expired)?).await
}

/// One line for each run.
pub fn table(runs: &[Run]) -> String {
    if runs.is_empty() {
        return "No calls were recorded.".into();
    }
    let row = |run: &Run| {
        let outcome: String = run.outcome().chars().take(MAX_OUTCOME_LENGTH).collect();
        let time = run.started_at.with_timezone(&chrono::Local).format("%m-%d %H:%M:%S");
        let (place, revert) = (run.place.as_deref().unwrap_or("-"), json!(run.revert));
        format!(
            "\n{} | {time} | {} | {place} | {} | {outcome} | {}",
            run.run_id,
            run.client,
            run.name,
            revert.as_str().unwrap_or("-")
        )
    };
    runs.iter().map(row).fold("runId | time | client | place | tool | outcome | revert".into(), |text, row| text + &row)
}

pub fn describe(RunDetail { run, arguments, diff }: &RunDetail) -> String {
    let mut arguments = arguments.to_string();
    if arguments.len() > MAX_ARGUMENTS_LENGTH {
        arguments.replace_range(arguments.floor_char_boundary(MAX_ARGUMENTS_LENGTH).., "…");
    }
    format!("{}\narguments: {arguments}\n{}", json!(run), diff.as_ref().map(Diff::to_string).unwrap_or_default())
        .trim_end()
        .to_owned()
}
