//! Values as files hold them, to and from those that the plugin exchanges. References are left to the caller.

use rbx_types::{
    BrickColor, CFrame, Color3, ColorSequence, ColorSequenceKeypoint, Enum, Font, FontStyle, FontWeight, Matrix3,
    NumberRange, NumberSequence, NumberSequenceKeypoint, PhysicalProperties, Rect, UDim, UDim2, Variant, Vector2,
    Vector3,
};
use studlink_dom::reflection::EnumItem;
use studlink_formats::values;

use super::{Shape, Type, Value};
use crate::place::bytes::Bytes;

const AXES: [&str; 3] = ["X", "Y", "Z"];
const FACES: [&str; 6] = ["Right", "Top", "Back", "Left", "Bottom", "Front"];

pub fn axes(vector: Vector3) -> [f32; 3] {
    [vector.x, vector.y, vector.z]
}

/// `None` for a value that a plugin cannot give exactly. `declared` names the enum of a bare number.
pub fn of_variant(variant: &Variant, declared: Option<&Type>) -> Option<Value> {
    let shaped = |shape, numbers: &[f32]| Value::Numbers(shape, numbers.iter().map(|it| f64::from(*it)).collect());
    let udim = |it: &UDim| [f64::from(it.scale), f64::from(it.offset)];
    let sides = |names: &[&str], bits: u8| {
        names.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|(name, _)| (*name).to_owned()).collect()
    };
    let item = |kind: &str, number| {
        Some(Value::Enum { kind: kind.to_owned(), item: EnumItem::with_value(kind, number)?.name.to_owned() })
    };
    Some(match variant {
        Variant::Bool(it) => Value::Bool(*it),
        Variant::Int32(it) => Value::Number((*it).into()),
        Variant::Int64(it) => Value::Number(Some(*it as f64).filter(|number| *number as i64 == *it)?),
        Variant::Float32(it) => Value::Number((*it).into()),
        Variant::Float64(it) => Value::Number(*it),
        Variant::BrickColor(it) => Value::Numbers(Shape::BrickColor, vec![(*it as u16).into()]),
        Variant::Color3(it) => shaped(Shape::Color3, &[it.r, it.g, it.b]),
        Variant::Color3uint8(it) => return of_variant(&Color3::from(*it).into(), declared),
        Variant::Vector2(it) => shaped(Shape::Vector2, &[it.x, it.y]),
        Variant::Vector3(it) => shaped(Shape::Vector3, &axes(*it)),
        Variant::UDim(it) => Value::Numbers(Shape::UDim, udim(it).into()),
        Variant::UDim2(it) => Value::Numbers(Shape::UDim2, [udim(&it.x), udim(&it.y)].concat()),
        Variant::NumberRange(it) => shaped(Shape::NumberRange, &[it.min, it.max]),
        Variant::Rect(it) => shaped(Shape::Rect, &[it.min.x, it.min.y, it.max.x, it.max.y]),
        Variant::Ray(it) => shaped(Shape::Ray, &[it.origin, it.direction].map(axes).concat()),
        Variant::CFrame(it) | Variant::OptionalCFrame(Some(it)) => shaped(
            Shape::CFrame,
            &[it.position, it.orientation.x, it.orientation.y, it.orientation.z].map(axes).concat(),
        ),
        Variant::NumberSequence(it) => {
            let points = it.keypoints.iter().flat_map(|it| [it.time, it.value, it.envelope]);
            shaped(Shape::NumberSequence, &Vec::from_iter(points))
        }
        Variant::ColorSequence(it) => {
            let points = it.keypoints.iter().flat_map(|it| [it.time, it.color.r, it.color.g, it.color.b]);
            shaped(Shape::ColorSequence, &Vec::from_iter(points))
        }
        Variant::PhysicalProperties(PhysicalProperties::Default) => Value::Nil,
        Variant::PhysicalProperties(PhysicalProperties::Custom(it)) => {
            let weights = [it.friction_weight(), it.elasticity_weight(), it.acoustic_absorption()];
            shaped(Shape::PhysicalProperties, &[[it.density(), it.friction(), it.elasticity()], weights].concat())
        }
        Variant::Axes(it) => Value::Axes(sides(&AXES, it.bits())),
        Variant::Faces(it) => Value::Faces(sides(&FACES, it.bits())),
        Variant::Font(it) => Value::Font {
            family: it.family.clone(),
            weight: format!("{:?}", it.weight),
            style: format!("{:?}", it.style),
        },
        Variant::Content(it) if it.as_object().is_none() => Value::Content(it.as_uri().unwrap_or_default().to_owned()),
        Variant::EnumItem(it) => item(&it.ty, it.value)?,
        Variant::Enum(it) if let Some(Type::Enum(kind)) = declared => item(kind, it.to_u32())?,
        _ => Value::Text(Bytes(values::bytes(variant)?.into_owned())),
    })
}

/// For the types that services and attributes have. `declared` is `None` for an attribute.
pub fn to_variant(value: &Value, declared: Option<&Type>) -> Option<Variant> {
    let number_of = |kind: &str, item: &str| Some(EnumItem::named(kind, item)?.value);
    Some(match (value, declared) {
        (Value::Bool(it), _) => (*it).into(),
        (Value::Number(it), Some(Type::Float32)) => (*it as f32).into(),
        (Value::Number(it), Some(Type::Int32)) => (*it as i32).into(),
        (Value::Number(it), Some(Type::Int64)) => (*it as i64).into(),
        (Value::Number(it), _) => (*it).into(),
        (Value::Text(it), _) => values::string(&it.0),
        (Value::Content(uri), _) => uri.as_str().into(),
        (Value::Enum { kind, item }, Some(_)) => Enum::from_u32(number_of(kind, item)?).into(),
        (Value::Enum { kind, item }, None) => {
            rbx_types::EnumItem { ty: kind.clone(), value: number_of(kind, item)? }.into()
        }
        (Value::Font { family, weight, style }, _) => {
            let weight = FontWeight::from_u16(number_of("FontWeight", weight)? as u16)?;
            Font::new(family, weight, FontStyle::from_u8(number_of("FontStyle", style)? as u8)?).into()
        }
        (Value::Numbers(shape, numbers), _) => {
            of_numbers(*shape, &Vec::from_iter(numbers.iter().map(|it| *it as f32)))?
        }
        _ => return None,
    })
}

fn of_numbers(shape: Shape, numbers: &[f32]) -> Option<Variant> {
    let vector = |at: usize| Vector3::new(numbers[at], numbers[at + 1], numbers[at + 2]);
    let point = |at: usize| Vector2::new(numbers[at], numbers[at + 1]);
    let udim = |at: usize| UDim::new(numbers[at], numbers[at + 1] as i32);
    let color = |it: &[f32]| Color3::new(it[0], it[1], it[2]);
    Some(match (shape, numbers.len()) {
        (Shape::BrickColor, 1) => BrickColor::from_number(numbers[0] as u16)?.into(),
        (Shape::CFrame, 12) => CFrame::new(vector(0), Matrix3::new(vector(3), vector(6), vector(9))).into(),
        (Shape::Color3, 3) => color(numbers).into(),
        (Shape::NumberRange, 2) => NumberRange::new(numbers[0], numbers[1]).into(),
        (Shape::Rect, 4) => Rect::new(point(0), point(2)).into(),
        (Shape::UDim, 2) => udim(0).into(),
        (Shape::UDim2, 4) => UDim2::new(udim(0), udim(2)).into(),
        (Shape::Vector2, 2) => point(0).into(),
        (Shape::Vector3, 3) => vector(0).into(),
        (Shape::ColorSequence, _) => {
            let points = numbers.chunks_exact(4).map(|it| ColorSequenceKeypoint::new(it[0], color(&it[1..])));
            ColorSequence { keypoints: points.collect() }.into()
        }
        (Shape::NumberSequence, _) => {
            let points = numbers.chunks_exact(3).map(|it| NumberSequenceKeypoint::new(it[0], it[1], it[2]));
            NumberSequence { keypoints: points.collect() }.into()
        }
        _ => return None,
    })
}
