//! `viewport`: the selection, rays and the camera.

pub(super) mod camera;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::place::value::vector3;
use crate::place::vectors::{self, Vector};
use crate::place::{Path, count};
use crate::protocol::ops::{Raycast, Select, SelectMode};
use crate::toolkit::{Answer, Call, Hints, Plan, Tool, table};
use crate::{Error, Result};

const MAX_LISTED: usize = 200;
const DEFAULT_RAY_STUDS: f64 = 1000.0;

pub struct Viewport;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Args {
    /// Changes the user's selection.
    Select {
        /// The instances to select. Give none to clear the selection.
        #[serde(default)]
        #[schemars(length(max = 200))]
        paths: Vec<String>,
        /// Whether they replace the selection, join it or leave it.
        #[serde(default)]
        mode: SelectMode,
    },
    /// Says what a ray hits first.
    Raycast(Ray),
    /// Points the camera at something.
    Focus(camera::Focus),
    /// Sets what you give of the camera, and reads it.
    Camera(camera::Placement),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ray {
    /// Where the ray starts.
    origin: String,
    /// Which way it goes, like "0, -1, 0".
    direction: String,
    /// How far it goes, in studs.
    #[schemars(range(min = 0.001, max = 15000), extend("default" = DEFAULT_RAY_STUDS))]
    max_distance: Option<f64>,
    /// The instances that it passes through.
    #[serde(default)]
    ignore: Vec<String>,
}

impl Tool for Viewport {
    const NAME: &str = "viewport";
    const DESCRIPTION: &str = "\
        Select instances, cast a ray, or aim or read the camera. Use it to frame something for a screenshot, to show \
        the user what you mean, or to find the ground under a point. Points and directions are \"x, y, z\".";
    const HINTS: Hints = Hints::IDEMPOTENT;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args {
            Args::Raycast(_) => Plan::READ,
            Args::Camera(placement) if !placement.moves_camera() => Plan::READ,
            Args::Select { .. } | Args::Focus(_) | Args::Camera(_) => Plan::WRITE.sparing_instances(),
        }
    }

    async fn run(&self, call: &Call, args: Args) -> Result<Answer> {
        match args {
            Args::Select { paths, mode } => select(call, &paths, mode).await,
            Args::Raycast(ray) => {
                let (answer, gaps) = call.counting_gaps(raycast(call, &ray)).await?;
                Ok(gaps.bare_notes().fold(answer, Answer::note))
            }
            Args::Focus(focus) => camera::focus(call, &focus).await,
            Args::Camera(placement) => camera::place(call, &placement).await,
        }
    }
}

async fn select(call: &Call, paths: &[String], mode: SelectMode) -> Result<Answer> {
    let selected = call.request(&Select { paths: Path::parse_all(paths)?, mode, max_listed: MAX_LISTED }).await?;
    if selected.count == 0 {
        return Ok(Answer::said("Nothing is selected.", selected));
    }
    let summary = format!("{} selected", count(selected.count, "instance"));
    let text = table::of(&["path", "className"], &selected.selection);
    let note = match selected.count > MAX_LISTED {
        true => format!("{summary}; the first {MAX_LISTED} are listed"),
        false => summary.clone(),
    };
    Ok(Answer::new(summary, text, selected).note(note))
}

async fn raycast(call: &Call, ray: &Ray) -> Result<Answer> {
    let (origin, studs) = (vector3("origin", &ray.origin)?, ray.max_distance.unwrap_or(DEFAULT_RAY_STUDS));
    let reach = (heading("direction", vector3("direction", &ray.direction)?)? * studs).into();
    let Some(hit) = call.request(&Raycast { origin, reach, ignore: Path::parse_all(&ray.ignore)? }).await? else {
        let sentence = format!("The ray hit nothing within {studs} studs.");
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

/// Nothing for a vector too short to have a direction.
fn unit(vector: DVec3) -> Option<DVec3> {
    (vector.length() > 1e-6).then(|| vector.normalize())
}

fn heading(argument: &str, direction: Vector) -> Result<DVec3> {
    unit(direction.into()).ok_or_else(|| {
        Error::bad_params(argument, "format", format!("`{argument}` is zero, so it points nowhere."))
            .hint(r#"Give a direction such as "0, -1, 0"."#)
    })
}
