//! `workflow`: gox's five workflow tools behind one `op`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Definition, Level};
use crate::runtime::{RunStatus, Runtime};
use crate::tools::{Answer, Call, Hints, Plan, Target, Tool};
use crate::{Error, Result};

pub struct Workflow;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Run,
    Status,
    Cancel,
    List,
    Logs,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// What to do.
    op: Op,
    /// run: what to run.
    definition: Option<Definition>,
    /// run: revert earlier steps if one fails.
    atomic: Option<bool>,
    /// run: answer when it ends.
    wait: Option<bool>,
    /// run: the user agreed.
    approved: Option<bool>,
    /// run: history label.
    actor: Option<String>,
    /// run: history tag.
    correlation_id: Option<String>,
    /// run: target place.
    studio_id: Option<String>,
    /// status, cancel, logs.
    run_id: Option<String>,
    /// list: filter.
    status: Option<RunStatus>,
    /// list, logs: how many.
    limit: Option<usize>,
    /// list: next page.
    cursor: Option<String>,
    /// logs: filter.
    level: Option<Level>,
    /// logs: filter.
    step_id: Option<String>,
    /// logs: RFC 3339 time.
    since: Option<String>,
}

impl Tool for Workflow {
    const NAME: &str = "workflow";
    const DESCRIPTION: &str =
        "Run tool calls as one job, checked up front; each is an undo step. status gives outputs.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const TAKES_STUDIO_ID: bool = false;
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::Run | Op::Cancel => Plan::NONE,
            Op::Status | Op::List | Op::Logs => Plan::READ.on(Target::None),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let Json::Object(mut arguments) = serde_json::json!(args) else {
            return Err(Error::internal("Arguments are an object."));
        };
        let op = arguments.shift_remove("op").unwrap_or_default();
        arguments.retain(|_, value| !matches!(value, Json::Null | Json::Bool(false)));
        // The action's own schema refuses what this op does not use, and asks for what it needs.
        Runtime::tool(&format!("workflow.{}", op.as_str().unwrap_or_default()))?
            .prepare_any_size(arguments)?
            .run(call)
            .await
    }
}
