//! Positions, sizes and directions in the arguments and answers of tools.

use super::value::{float, vector3};
use crate::{Error, Result};

pub type Vector = [f64; 3];

pub fn optional(argument: &str, text: Option<&str>) -> Result<Option<Vector>> {
    text.map(|text| vector3(argument, text)).transpose()
}

/// `what` is whatever needs it, such as `op "raycast"`.
pub fn needed(argument: &str, text: Option<&str>, what: &str) -> Result<Vector> {
    vector3(argument, text.ok_or_else(|| Error::missing(argument, what))?)
}

pub fn positive(argument: &str, size: Vector) -> Result<Vector> {
    match size.iter().all(|side| *side > 0.0) {
        true => Ok(size),
        false => Err(Error::bad_params(
            argument,
            "exclusiveMinimum",
            format!("Each side of `{argument}` must be more than 0."),
        )),
    }
}

/// Rounded to what the engine's 32 bits can mean for a measurement.
pub fn measured(number: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (number * 1e4).round() / 1e4 + 0.0
}

pub fn print(vector: Vector) -> String {
    vector.map(|number| float(measured(number))).join(", ")
}

pub fn length([x, y, z]: Vector) -> f64 {
    x.hypot(y).hypot(z)
}

/// Nothing for a vector too short to have a direction.
pub fn unit(vector: Vector) -> Option<Vector> {
    let length = length(vector);
    (length > 1e-6).then(|| vector.map(|number| number / length))
}

/// The point that lies `times` of `step` away from `start`.
pub fn along(start: Vector, step: Vector, times: f64) -> Vector {
    [0, 1, 2].map(|axis| start[axis] + step[axis] * times)
}

pub fn cross([a, b, c]: Vector, [x, y, z]: Vector) -> Vector {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}
