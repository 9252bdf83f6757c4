//! `viewport`: the selection, rays and the camera.

pub(super) mod camera;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answer, Call, Hints, Plan, Tool, USUAL_TIMEOUT};
use crate::place::vectors::{self, Vector};
use crate::place::{Path, count};
use crate::{Error, Result};

const MOST_LISTED: usize = 200;

pub struct Viewport;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// What to do.
    op: Op,
    /// select: none clears.
    #[serde(default)]
    #[schemars(length(max = 200))]
    paths: Vec<String>,
    /// select: how.
    #[serde(default)]
    mode: Mode,
    /// raycast: start.
    origin: Option<String>,
    /// raycast: heading.
    direction: Option<String>,
    /// raycast: studs.
    #[serde(default = "default_distance")]
    #[schemars(range(min = 0.001, max = 15000))]
    max_distance: f64,
    /// raycast: paths to skip.
    #[serde(default)]
    ignore: Vec<String>,
    /// focus: what to frame.
    path: Option<String>,
    /// focus: or a point.
    at: Option<String>,
    /// focus: direction to the camera.
    from: Option<String>,
    /// focus: margin factor.
    #[serde(default = "default_padding")]
    #[schemars(range(min = 1, max = 5))]
    padding: f64,
    /// camera: move here.
    position: Option<String>,
    /// camera: face this.
    look_at: Option<String>,
    /// camera: degrees.
    #[schemars(range(min = 1, max = 120))]
    field_of_view: Option<f64>,
}

fn default_distance() -> f64 {
    1000.0
}

fn default_padding() -> f64 {
    1.5
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Select,
    Raycast,
    Focus,
    Camera,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Set,
    Add,
    Remove,
}

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        let uses = [
            ("paths", !self.paths.is_empty(), Op::Select),
            ("origin", self.origin.is_some(), Op::Raycast),
            ("direction", self.direction.is_some(), Op::Raycast),
            ("ignore", !self.ignore.is_empty(), Op::Raycast),
            ("path", self.path.is_some(), Op::Focus),
            ("at", self.at.is_some(), Op::Focus),
            ("from", self.from.is_some(), Op::Focus),
            ("position", self.position.is_some(), Op::Camera),
            ("lookAt", self.look_at.is_some(), Op::Camera),
            ("fieldOfView", self.field_of_view.is_some(), Op::Camera),
        ];
        Error::refuse_unused(uses.map(|(name, given, op)| (name, given && op != self.op)))
    }

    fn moves_camera(&self) -> bool {
        self.position.is_some() || self.look_at.is_some() || self.field_of_view.is_some()
    }
}

impl Tool for Viewport {
    const NAME: &str = "viewport";
    const DESCRIPTION: &str = r#"Select instances, cast a ray, or aim or read the camera. Vectors are "x, y, z"."#;
    const HINTS: Hints = Hints::IDEMPOTENT;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::Raycast => Plan::READ.in_studio(),
            Op::Camera if !args.moves_camera() => Plan::READ,
            Op::Select | Op::Focus | Op::Camera => Plan::WRITE.sparing_instances(),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        args.refuse_unused()?;
        match args.op {
            Op::Select => select(call, &args).await,
            Op::Raycast => raycast(call, &args).await,
            Op::Focus => camera::focus(call, &args).await,
            Op::Camera => camera::place(call, &args).await,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Selected {
    selection: Vec<Item>,
    count: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    path: String,
    class_name: String,
}

async fn select(call: &Call, args: &Args) -> Result<Answer> {
    let params = json!({ "paths": Path::parse_all(&args.paths)?, "mode": args.mode, "most": MOST_LISTED });
    let selected: Selected = call.request("select", params, USUAL_TIMEOUT).await?;
    if selected.count == 0 {
        return Ok(Answer::said("Nothing is selected.", selected));
    }
    let summary = format!("{} selected", count(selected.count, "instance"));
    let text = super::table::of(&["path", "className"], &selected.selection);
    let note = match selected.count > MOST_LISTED {
        true => format!("{summary}; the first {MOST_LISTED} are listed"),
        false => summary.clone(),
    };
    Ok(Answer::new(summary, text, selected).note(note))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    path: String,
    class_name: String,
    position: Vector,
    normal: Vector,
    distance: f64,
    material: String,
}

async fn raycast(call: &Call, args: &Args) -> Result<Answer> {
    let origin = vectors::needed("origin", args.origin.as_deref(), r#"op "raycast""#)?;
    let direction = vectors::needed("direction", args.direction.as_deref(), r#"op "raycast""#)?;
    let reach = heading("direction", direction)?.map(|part| part * args.max_distance);
    let params = json!({ "origin": origin, "reach": reach, "ignore": Path::parse_all(&args.ignore)? });
    let Some(hit) = call.request::<Option<Hit>>("raycast", params, USUAL_TIMEOUT).await? else {
        let sentence = format!("The ray hit nothing within {} studs.", args.max_distance);
        return Ok(Answer::said(sentence, json!({ "hit": false })));
    };
    let output = json!({
        "hit": true,
        "path": hit.path,
        "className": hit.class_name,
        "position": vectors::print(hit.position),
        "normal": vectors::print(hit.normal),
        "distance": vectors::measured(hit.distance),
        "material": hit.material,
    });
    Ok(Answer::json(format!("A ray hit {}", hit.path), output))
}

fn heading(argument: &str, direction: Vector) -> Result<Vector> {
    vectors::unit(direction).ok_or_else(|| {
        Error::bad_params(argument, "format", format!("`{argument}` is zero, so it points nowhere."))
            .hint(r#"Give a direction such as "0, -1, 0"."#)
    })
}
