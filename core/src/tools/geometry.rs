//! `geometry`: solid modelling.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::made::{self, Made};
use super::patching::undo_note;
use super::{Answer, Call, Hints, Plan, Tool};
use crate::place::outcome::Action;
use crate::place::vectors::Vector;
use crate::place::{Path, count};
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Geometry;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// What to do.
    op: Op,
    /// The subject part.
    path: String,
    /// The other parts. Not for fragment.
    #[serde(default)]
    #[schemars(length(max = 50))]
    with: Vec<String>,
    /// fragment: how many.
    #[serde(default = "default_pieces")]
    #[schemars(range(min = 2, max = 100))]
    pieces: u32,
    /// Default: the subject's.
    name: Option<String>,
    /// Default: the subject's.
    parent: Option<String>,
    /// Leave the inputs in place.
    #[serde(default)]
    keep_originals: bool,
    /// Of the results.
    #[serde(default)]
    collision_fidelity: Fidelity,
    /// One result for each separate body.
    #[serde(default)]
    split_apart: bool,
}

fn default_pieces() -> u32 {
    8
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Union,
    Subtract,
    Intersect,
    Fragment,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
enum Fidelity {
    #[default]
    Default,
    Hull,
    Box,
    PreciseConvexDecomposition,
}

#[derive(Deserialize)]
struct Solved {
    #[serde(flatten)]
    results: Made,
    /// The subject's.
    name: String,
}

impl Tool for Geometry {
    const NAME: &str = "geometry";
    const DESCRIPTION: &str = "Solid modelling in one undo step. Results replace the inputs and look like the \
                               subject. A subtraction that misses gives a whole copy.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    const TAKES_DRY_RUN: bool = true;
    type Args = Args;

    fn plan(_: &Args) -> Plan {
        Plan::PATCH.in_studio()
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let Solved { mut results, name } = solve(call, &args).await?;
        if results.made.is_empty() {
            return Err(Error::client("EMPTY_RESULT", "That leaves no solid at all. Nothing was changed.")
                .hint("Parts must overlap to intersect, and a subtraction must not cover the whole subject."));
        }
        if args.keep_originals {
            results.originals.clear();
        }
        let name = args.name.unwrap_or(name);
        let name_of = |number| match (args.op, results.made.len()) {
            (Op::Fragment, _) => Some(format!("{name}_{number}")),
            (_, 1) => Some(name.clone()),
            _ => Some(format!("{name}{number}")),
        };
        let outcome = results.attach(call, &format!("{:?}", args.op), name_of).await?;

        let output = json!({
            "created": made::paths(&outcome, Action::Created),
            "consumed": made::paths(&outcome, Action::Deleted),
        });
        let mut answer = Answer::json(outcome.summary(), output);
        let deleted = outcome.touched.iter().filter(|touched| touched.action == Action::Deleted);
        let inside: usize = deleted.filter_map(|touched| touched.descendants).sum();
        if inside > 0 {
            answer = answer.note(format!("The consumed parts take {} with them", count(inside, "descendant")));
        }
        Ok(answer.note(undo_note(call, &outcome)))
    }
}

async fn solve(call: &Call, args: &Args) -> Result<Solved> {
    match (args.op, args.with.is_empty()) {
        (Op::Fragment, false) => {
            return Err(Error::bad_params(
                "with",
                "maxItems",
                r#"op "fragment" breaks up one part, and takes no `with`."#,
            ));
        }
        (Op::Union | Op::Subtract | Op::Intersect, true) => {
            return Err(Error::missing("with", &format!("op {}", json!(args.op))));
        }
        _ => {}
    }
    let params = json!({
        "op": args.op,
        "paths": ([vec![Path::parse(&args.path)?], Path::parse_all(&args.with)?].concat()),
        "parent": args.parent.as_deref().map(Path::parse).transpose()?,
        "keepOriginals": args.keep_originals,
        "collisionFidelity": args.collision_fidelity,
        "splitApart": args.split_apart,
        "sites": (1..=args.pieces).map(site).collect::<Vec<_>>(),
    });
    call.progress("Studio is working out the shape");
    call.request("geometry", params, TIMEOUT).await.map_err(explain)
}

/// The Halton sequence, which spreads any number of points evenly through a cube. The engine's own
/// generator takes a spacing, and cannot be asked for a count.
fn site(number: u32) -> Vector {
    [2, 3, 5].map(|base| {
        let (mut rest, mut weight, mut sum) = (number, 1.0, 0.0);
        while rest > 0 {
            weight /= f64::from(base);
            sum += weight * f64::from(rest % base);
            rest /= base;
        }
        sum - 0.5
    })
}

fn explain(mut error: Error) -> Error {
    let said = &error.message;
    let (message, hint) = match &*error.code {
        "NOT_A_PART" => (
            format!("{said} is a {}, not a part.", error.details["className"].as_str().unwrap_or_default()),
            "Name Parts, MeshParts or unions. For a model, name the parts in it.",
        ),
        "REPEATED_PART" => (format!("{said} is named twice."), "Name each part once, in `path` or in `with`."),
        "PARENT_CONSUMED" => (
            format!("The results would go inside {said}, which they replace."),
            "Choose another `parent`, or set keepOriginals.",
        ),
        "GEOMETRY_FAILED" => (
            format!("Studio could not make the shape: {said}"),
            "Nothing was changed. Try fewer or simpler parts; a mesh must be watertight.",
        ),
        _ => return error,
    };
    error.message = message;
    error.hint(hint)
}
