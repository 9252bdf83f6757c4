//! A colour in a diff, as a creator knows it: from 0 to 255, and by an everyday name.

use eframe::egui::ecolor::hsv_from_rgb;
use eframe::egui::{Color32, Ui};
use serde_json::Value as Json;
use studlink_core::place::outcome::Kind;
use studlink_core::place::reflection::Catalog;

use super::look::{self, Text};

/// Each with the hue at which it ends, in degrees.
const HUES: [(f32, &str); 8] = [
    (15.0, "red"),
    (45.0, "orange"),
    (70.0, "yellow"),
    (165.0, "green"),
    (195.0, "cyan"),
    (255.0, "blue"),
    (290.0, "purple"),
    (345.0, "pink"),
];

/// `None` unless the value is a Color3 with no channel above 1.
pub fn of(class: &str, kind: Kind, name: &str, value: &Json) -> Option<Color32> {
    let text = match kind {
        Kind::Attribute => value.get("value").filter(|_| value["type"] == "Color3")?,
        _ => Catalog::default().property(class, name).filter(|it| it.declared.name() == "Color3").and(Some(value))?,
    };
    let channels: Option<Vec<f32>> = text.as_str()?.split(", ").map(|it| it.parse().ok()).collect();
    let [red, green, blue] = <[f32; 3]>::try_from(channels?).ok()?.map(|it| (it * 255.0).round() as u8);
    Some(Color32::from_rgb(red, green, blue))
}

/// From text like `255, 51, 0`.
pub fn of_bytes(text: &str) -> Option<Color32> {
    let channels: Option<Vec<u8>> = text.split(", ").map(|it| it.parse().ok()).collect();
    let [red, green, blue] = channels?.try_into().ok()?;
    Some(Color32::from_rgb(red, green, blue))
}

pub fn ui(ui: &mut Ui, colour: Color32) {
    look::swatch(ui, colour);
    Text::code(format!("{} ({}, {}, {})", name(colour), colour.r(), colour.g(), colour.b())).show(ui);
}

pub fn name(colour: Color32) -> &'static str {
    let channels = [colour.r(), colour.g(), colour.b()].map(|it| f32::from(it) / 255.0);
    let (hue, saturation, value) = hsv_from_rgb(channels);
    let by_hue = HUES.into_iter().find(|(end, _)| hue * 360.0 < *end).map_or("red", |(_, name)| name);
    match by_hue {
        _ if value < 0.15 => "black",
        _ if saturation < 0.12 && value > 0.92 => "white",
        _ if saturation < 0.12 => "grey",
        "orange" if value < 0.65 => "brown",
        name => name,
    }
}
