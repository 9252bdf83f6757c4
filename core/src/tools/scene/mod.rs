//! `scene`: declares what should be under a root, and checks what is there.

pub mod capture;
pub mod planning;
pub mod survey;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::gox::locator::RootLocator;
use super::paging::{self, NO_LIMIT, Pages};
use super::reading::read::Read;
use super::{Answer, Call, Hints, Plan, Tool};
use crate::place::Path;
use crate::place::scene::Scene;
use crate::{Error, Result};

pub struct SceneTool;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Snapshot,
    Plan,
    Apply,
    Validate,
    Capture,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// What to do.
    op: Op,
    #[serde(flatten)]
    root: RootLocator,
    #[serde(flatten)]
    snapshot: survey::SnapshotOptions,
    #[serde(flatten)]
    plan: planning::PlanOptions,
    #[serde(flatten)]
    apply: planning::ApplyOptions,
    #[serde(flatten)]
    validate: survey::ValidateOptions,
    #[serde(flatten)]
    capture: capture::CaptureOptions,
    /// From the previous page.
    cursor: Option<String>,
}

impl Tool for SceneTool {
    const NAME: &str = "scene";
    const DESCRIPTION: &str = "Declare the instances under a root: plan shows the difference, apply makes it in one \
                               undo step, and applying again changes nothing. Also snapshot, validate (overlaps, \
                               sizes) and capture (a framed picture).";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            _ if args.cursor.is_some() => Plan::READ,
            Op::Apply => Plan::PATCH,
            Op::Capture => capture::PLAN.in_studio(),
            _ => Plan::READ,
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        if let Some(cursor) = &args.cursor {
            return paging::resume(call, cursor, NO_LIMIT);
        }
        args.refuse_unused()?;
        let answer = match args.op {
            Op::Snapshot => survey::snapshot(call, &args.root, &args.snapshot).await?,
            Op::Plan => planning::plan(call, &args.root, args.plan).await?,
            Op::Apply => planning::apply(call, &args.root, args.plan, args.apply, args.validate.rules.as_ref()).await?,
            Op::Validate => survey::validate(call, &args.root, &args.validate).await?,
            Op::Capture => return capture::attempt(call, &args.root, &args.capture).await?.1,
        };
        let lines: Vec<String> = answer.text.lines().map(str::to_owned).collect();
        Ok(Pages::lines(answer.summary, lines).with(answer.output).answer(call, NO_LIMIT))
    }
}

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        let groups: [(bool, &[Op], &str); _] = [
            (self.snapshot != Default::default(), &[Op::Snapshot], "maxDepth, maxChildrenPerNode and include*"),
            (self.plan.is_given(), &[Op::Plan, Op::Apply], "definition, allowDelete, seed and maxOps"),
            (self.apply != Default::default(), &[Op::Apply], "plan, rollbackOnError and validateBeforeApply"),
            (self.validate.is_given(), &[Op::Validate, Op::Apply], "rules and maxPartChecks"),
            (self.capture != Default::default(), &[Op::Capture], "width, height and format"),
        ];
        match groups.iter().find(|(given, ops, _)| *given && !ops.contains(&self.op)) {
            Some((.., names)) => {
                Err(Error::bad_params("op", "additionalProperties", format!("This op does not use {names}."))
                    .hint("Leave them out."))
            }
            None => Ok(()),
        }
    }
}

/// The root and `depth` levels under it, with these properties.
async fn read(call: &Call, root: Path, properties: &[&str], depth: u32, unique: bool) -> Result<Scene> {
    let properties = Some(properties.iter().map(|name| (*name).to_owned()).collect());
    let items = Read { paths: vec![root], properties, depth: Some(depth), unique, ..Read::default() }.all(call).await?;
    Scene::new(items).ok_or_else(|| Error::internal("The plugin read no root."))
}

fn object(output: Json) -> serde_json::Map<String, Json> {
    match output {
        Json::Object(fields) => fields,
        _ => serde_json::Map::new(),
    }
}
