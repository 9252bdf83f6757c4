//! `place`: place files, and models in and out of any place.

mod files;
mod models;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Hints, Plan, Target, Tool};
use crate::{Error, Result};

pub struct Place;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    New,
    Open,
    Save,
    Close,
    Export,
    Import,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// What to do.
    op: Op,
    /// In a granted folder. save: a copy, beside the open file; omit to save that.
    file: Option<String>,
    /// Replace a file, the open one too. Keeps a backup; may need approval.
    #[serde(default)]
    overwrite: bool,
    /// close: drop unsaved changes.
    #[serde(default)]
    discard: bool,
    /// export: the instances.
    #[schemars(length(min = 1, max = 200))]
    paths: Option<Vec<String>>,
    /// import: default Workspace.
    parent: Option<String>,
}

impl Tool for Place {
    const NAME: &str = "place";
    const DESCRIPTION: &str = "Work on .rbxl/.rbxlx files without Studio. new and open make the file your target \
                               for all other tools; edits stay in memory until save. export and import .rbxm/.rbxmx \
                               models, in Studio too.";
    const TAKES_DRY_RUN: bool = true;
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::New => Plan::WRITE.unqueued().on(Target::None),
            Op::Open => Plan::READ.on(Target::None),
            Op::Import => Plan::PATCH,
            Op::Save | Op::Export => Plan::WRITE.sparing_instances().overwriting(args.overwrite),
            Op::Close => Plan::WRITE.sparing_instances(),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        Error::refuse_unused([
            ("overwrite", args.overwrite && !matches!(args.op, Op::Save | Op::Export)),
            ("discard", args.discard && args.op != Op::Close),
            ("paths", args.paths.is_some() && args.op != Op::Export),
            ("parent", args.parent.is_some() && args.op != Op::Import),
        ])?;
        let file = args.file.as_deref();
        let needed = || file.ok_or_else(|| Error::missing("file", "This op"));
        match args.op {
            Op::New => files::create(call, needed()?).await,
            Op::Open => files::open(call, needed()?).await,
            Op::Save => files::save(call, file, args.overwrite).await,
            Op::Close => files::close(call, file, args.discard).await,
            Op::Export => {
                let paths = args.paths.as_deref().ok_or_else(|| Error::missing("paths", "op \"export\""))?;
                models::export(call, needed()?, paths, args.overwrite).await
            }
            Op::Import => models::import(call, needed()?, args.parent.as_deref().unwrap_or("Workspace")).await,
        }
    }
}
