//! `performance`: what the engine measures.

mod coverage;
mod profile;
mod scene;
mod snapshot;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Side, with_remedy};
use crate::tools::{Answer, Call, Hints, Plan, Target, Tool};
use crate::{Error, Result};

pub struct Performance;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// snapshot: frame times and memory.
    #[serde(default)]
    op: Op,
    /// profile: 1 to 30; default 5.
    #[schemars(range(min = 1, max = 30))]
    seconds: Option<u64>,
    /// profile: samples a second; default 1000.
    #[schemars(range(min = 100, max = 10000))]
    frequency: Option<u32>,
    /// profile: list plugins too.
    #[serde(default)]
    include_plugins: bool,
    /// coverage: ModuleScripts to measure in later playtests; [] forgets. Omit to read.
    enable: Option<Vec<String>>,
    /// scene: default all.
    section: Option<scene::Section>,
    #[serde(flatten)]
    side: Side,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    #[default]
    Snapshot,
    Profile,
    Coverage,
    Scene,
}

impl Tool for Performance {
    const NAME: &str = "performance";
    const DESCRIPTION: &str = "Measure frames, memory, script time, line coverage or what a scene is made of.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        let plan = Plan::READ.in_studio();
        match (args.op, &args.enable) {
            (Op::Coverage, Some(_)) => plan.on(Target::Editor),
            (Op::Coverage, None) => plan.on(Target::Playtest),
            _ => args.side.plan(plan),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let unless = |op, given: bool| given && args.op != op;
        Error::refuse_unused([
            ("seconds", unless(Op::Profile, args.seconds.is_some())),
            ("frequency", unless(Op::Profile, args.frequency.is_some())),
            ("includePlugins", unless(Op::Profile, args.include_plugins)),
            ("enable", unless(Op::Coverage, args.enable.is_some())),
            ("section", unless(Op::Scene, args.section.is_some())),
            ("target", args.side.is_given() && args.enable.is_some()),
        ])?;
        // The server profiles its clients itself.
        if args.op != Op::Profile {
            args.side.aim(call).await?;
        }
        let answer = match (args.op, &args.enable) {
            (Op::Snapshot, _) => snapshot::take(call).await,
            (Op::Profile, _) => profile::take(call, &args).await,
            (Op::Coverage, Some(paths)) => coverage::enable(call, paths).await,
            (Op::Coverage, None) => coverage::read(call).await,
            (Op::Scene, _) => scene::analyse(call, args.section).await,
        };
        answer.map_err(with_remedy)
    }
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
