//! The five things to do with workflows, under gox's ids. The `workflow` tool is made of these.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Definition, Job, Level, LogLine, Snapshot};
use crate::runtime::{RunStatus, Runtime};
use crate::tools::{Answer, Call, Hints, LONGEST_TEXT, Listing, Meta, Plan, Target, Tool};
use crate::{Error, Result};

const USUAL_LIMIT: usize = 20;
const LOOK: Plan = Plan::READ.on(Target::None);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Canceled {
    #[serde(flatten)]
    pub snapshot: Snapshot,
    /// False if the run had ended already.
    pub acknowledged: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub runs: Vec<Snapshot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Logs {
    pub run_id: String,
    pub logs: Vec<LogLine>,
}

pub struct RunAction;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunArgs {
    definition: Definition,
    actor: Option<String>,
    correlation_id: Option<String>,
    studio_id: Option<String>,
    #[serde(default)]
    approved: bool,
    #[serde(default)]
    atomic: bool,
    #[serde(default)]
    wait: bool,
}

impl Tool for RunAction {
    const NAME: &str = "workflow.run";
    const DESCRIPTION: &str = "Start a workflow.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const LISTING: Listing = Listing::GoxWorkflow {
        binds: &["workflow.run"],
    };
    const TAKES_STUDIO_ID: bool = false;
    const TAKES_DRY_RUN: bool = true;
    type Args = RunArgs;

    /// Each step is a call of its own, with its own plan.
    fn plan(_: &RunArgs) -> Plan {
        Plan::NONE
    }

    async fn run(call: &Call, args: RunArgs) -> Result<Answer> {
        let meta = Meta {
            approved: args.approved || call.meta.approved,
            actor: args.actor.or(call.meta.actor.clone()),
            correlation_id: args.correlation_id.or(call.meta.correlation_id.clone()),
            ..call.meta.clone()
        };
        let job = Job {
            definition: args.definition,
            caller: call.caller.clone(),
            meta,
            studio_id: args.studio_id,
            atomic: args.atomic,
        };
        let run = Runtime::of(&call.services)?.start_workflow(job).await?;

        let (mut state, mut doing) = (run.state.subscribe(), run.doing.subscribe());
        while args.wait && run.is_live() {
            tokio::select! {
                _ = state.changed() => {}
                _ = doing.changed() => call.progress(doing.borrow_and_update().clone()),
            }
        }
        Ok(report(
            if args.wait { "Ran" } else { "Started" },
            run.snapshot(),
        ))
    }
}

pub struct StatusAction;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunId {
    run_id: String,
}

impl Tool for StatusAction {
    const NAME: &str = "workflow.status";
    const DESCRIPTION: &str = "How far a workflow run is, with its outputs.";
    const HINTS: Hints = Hints::READ_ONLY;
    const LISTING: Listing = Listing::GoxWorkflow {
        binds: &["workflow.status"],
    };
    const TAKES_STUDIO_ID: bool = false;
    type Args = RunId;

    fn plan(_: &RunId) -> Plan {
        LOOK
    }

    async fn run(call: &Call, args: RunId) -> Result<Answer> {
        Ok(report(
            "Looked at",
            Runtime::of(&call.services)?
                .workflows
                .find(&call.caller.client, &args.run_id)?
                .snapshot(),
        ))
    }
}

pub struct CancelAction;

impl Tool for CancelAction {
    const NAME: &str = "workflow.cancel";
    const DESCRIPTION: &str = "Stop a workflow run.";
    const HINTS: Hints = Hints::IDEMPOTENT;
    const LISTING: Listing = Listing::GoxWorkflow {
        binds: &["workflow.cancel"],
    };
    const TAKES_STUDIO_ID: bool = false;
    type Args = RunId;

    fn plan(_: &RunId) -> Plan {
        Plan::NONE
    }

    async fn run(call: &Call, args: RunId) -> Result<Answer> {
        let run = Runtime::of(&call.services)?
            .workflows
            .find(&call.caller.client, &args.run_id)?;
        let acknowledged = run.is_live() && !call.meta.dry_run;
        if acknowledged {
            run.state
                .send_modify(|state| state.snapshot.cancel_requested = true);
            run.cancel.cancel();
        }
        let snapshot = brief(&run.state.borrow().snapshot);
        Ok(Answer::json(
            format!("Asked the workflow {} to stop", snapshot.workflow_id),
            Canceled {
                snapshot,
                acknowledged,
            },
        ))
    }
}

pub struct ListAction;

#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    status: Option<RunStatus>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    cursor: Option<String>,
}

impl Tool for ListAction {
    const NAME: &str = "workflow.list";
    const DESCRIPTION: &str = "This client's workflow runs, newest first.";
    const HINTS: Hints = Hints::READ_ONLY;
    const LISTING: Listing = Listing::GoxWorkflow {
        binds: &["workflow.list"],
    };
    const TAKES_STUDIO_ID: bool = false;
    type Args = ListArgs;

    fn plan(_: &ListArgs) -> Plan {
        LOOK
    }

    async fn run(call: &Call, args: ListArgs) -> Result<Answer> {
        let offset = args
            .cursor
            .filter(|cursor| !cursor.is_empty())
            .map_or(Ok(0), |cursor| cursor.parse::<usize>());
        let offset = offset.map_err(|_| {
            Error::bad_params(
                "cursor",
                "type",
                "`cursor` must be the `nextCursor` of an earlier page.",
            )
        })?;
        let all = Runtime::of(&call.services)?
            .workflows
            .of(&call.caller.client);
        let snapshots = all.iter().map(|run| brief(&run.state.borrow().snapshot));
        let mut wanted = snapshots
            .filter(|run| args.status.is_none_or(|status| status == run.status))
            .skip(offset);
        let runs: Vec<Snapshot> = wanted
            .by_ref()
            .take(args.limit.unwrap_or(USUAL_LIMIT))
            .collect();
        let next_cursor = wanted.next().map(|_| (offset + runs.len()).to_string());

        let row = |run: &Snapshot| {
            format!(
                "\n{} | {} | {} | {}/{}",
                run.run_id,
                run.workflow_id,
                json!(run.status).as_str().unwrap_or_default(),
                run.completed_steps,
                run.total_steps
            )
        };
        let mut text = runs.iter().map(row).fold(
            "runId | workflowId | status | steps".to_owned(),
            |text, row| text + &row,
        );
        text.extend(
            next_cursor
                .iter()
                .map(|cursor| format!("\n[More: cursor \"{cursor}\"]")),
        );
        Ok(Answer::new(
            "Listed workflow runs",
            text,
            Page { runs, next_cursor },
        ))
    }
}

pub struct LogsAction;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogFilter {
    pub run_id: String,
    pub level: Option<Level>,
    pub step_id: Option<String>,
    /// Inclusive.
    #[schemars(with = "Option<String>")]
    pub since: Option<DateTime<Utc>>,
    /// The last so many.
    #[schemars(range(min = 1))]
    pub limit: Option<usize>,
}

impl Tool for LogsAction {
    const NAME: &str = "workflow.logs";
    const DESCRIPTION: &str = "A workflow run's log.";
    const HINTS: Hints = Hints::READ_ONLY;
    const LISTING: Listing = Listing::GoxWorkflow {
        binds: &["workflow.logs"],
    };
    const TAKES_STUDIO_ID: bool = false;
    type Args = LogFilter;

    fn plan(_: &LogFilter) -> Plan {
        LOOK
    }

    async fn run(call: &Call, filter: LogFilter) -> Result<Answer> {
        let run = Runtime::of(&call.services)?
            .workflows
            .find(&call.caller.client, &filter.run_id)?;
        let mut logs = Vec::from(run.state.borrow().logs.clone());
        logs.retain(|line| {
            filter.level.is_none_or(|level| level == line.level)
                && (filter.step_id.is_none() || filter.step_id == line.step_id)
                && filter.since.is_none_or(|since| line.timestamp >= since)
        });
        logs.drain(
            ..filter
                .limit
                .map_or(0, |limit| logs.len().saturating_sub(limit)),
        );

        let row = |line: &LogLine| {
            let (time, level) = (
                line.timestamp
                    .to_rfc3339_opts(chrono::SecondsFormat::Millis, true),
                json!(line.level),
            );
            format!(
                "\n{time} | {} | {} | {}",
                level.as_str().unwrap_or_default(),
                line.step_id.as_deref().unwrap_or("-"),
                line.message
            )
        };
        let text = logs
            .iter()
            .map(row)
            .fold("time | level | step | message".to_owned(), |text, row| {
                text + &row
            });
        Ok(Answer::new(
            "Read a workflow's log",
            text,
            Logs {
                run_id: filter.run_id,
                logs,
            },
        ))
    }
}

fn brief(snapshot: &Snapshot) -> Snapshot {
    Snapshot {
        run_id: snapshot.run_id.clone(),
        workflow_id: snapshot.workflow_id.clone(),
        correlation_id: snapshot.correlation_id.clone(),
        last_error: snapshot.last_error.clone(),
        steps: Vec::new(),
        outputs: serde_json::Map::new(),
        ..*snapshot
    }
}

/// A line for each step. The outputs share the room that an answer has.
fn report(verb: &str, snapshot: Snapshot) -> Answer {
    let mut text = json!(brief(&snapshot)).to_string();
    let room = (LONGEST_TEXT * 2 / 3) / snapshot.outputs.len().max(1);
    for step in &snapshot.steps {
        let mut output = snapshot
            .outputs
            .get(&step.id)
            .map(ToString::to_string)
            .unwrap_or_default();
        if output.len() > room {
            let note = format!("… ({} bytes in all)", output.len());
            output.replace_range(output.floor_char_boundary(room).., &note);
        }
        text += format!(
            "\n{} ({}) {} {output}",
            step.id,
            step.action_id,
            json!(step.status).as_str().unwrap_or_default()
        )
        .trim_end();
    }
    Answer::new(
        format!("{verb} the workflow {}", snapshot.workflow_id),
        text,
        snapshot,
    )
}
