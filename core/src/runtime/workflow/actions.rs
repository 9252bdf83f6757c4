//! Starting, watching and stopping a run, under gox's ids.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Definition, Job, Snapshot};
use crate::Result;
use crate::place::word;
use crate::runtime::Runtime;
use crate::tools::{Answer, Call, Hints, LONGEST_TEXT, Listing, Meta, Plan, Target, Tool};

pub(super) const LOOK: Plan = Plan::READ.on(Target::None);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Canceled {
    #[serde(flatten)]
    pub snapshot: Snapshot,
    /// False if the run had ended already.
    pub acknowledged: bool,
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
    const LISTING: Listing = Listing::GoxWorkflow { binds: &["workflow.run"] };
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
            within_steps: call.within_steps.clone(),
        };
        let run = Runtime::of(&call.services)?.start_workflow(job).await?;

        let (mut state, mut doing) = (run.state.subscribe(), run.doing.subscribe());
        while args.wait && run.is_live() {
            tokio::select! {
                _ = state.changed() => {}
                _ = doing.changed() => call.progress(doing.borrow_and_update().clone()),
            }
        }
        Ok(report(if args.wait { "Ran" } else { "Started" }, run.snapshot()))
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
    const LISTING: Listing = Listing::GoxWorkflow { binds: &["workflow.status"] };
    const TAKES_STUDIO_ID: bool = false;
    type Args = RunId;

    fn plan(_: &RunId) -> Plan {
        LOOK
    }

    async fn run(call: &Call, args: RunId) -> Result<Answer> {
        Ok(report(
            "Looked at",
            Runtime::of(&call.services)?.workflows.find(&call.caller.client, &args.run_id)?.snapshot(),
        ))
    }
}

pub struct CancelAction;

impl Tool for CancelAction {
    const NAME: &str = "workflow.cancel";
    const DESCRIPTION: &str = "Stop a workflow run.";
    const HINTS: Hints = Hints::IDEMPOTENT;
    const LISTING: Listing = Listing::GoxWorkflow { binds: &["workflow.cancel"] };
    const TAKES_STUDIO_ID: bool = false;
    type Args = RunId;

    fn plan(_: &RunId) -> Plan {
        Plan::NONE
    }

    async fn run(call: &Call, args: RunId) -> Result<Answer> {
        let run = Runtime::of(&call.services)?.workflows.find(&call.caller.client, &args.run_id)?;
        let acknowledged = run.is_live() && !call.meta.dry_run;
        if acknowledged {
            run.state.send_modify(|state| state.snapshot.cancel_requested = true);
            run.cancel.cancel();
        }
        let snapshot = run.state.borrow().snapshot.brief();
        Ok(Answer::json(
            format!("Asked the workflow {} to stop", snapshot.workflow_id),
            Canceled { snapshot, acknowledged },
        ))
    }
}

/// A line for each step. The outputs share the room that an answer has.
fn report(verb: &str, snapshot: Snapshot) -> Answer {
    let mut text = json!(snapshot.brief()).to_string();
    let room = (LONGEST_TEXT * 2 / 3) / snapshot.outputs.len().max(1);
    for step in &snapshot.steps {
        let mut output = snapshot.outputs.get(&step.id).map(ToString::to_string).unwrap_or_default();
        if output.len() > room {
            let note = format!("… ({} bytes in all)", output.len());
            output.replace_range(output.floor_char_boundary(room).., &note);
        }
        text += format!("\n{} ({}) {} {output}", step.id, step.action_id, word(step.status)).trim_end();
    }
    Answer::new(format!("{verb} the workflow {}", snapshot.workflow_id), text, snapshot)
}
