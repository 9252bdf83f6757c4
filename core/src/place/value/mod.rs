//! Property and attribute values, between what clients write and what the plugin exchanges.

mod angles;
mod numbers;
mod objects;
mod parse;
mod print;
mod sequences;
mod variants;

pub use angles::to_matrix as rotation_matrix;
pub use numbers::vector3;
pub use parse::ParseValue;
pub use print::{PrintValue, float};
pub use variants::{axes, of_variant, to_variant};

pub use crate::protocol::{Shape, Value};

/// What a property is declared to hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Bool,
    Float32,
    Float64,
    Int32,
    Int64,
    String,
    ContentId,
    Content,
    Enum(String),
    Instance,
    Font,
    Axes,
    Faces,
    Numbers(Shape),
    /// One that no plugin can write, by name.
    Other(String),
}

impl Type {
    /// From the name that the engine, the reflection database or a client uses.
    pub fn named(name: &str) -> Self {
        match name {
            "bool" | "boolean" | "Bool" => Self::Bool,
            "float" | "Float32" => Self::Float32,
            "number" | "double" | "Float64" => Self::Float64,
            "int" | "Int32" => Self::Int32,
            "int64" | "Int64" => Self::Int64,
            "string" | "String" | "ProtectedString" | "Bytes" => Self::String,
            "ContentId" => Self::ContentId,
            "Content" => Self::Content,
            "Instance" | "Ref" => Self::Instance,
            "Font" => Self::Font,
            "Axes" => Self::Axes,
            "Faces" => Self::Faces,
            "CoordinateFrame" => Self::Numbers(Shape::CFrame),
            "Color3Float" => Self::Numbers(Shape::Color3),
            "RectFloat" | "Rect2D" => Self::Numbers(Shape::Rect),
            _ => match (Shape::named(name), name.strip_prefix("Enum.")) {
                (Some(shape), _) => Self::Numbers(shape),
                (_, Some(kind)) => Self::Enum(kind.to_owned()),
                _ => Self::Other(name.to_owned()),
            },
        }
    }

    /// As a script would name it.
    pub fn name(&self) -> String {
        match self {
            Self::Bool => "boolean".to_owned(),
            Self::Float32 | Self::Float64 => "number".to_owned(),
            Self::Int32 | Self::Int64 => "integer".to_owned(),
            Self::String => "string".to_owned(),
            Self::Enum(kind) => format!("Enum.{kind}"),
            Self::Numbers(shape) => shape.name(),
            Self::Other(name) => name.clone(),
            _ => format!("{self:?}"),
        }
    }
}
