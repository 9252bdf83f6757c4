//! Works out where the camera goes.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Args, heading};
use crate::bridge::Context;
use crate::place::Path;
use crate::place::vectors::{self, Vector, along, cross, length, unit};
use crate::tools::{Answer, Call, USUAL_TIMEOUT};
use crate::{Error, Result};

/// Above, in front and a little to the side.
const USUAL_VIEWPOINT: Vector = [0.45, 0.35, 1.0];
/// What is framed around a bare point.
const POINT_SIZE: Vector = [10.0; 3];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Camera {
    /// A position, then a rotation matrix row by row.
    frame: [f64; 12],
    focus: Vector,
    field_of_view: f64,
}

impl Camera {
    fn position(&self) -> Vector {
        [0, 1, 2].map(|at| self.frame[at])
    }

    fn look(&self) -> Vector {
        [5, 8, 11].map(|at| -self.frame[at])
    }
}

#[derive(Deserialize)]
struct Subject {
    path: String,
    centre: Vector,
    size: Option<Vector>,
}

pub async fn focus(call: &Call, args: &Args) -> Result<Answer> {
    let from = vectors::optional("from", args.from.as_deref())?;
    let from = heading("from", from.unwrap_or(USUAL_VIEWPOINT))?;
    let subject = match (&args.path, vectors::optional("at", args.at.as_deref())?) {
        (Some(path), None) => {
            let bounds = call.request("bounds", json!({ "path": Path::parse(path)? }), USUAL_TIMEOUT);
            bounds.await?
        }
        (None, Some(centre)) => Subject { path: vectors::print(centre), centre, size: None },
        _ => {
            return Err(Error::bad_params("path", "oneOf", r#"op "focus" needs either `path` or `at`."#));
        }
    };
    let size = subject.size.unwrap_or(POINT_SIZE);
    let half_angle = (exchange(call, json!({})).await?.field_of_view / 2.0).to_radians();
    let distance = length(size) / 2.0 / half_angle.tan() * args.padding;
    let camera = exchange(call, aim(along(subject.centre, from, distance), subject.centre)?).await?;
    let output = json!({
        "focused": subject.path,
        "cameraPosition": vectors::print(camera.position()),
        "lookingAt": vectors::print(camera.focus),
        "distance": vectors::measured(distance),
        "subjectSize": vectors::print(size),
    });
    Ok(Answer::json(format!("Pointed the camera at {}", subject.path), output))
}

pub async fn place(call: &Call, args: &Args) -> Result<Answer> {
    let position = vectors::optional("position", args.position.as_deref())?;
    let look_at = vectors::optional("lookAt", args.look_at.as_deref())?;
    let mut camera = exchange(call, json!({})).await?;
    if args.moves_camera() {
        let mut change = match (position, look_at) {
            (None, None) => json!({}),
            (_, Some(target)) => aim(position.unwrap_or(camera.position()), target)?,
            (Some(position), None) => {
                let ahead = length(along(camera.focus, camera.position(), -1.0)).max(1.0);
                aim(position, along(position, camera.look(), ahead))?
            }
        };
        change["fieldOfView"] = args.field_of_view.into();
        camera = exchange(call, change).await?;
    }
    let output = json!({
        "position": vectors::print(camera.position()),
        "lookVector": vectors::print(camera.look()),
        "fieldOfView": vectors::measured(camera.field_of_view),
    });
    Ok(Answer::json(if args.moves_camera() { "Moved the camera" } else { "Read the camera" }, output))
}

async fn exchange(call: &Call, change: Json) -> Result<Camera> {
    if call.session()?.info().context == Context::PlaytestServer {
        return Err(Error::client("NOT_RENDERED", "A playtest's server has a camera that nobody sees.")
            .hint("Use the editor's studioId, or move a player's camera with execute_luau on the client."));
    }
    call.request("camera", change, USUAL_TIMEOUT).await
}

/// A level camera at `position` that faces `target`.
pub fn aim(position: Vector, target: Vector) -> Result<Json> {
    let back = unit(along(position, target, -1.0)).ok_or_else(|| {
        Error::bad_params("lookAt", "format", "The camera cannot look at the very point where it stands.")
    })?;
    // Straight up or down, any heading is level.
    let right = unit(cross([0.0, 1.0, 0.0], back)).unwrap_or([1.0, 0.0, 0.0]);
    let up = cross(back, right);
    let rows = [0, 1, 2].map(|axis| [right[axis], up[axis], back[axis]]);
    Ok(json!({ "frame": ([&position[..], rows.as_flattened()].concat()), "focus": target }))
}
