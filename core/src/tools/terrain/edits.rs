//! Checks terrain edits and words them for the plugin. All are checked before any is sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::place::value::{rotation_matrix, vector3};
use crate::place::vectors::{self, Vector, along};
use crate::place::{excerpt, suggest};
use crate::{Error, Result};

const CELL_STUDS: f64 = 4.0;
const MOST_CELLS: f64 = 4_000_000.0;
/// Terrain ends this far from the origin on each axis.
const EDGE_STUDS: f64 = 128_000.0;

pub const MATERIALS: &[&str] = &[
    "Air",
    "Asphalt",
    "Basalt",
    "Brick",
    "Cobblestone",
    "Concrete",
    "CrackedLava",
    "Glacier",
    "Grass",
    "Ground",
    "Ice",
    "LeafyGrass",
    "Limestone",
    "Mud",
    "Pavement",
    "Rock",
    "Salt",
    "Sand",
    "Sandstone",
    "Slate",
    "Snow",
    "Water",
    "WoodPlanks",
];

#[derive(Deserialize, JsonSchema)]
pub struct Solid {
    /// Its form.
    #[serde(default)]
    shape: Shape,
    /// Its centre.
    position: String,
    /// block, wedge.
    size: Option<String>,
    /// ball, cylinder.
    radius: Option<f64>,
    /// cylinder.
    height: Option<f64>,
    /// Degrees.
    orientation: Option<String>,
    /// Default Grass. Air carves.
    material: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Shape {
    #[default]
    Block,
    Ball,
    Cylinder,
    Wedge,
}

pub fn fill(solids: &[Solid]) -> Result<Vec<Json>> {
    if solids.is_empty() {
        return Err(Error::missing("shapes", r#"op "fill""#));
    }
    let mut budget = MOST_CELLS;
    (solids.iter().enumerate()).map(|(index, solid)| solid.edit(&format!("shapes[{index}]."), &mut budget)).collect()
}

impl Solid {
    fn edit(&self, prefix: &str, budget: &mut f64) -> Result<Json> {
        let named = |argument: &str| format!("{prefix}{argument}");
        let what = format!("shape {}", json!(self.shape));
        let length = |argument: &str, value: Option<f64>| match value {
            Some(studs) if studs > 0.0 => Ok(studs),
            Some(_) => Err(Error::bad_params(
                &named(argument),
                "exclusiveMinimum",
                format!("`{}` must be more than 0.", named(argument)),
            )),
            None => Err(Error::missing(&named(argument), &what)),
        };
        let is_round = matches!(self.shape, Shape::Ball | Shape::Cylinder);
        let unused = [
            ("size", self.size.is_some() && is_round),
            ("radius", self.radius.is_some() && !is_round),
            ("height", self.height.is_some() && !matches!(self.shape, Shape::Cylinder)),
        ];
        if let Some((argument, _)) = unused.into_iter().find(|(_, is_unused)| *is_unused) {
            let message = format!("{what} does not use `{}`.", named(argument));
            return Err(Error::bad_params(&named(argument), "additionalProperties", message));
        }
        let size = match self.shape {
            Shape::Block | Shape::Wedge => {
                vectors::positive(&named("size"), vectors::needed(&named("size"), self.size.as_deref(), &what)?)?
            }
            Shape::Ball => [length("radius", self.radius)? * 2.0; 3],
            Shape::Cylinder => {
                let width = length("radius", self.radius)? * 2.0;
                [width, length("height", self.height)?, width]
            }
        };
        let centre = vector3(&named("position"), &self.position)?;
        spend(&named("position"), centre, size, budget)?;
        let degrees = vectors::optional(&named("orientation"), self.orientation.as_deref())?;
        Ok(json!({
            "kind": self.shape,
            "frame": ([&centre[..], &rotation_matrix(degrees.unwrap_or_default())].concat()),
            "size": size,
            "radius": self.radius,
            "height": self.height,
            "material": material(&named("material"), self.material.as_deref().unwrap_or("Grass"))?,
        }))
    }
}

pub fn replace(position: Option<&str>, size: Option<&str>, from: Option<&str>, to: Option<&str>) -> Result<Json> {
    const WHAT: &str = r#"op "replace""#;
    let (centre, size) = region(position, size, WHAT)?;
    // The engine takes only a region whose corners lie on the grid.
    let corner = |side: f64, round: fn(f64) -> f64| {
        along(centre, size, side).map(|studs| round(studs / CELL_STUDS) * CELL_STUDS)
    };
    let needed = |argument, name: Option<&str>| material(argument, name.ok_or_else(|| Error::missing(argument, WHAT))?);
    Ok(json!({
        "kind": "replace",
        "low": corner(-0.5, f64::floor),
        "high": corner(0.5, f64::ceil),
        "from": needed("from", from)?,
        "to": needed("to", to)?,
    }))
}

pub fn carve(position: Option<&str>, size: Option<&str>) -> Result<Json> {
    let (centre, size) = region(position, size, "Clearing a box")?;
    let frame = [&centre[..], &rotation_matrix([0.0; 3])].concat();
    Ok(json!({ "kind": Shape::Block, "frame": frame, "size": size, "material": "Air" }))
}

fn region(position: Option<&str>, size: Option<&str>, what: &str) -> Result<(Vector, Vector)> {
    let centre = vectors::needed("position", position, what)?;
    let size = vectors::positive("size", vectors::needed("size", size, what)?)?;
    let mut budget = MOST_CELLS;
    spend("position", centre, size, &mut budget)?;
    Ok((centre, size))
}

/// Takes the cells of a box from what one call may touch.
fn spend(argument: &str, centre: Vector, size: Vector, budget: &mut f64) -> Result<()> {
    *budget -= size.map(|studs| (studs / CELL_STUDS).ceil()).iter().product::<f64>();
    if *budget < 0.0 {
        return Err(Error::client(
            "REGION_TOO_LARGE",
            format!("This covers more than {MOST_CELLS} cells, which would freeze Studio."),
        )
        .hint("Split it into several calls. A cell is 4 studs wide, so 2000 by 64 by 2000 studs fits."));
    }
    if (0..3).any(|axis| centre[axis].abs() + size[axis] / 2.0 > EDGE_STUDS) {
        return Err(Error::bad_params(
            argument,
            "maximum",
            format!("Terrain ends {EDGE_STUDS} studs from the origin."),
        ));
    }
    Ok(())
}

fn material(argument: &str, name: &str) -> Result<&'static str> {
    let name = name.trim_start_matches("Enum.Material.");
    MATERIALS.iter().copied().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let advice = suggest::did_you_mean(name, MATERIALS.iter().copied());
        Error::bad_params(argument, "enum", format!("{:?} is not a terrain material{advice}", excerpt(name)))
            .hint(format!("Terrain can be {}.", MATERIALS.join(", ")))
    })
}
