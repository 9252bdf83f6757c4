//! `generate`: a model from Roblox's mesh generator.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::made::{self, Made};
use super::patching::undo_note;
use super::{Answer, Call, Hints, Plan, Tool};
use crate::place::Path;
use crate::place::outcome::Action;
use crate::place::vectors::{self, Vector};
use crate::sync::lock;
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(240);

pub struct Generate;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// What to make.
    prompt: Option<String>,
    /// An image to work from.
    #[schemars(range(min = 1))]
    image_asset_id: Option<u64>,
    /// One mesh, or a car body and four wheels.
    #[serde(default)]
    schema: Schema,
    /// Part names, in place of schema.
    #[serde(default)]
    #[schemars(length(max = 16))]
    groups: Vec<String>,
    /// Rough "x, y, z" proportions.
    size: Option<String>,
    /// Fewer looks more faceted.
    #[schemars(range(min = 100, max = 100_000))]
    max_triangles: Option<u32>,
    /// Texture it.
    #[serde(default = "yes")]
    textures: bool,
    /// Its longest side, in studs.
    #[schemars(range(min = 0.1, max = 2048))]
    scale_to: Option<f64>,
    /// Of the model.
    name: Option<String>,
    /// Default Workspace.
    parent: Option<String>,
    /// "x, y, z" of its centre.
    position: Option<String>,
    /// Anchor its parts.
    #[serde(default = "yes")]
    anchor: bool,
}

fn yes() -> bool {
    true
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
enum Schema {
    #[default]
    Body1,
    Car5,
}

#[derive(Deserialize)]
struct Generated {
    #[serde(flatten)]
    model: Made,
    size: Vector,
}

impl Tool for Generate {
    const NAME: &str = "generate";
    const DESCRIPTION: &str = "Have Roblox generate a mesh model from a prompt or image. About 40 s; one undo step.";
    const HINTS: Hints = Hints::ADDITIVE.open_world();
    type Args = Args;

    /// Not planned as a patch: the prompt leaves this computer, so a dry run or a refusal must come first.
    fn plan(_: &Args) -> Plan {
        Plan::WRITE.in_studio()
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let prompt = args.prompt.as_deref().filter(|prompt| !prompt.trim().is_empty());
        if prompt.is_none() && args.image_asset_id.is_none() {
            return Err(Error::bad_params(
                "prompt",
                "required",
                "generate needs a `prompt`, an `imageAssetId`, or both.",
            ));
        }
        let size = vectors::optional("size", args.size.as_deref())?;
        let params = json!({
            "prompt": prompt,
            "imageAssetId": args.image_asset_id,
            "size": size.map(|size| vectors::positive("size", size)).transpose()?,
            "maxTriangles": args.max_triangles,
            "textures": args.textures,
            "schema": match args.groups.is_empty() {
                true => json!({ "PredefinedSchema": args.schema }),
                false => json!({ "SchemaDefinition": { "Groups": args.groups } }),
            },
            "scaleTo": args.scale_to,
            "parent": Path::parse(args.parent.as_deref().unwrap_or("Workspace"))?,
            "position": vectors::optional("position", args.position.as_deref())?,
            "anchor": args.anchor,
        });
        // Other writes need not wait for Roblox.
        lock(&call.turn).take();
        call.progress("Roblox is generating the model");
        let Generated { model, size } = call.request("generate", params, TIMEOUT).await.map_err(explain)?;

        call.take_turn().await?;
        let outcome = model.attach(call, "Generate", |_| args.name.clone()).await?;
        let output = json!({ "path": made::paths(&outcome, Action::Created).first(), "size": vectors::print(size) });
        let answer = Answer::json(outcome.summary(), output)
            .note("Its meshes are not uploaded assets: they may be empty in a playtest or an exported file");
        Ok(answer.note(undo_note(call, &outcome)))
    }
}

fn explain(mut error: Error) -> Error {
    if error.code != "GENERATE_FAILED" {
        return error;
    }
    error.message = format!("Roblox did not generate a model: {}", error.message);
    error.hint("Nothing was changed. Reword the prompt, or wait a minute and try again.")
}
