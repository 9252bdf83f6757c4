//! `assets`: searches the Creator Store, and inserts from it.

mod store;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::made::{self, Made};
use super::patching::undo_note;
use super::{Answer, Call, Effect, Hints, Plan, Tool};
use crate::place::failure::some_of;
use crate::place::outcome::Action;
use crate::place::{Path, count, excerpt, vectors};
use crate::{Error, Result};

const INSERT_TIMEOUT: Duration = Duration::from_secs(90);

pub struct Assets;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// What to do.
    op: Op,
    /// search: words to look for.
    #[schemars(length(max = 200))]
    keyword: Option<String>,
    /// search: kind of asset.
    #[serde(default)]
    category: store::Category,
    /// search: most results.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 20))]
    limit: usize,
    /// insert: which asset.
    #[schemars(range(min = 1))]
    asset_id: Option<u64>,
    /// insert: default Workspace.
    parent: Option<String>,
    /// insert: "x, y, z" of its centre.
    position: Option<String>,
    /// insert: renames a single root.
    name: Option<String>,
    /// insert: keep its scripts.
    #[serde(default)]
    keep_scripts: bool,
}

fn default_limit() -> usize {
    8
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Search,
    Insert,
}

#[derive(Deserialize)]
struct Loaded {
    #[serde(flatten)]
    roots: Made,
    scripts: Vec<Script>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Script {
    /// Within the asset.
    path: String,
    class_name: String,
}

impl Tool for Assets {
    const NAME: &str = "assets";
    const DESCRIPTION: &str = "Search the Creator Store, or insert an asset in one undo step. Its scripts are \
                               strangers' code, and are removed by default.";
    const HINTS: Hints = Hints::ADDITIVE.open_world();
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::Search => Plan { effect: Effect::Read, ..Plan::NONE },
            Op::Insert => Plan::PATCH.in_studio(),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let searches = matches!(args.op, Op::Search);
        Error::refuse_unused([
            ("keyword", args.keyword.is_some() && !searches),
            ("assetId", args.asset_id.is_some() && searches),
            ("parent", args.parent.is_some() && searches),
            ("position", args.position.is_some() && searches),
            ("name", args.name.is_some() && searches),
        ])?;
        match args.op {
            Op::Search => search(args).await,
            Op::Insert => insert(call, args).await,
        }
    }
}

async fn search(args: Args) -> Result<Answer> {
    let keyword = args.keyword.as_deref().map(str::trim).filter(|keyword| !keyword.is_empty());
    let keyword = keyword.ok_or_else(|| Error::missing("keyword", r#"op "search""#))?;
    let assets = store::search(keyword.to_owned(), args.category, args.limit).await?;
    let summary = format!("Found {} for \"{}\"", count(assets.len(), "asset"), excerpt(keyword));
    if assets.is_empty() {
        return Ok(Answer::said(format!("{summary}."), json!({ "assets": [] })));
    }
    let text = super::table::of(&["assetId", "name", "creator", "approval", "hasScripts", "triangles"], &assets);
    Ok(Answer::new(summary, text, json!({ "assets": assets })).note("approval is the percentage of votes in favour"))
}

async fn insert(call: &Call, args: Args) -> Result<Answer> {
    let id = args.asset_id.ok_or_else(|| Error::missing("assetId", r#"op "insert""#))?;
    let params = json!({
        "url": format!("rbxassetid://{id}"),
        "parent": Path::parse(args.parent.as_deref().unwrap_or("Workspace"))?,
        "position": vectors::optional("position", args.position.as_deref())?,
        "keepScripts": args.keep_scripts,
    });
    call.progress("Studio is downloading the asset");
    let loading = call.request("loadAsset", params, INSERT_TIMEOUT);
    let Loaded { roots, scripts } = loading.await.map_err(|error| explain(error, id))?;

    match (roots.made.len(), &args.name) {
        (0, _) if scripts.is_empty() => {
            return Err(Error::client("EMPTY_ASSET", format!("Asset {id} holds nothing.")));
        }
        (0, _) => {
            return Err(Error::client("EMPTY_ASSET", format!("Nothing is left of asset {id} without its scripts."))
                .hint("Set keepScripts if the user trusts its creator."));
        }
        (several @ 2.., Some(_)) => {
            return Err(Error::bad_params(
                "name",
                "not",
                format!("Asset {id} has {several} roots, so one `name` cannot fit."),
            )
            .hint("Leave out `name`, and give a new Folder as `parent` to keep them together."));
        }
        _ => {}
    }
    let outcome = roots.attach(call, "Insert asset", |_| args.name.clone()).await?;

    let inserted = made::paths(&outcome, Action::Created);
    let text = format!("Asset {id}: {}", some_of(inserted.iter().map(ToString::to_string).collect()));
    let (kept, removed) = if args.keep_scripts { (&scripts[..], &[][..]) } else { (&[][..], &scripts[..]) };
    let output = json!({ "inserted": inserted, "keptScripts": kept, "removedScripts": removed });
    let mut answer = Answer::new(outcome.summary(), text, output);
    if !scripts.is_empty() {
        let number = count(scripts.len(), "script");
        let names = some_of(scripts.iter().map(|script| format!("{:?}", excerpt(&script.path))).collect());
        answer = answer.note(match args.keep_scripts {
            true => {
                format!("It holds {number} of a stranger's. Read them before any playtest: {names}")
            }
            false => format!("Removed {number}, and anything inside them: {names}"),
        });
    }
    Ok(answer.note(undo_note(call, &outcome)))
}

fn explain(mut error: Error, id: u64) -> Error {
    if error.code != "INSERT_FAILED" {
        return error;
    }
    error.message = format!("Studio could not load asset {id}: {}", error.message);
    error.hint("It must be free, or the user's own. Audio is not inserted: create a Sound with that SoundId.")
}
