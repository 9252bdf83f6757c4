//! Values as the plugin's `Values` module writes and reads them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{Shape, Value};
use crate::place::Path;
use crate::place::bytes::Bytes;

fn number_to_wire(number: f64) -> Json {
    match number.is_finite() && number.to_bits() != (-0.0f64).to_bits() {
        true => number.into(),
        false => super::float(number).into(),
    }
}

fn number_from_wire(wire: &Json) -> Result<f64, String> {
    wire.as_f64().or_else(|| wire.as_str()?.parse().ok()).ok_or_else(|| format!("{wire} is not a number"))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tagged = |kind: &str, parts: Json| json!({ "t": kind, "v": parts });
        let wire = match self {
            Self::Nil => json!({ "t": "nil" }),
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => match number_to_wire(*number) {
                special @ Json::String(_) => tagged("number", special),
                plain => plain,
            },
            Self::Text(bytes) => return bytes.serialize(serializer),
            Self::Numbers(shape, numbers) => {
                tagged(&shape.name(), numbers.iter().copied().map(number_to_wire).collect())
            }
            Self::Enum { kind, item } => tagged("EnumItem", json!([kind, item])),
            Self::Instance(path) => tagged("Instance", json!(path)),
            Self::Font { family, weight, style } => tagged("Font", json!([family, weight, style])),
            Self::FontEnum(item) => tagged("FontEnum", json!(item)),
            Self::Content(uri) => tagged("Content", json!(uri)),
            Self::Axes(sides) => tagged("Axes", json!(sides)),
            Self::Faces(sides) => tagged("Faces", json!(sides)),
            Self::Table { entries, .. } => tagged("table", json!(entries)),
            Self::Other { .. } => json!({ "t": "Other" }),
        };
        wire.serialize(serializer)
    }
}

fn read<T: DeserializeOwned>(parts: Json) -> Result<T, String> {
    serde_json::from_value(parts).map_err(|cause| cause.to_string())
}

#[derive(Deserialize)]
struct Table {
    entries: Vec<(Value, Value)>,
    omitted: usize,
}

impl TryFrom<Json> for Value {
    type Error = String;

    fn try_from(mut wire: Json) -> Result<Self, String> {
        let kind = match &wire {
            Json::Bool(value) => return Ok(Self::Bool(*value)),
            Json::Number(_) => return number_from_wire(&wire).map(Self::Number),
            _ => wire["t"].as_str().unwrap_or("bytes").to_owned(),
        };
        if kind == "bytes" {
            return Bytes::try_from(wire).map(Self::Text);
        }
        let parts = wire["v"].take();
        Ok(match kind.as_str() {
            "nil" => Self::Nil,
            "number" => Self::Number(number_from_wire(&parts)?),
            "EnumItem" => read(parts).map(|(kind, item)| Self::Enum { kind, item })?,
            "Instance" => {
                let text: String = read(parts)?;
                Path::parse(&text).map_or(Self::Other { kind, text }, Self::Instance)
            }
            "Font" => read(parts).map(|(family, weight, style)| Self::Font { family, weight, style })?,
            "Content" => Self::Content(read(parts)?),
            "Axes" => Self::Axes(read(parts)?),
            "Faces" => Self::Faces(read(parts)?),
            "table" => read(parts).map(|Table { entries, omitted }| Self::Table { entries, omitted })?,
            "Other" => read(parts).map(|(kind, text)| Self::Other { kind, text })?,
            _ => {
                let shape = Shape::named(&kind).ok_or_else(|| format!("unknown value type {kind}"))?;
                let numbers: Vec<Json> = read(parts)?;
                Self::Numbers(shape, numbers.iter().map(number_from_wire).collect::<Result<_, _>>()?)
            }
        })
    }
}
