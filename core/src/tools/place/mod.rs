//! `place`: place files, and models in and out of any place.

mod files;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Hints, Plan, Target, Tool};
use crate::{Error, Result};

pub struct Place;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Open,
    Save,
    Close,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// What to do.
    op: Op,
    /// Path in a folder the user granted. For save: a copy's path; omit to save the open file.
    file: Option<String>,
    /// Needed to replace an existing file, the open one too. A backup is kept.
    #[serde(default)]
    overwrite: bool,
    /// close: drop unsaved changes.
    #[serde(default)]
    discard: bool,
}

impl Tool for Place {
    const NAME: &str = "place";
    const DESCRIPTION: &str = "Work on .rbxl/.rbxlx files without Studio. open makes the file your target for \
        all other tools; edits stay in memory until save.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::Open => Plan::READ.on(Target::None),
            Op::Save => Plan::WRITE.sparing_instances().overwriting(args.overwrite),
            Op::Close => Plan::WRITE.sparing_instances(),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        args.refuse_unused()?;
        let file = args.file.as_deref();
        match args.op {
            Op::Open => {
                files::open(
                    call,
                    file.ok_or_else(|| Error::missing("file", "op \"open\""))?,
                )
                .await
            }
            Op::Save => files::save(call, file, args.overwrite).await,
            Op::Close => files::close(call, file, args.discard).await,
        }
    }
}

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        let uses: [(&str, bool, &[Op]); _] = [
            ("overwrite", self.overwrite, &[Op::Save]),
            ("discard", self.discard, &[Op::Close]),
        ];
        match uses
            .iter()
            .find(|(_, given, ops)| *given && !ops.contains(&self.op))
        {
            Some((name, ..)) => Err(Error::bad_params(
                name,
                "additionalProperties",
                format!("This op does not use `{name}`."),
            )),
            None => Ok(()),
        }
    }
}
