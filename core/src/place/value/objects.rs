//! Values written as objects, such as `{"_type": "Vector3", "x": 1, "y": 2, "z": 3}`.

use serde_json::{Map, Value as Json};

use super::Shape;
use super::numbers::{Parsed, flatten};

/// The ways to name a datatype's parts, each in the order of its numbers.
fn layouts(shape: Shape) -> &'static [&'static [&'static str]] {
    const PHYSICAL: &[&str] =
        &["density", "friction", "elasticity", "frictionWeight", "elasticityWeight", "acousticAbsorption"];
    match shape {
        Shape::CFrame => &[
            &["x", "y", "z"],
            &["components"],
            &["position"],
            &["position", "rotation"],
            &["x", "y", "z", "r00", "r01", "r02", "r10", "r11", "r12", "r20", "r21", "r22"],
        ],
        Shape::Color3 => &[&["r", "g", "b"]],
        Shape::NumberRange => &[&["min", "max"], &["min"]],
        Shape::PhysicalProperties => const { &[PHYSICAL.split_at(3).0, PHYSICAL.split_at(5).0, PHYSICAL] },
        Shape::Ray => &[&["ox", "oy", "oz", "dx", "dy", "dz"], &["origin", "direction"]],
        Shape::Rect => &[&["x0", "y0", "x1", "y1"], &["minX", "minY", "maxX", "maxY"]],
        Shape::UDim => &[&["scale", "offset"]],
        Shape::UDim2 => &[&["sx", "ox", "sy", "oy"], &["xScale", "xOffset", "yScale", "yOffset"]],
        Shape::Vector2 => &[&["x", "y"]],
        Shape::Vector3 => &[&["x", "y", "z"]],
        Shape::BrickColor | Shape::ColorSequence | Shape::NumberSequence => &[],
    }
}

/// A field by name, in any case.
pub fn field<'a>(fields: &'a Map<String, Json>, name: &str) -> Option<&'a Json> {
    fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

pub fn numbers(shape: Shape, fields: &Map<String, Json>) -> Parsed<Vec<f64>> {
    let given = fields.keys().filter(|key| *key != "_type").count();
    let parts = layouts(shape)
        .iter()
        .filter(|names| names.len() == given)
        .find_map(|names| names.iter().map(|name| field(fields, name).cloned()).collect::<Option<Json>>());
    match parts {
        Some(parts) => flatten(&parts),
        None => {
            let layouts: Vec<String> = layouts(shape).iter().map(|names| names.join(", ")).collect();
            Err(format!("as an object it has the fields {}", layouts.join("; or ")))
        }
    }
}
