//! One changed value, for a person to read: colours run from 0 to 255, and a move is an offset.

use rbx_types::{Color3uint8, Variant};
use serde_json::Value as Json;
use studlink_dom::Id;
use studlink_dom::differences::{Changed, Field, Pair};
use studlink_formats::{target_of, values};

use super::{Deed, Paths, Places, Told};
use crate::place::bytes::visible;
use crate::place::reflection::Catalog;
use crate::place::value::{PrintValue, Type, Value, axes, float, of_variant};
use crate::place::{count, excerpt, script};

const SOURCE: &str = "Source";

impl Told {
    fn new(field: &Field, before: String, after: String) -> Self {
        Self { name: field.to_string(), before, after, is_colour: false, diff: None }
    }

    fn of_texts(before: &[u8], after: &[u8]) -> Self {
        let diff = Some(script::unified_diff(before, after));
        Self { diff, ..Self::new(&Field::Property(SOURCE), String::new(), String::new()) }
    }
}

pub(super) fn bytes_of(value: &Option<Variant>) -> Vec<u8> {
    value.as_ref().and_then(values::bytes).unwrap_or_default().into_owned()
}

pub(super) fn tell(places: &Places, pair: Pair, Changed { field, before, after }: &Changed) -> Told {
    let said = |text: &str| Told::new(field, String::new(), text.to_owned());
    match (field, before, after) {
        (Field::Tag(_), ..) => said(if after.is_some() { "added" } else { "removed" }),
        (Field::Property(SOURCE), ..) => Told::of_texts(&bytes_of(before), &bytes_of(after)),
        (_, Some(from), Some(to)) if let Some(moved) = offset(from, to) => said(&moved),
        _ => {
            let show = |paths, id, value: &Option<Variant>| {
                value.as_ref().map_or_else(|| "none".to_owned(), |value| shown(paths, id, field, value))
            };
            let is_colour = [before, after].into_iter().flatten().all(|value| colour(value).is_some());
            let (before, after) = (show(&places.old, pair.old, before), show(&places.new, pair.new, after));
            if before == after { said("differs") } else { Told { is_colour, ..Told::new(field, before, after) } }
        }
    }
}

/// What tells a person most about an instance that was added or removed.
pub(super) fn looks(paths: &Paths, id: Id, deed: Deed) -> Vec<Told> {
    let value = |name| Some(paths.tree.read(id, paths.tree[id].class.property(name)?)?.into_owned());
    if paths.tree.is_a(id, "LuaSourceContainer") {
        let text = bytes_of(&value(SOURCE));
        return vec![if deed == Deed::Added { Told::of_texts(b"", &text) } else { Told::of_texts(&text, b"") }];
    }
    let told = |name| {
        let (field, value) = (Field::Property(name), value(name)?);
        let told = Told::new(&field, String::new(), shown(paths, id, &field, &value));
        Some(Told { is_colour: colour(&value).is_some(), ..told })
    };
    ["Size", "Color"].into_iter().filter(|_| paths.tree.is_a(id, "BasePart")).filter_map(told).collect()
}

/// Rounded, since the parts of one model move by amounts that differ in their last bits.
fn offset(from: &Variant, to: &Variant) -> Option<String> {
    let frame = |value: &Variant| match value {
        Variant::CFrame(frame) | Variant::OptionalCFrame(Some(frame)) => Some(*frame),
        _ => None,
    };
    let (from, to) = (frame(from)?, frame(to)?);
    let (start, end) = (axes(from.position), axes(to.position));
    let by = [0, 1, 2].map(|axis| ((f64::from(end[axis]) - f64::from(start[axis])) * 100.0).round() / 100.0 + 0.0);
    (from.orientation == to.orientation && by != [0.0; 3]).then(|| format!("moved by {}", by.map(float).join(", ")))
}

/// In quotes, on one line.
pub fn text(bytes: &[u8]) -> String {
    Json::from(excerpt(&visible(bytes))).to_string()
}

fn colour(value: &Variant) -> Option<Color3uint8> {
    match value {
        Variant::Color3(it) => Some((*it).into()),
        Variant::Color3uint8(it) => Some(*it),
        _ => None,
    }
}

pub(super) fn declared(paths: &Paths, id: Id, field: &Field) -> Option<Type> {
    let Field::Property(name) = field else { return None };
    Some(Catalog::default().property(&paths.tree[id].class.name, name)?.declared)
}

fn shown(paths: &Paths, id: Id, field: &Field, value: &Variant) -> String {
    if let Some(target) = target_of(value) {
        return paths.tree.find(target).map_or_else(|| "nil".to_owned(), |target| paths.of(target));
    }
    let declared = declared(paths, id, field).filter(|_| matches!(value, Variant::Enum(_)));
    match (value, of_variant(value, declared.as_ref())) {
        _ if let Some(it) = colour(value) => format!("{}, {}, {}", it.r, it.g, it.b),
        (Variant::Ref(_), _) => "nil".to_owned(),
        (Variant::Int64(it), _) => it.to_string(),
        (Variant::Float32(it), _) => it.to_string(),
        (Variant::Enum(it), None) => it.to_u32().to_string(),
        (Variant::OptionalCFrame(None), _) => "none".to_owned(),
        (_, Some(Value::Nil)) => "default".to_owned(),
        (_, Some(Value::Enum { item, .. })) => item,
        (_, Some(Value::Content(uri))) => text(uri.as_bytes()),
        (_, Some(Value::Text(it))) if str::from_utf8(&it.0).is_ok() && !it.0.contains(&0) => text(&it.0),
        (_, Some(Value::Text(it))) => count(it.0.len(), "byte"),
        (_, Some(other)) => match other.to_output(None) {
            Json::String(printed) => excerpt(&printed),
            printed => printed.to_string(),
        },
        (_, None) => format!("a {:?}", value.ty()),
    }
}
