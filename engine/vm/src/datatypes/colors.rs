//! `Color3` and `BrickColor`.

use glam::Vec3;
use mlua::{Lua, MultiValue, Result, Value};
use rbx_dom_weak::types::{BrickColor, Color3};
use studlink_dom::brick_colors;

use super::{Call, Datatype, Functions, ToLuau, format, no_member, number_in};
use crate::vm::gaps::not_simulated;

pub fn install(lua: &Lua) -> Result<()> {
    super::install::<Color3>(lua)?;
    super::install::<BrickColor>(lua).map(drop)
}

fn color(channels: impl Into<[f32; 3]>) -> Color3 {
    let [red, green, blue] = channels.into();
    Color3::new(red, green, blue)
}

fn channels(color: Color3) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

fn to_hsv(call: &Call) -> Result<MultiValue> {
    let rgb = channels(call.get(0)?).as_dvec3();
    let (high, strongest) = (rgb.max_element(), rgb.max_position());
    let range = high - rgb.min_element();
    if range == 0.0 {
        return call.give_all([0.0, 0.0, high]);
    }
    let sector = (rgb[(strongest + 1) % 3] - rgb[(strongest + 2) % 3]) / range + 2.0 * strongest as f64;
    call.give_all([sector.rem_euclid(6.0) / 6.0, range / high, high])
}

fn from_hex(text: &str) -> Option<Color3> {
    let digits: Vec<u32> =
        text.strip_prefix('#').unwrap_or(text).chars().map(|it| it.to_digit(16)).collect::<Option<_>>()?;
    let bytes = match digits[..] {
        [red, green, blue] => [red, green, blue].map(|digit| digit * 0x11),
        [_, _, _, _, _, _] => [0, 2, 4].map(|at| digits[at] * 0x10 + digits[at + 1]),
        _ => return None,
    };
    Some(color(bytes.map(|byte| byte as f32 / 255.0)))
}

impl Datatype for Color3 {
    const NAME: &'static str = "Color3";
    const CONSTRUCTORS: Functions = &[
        ("new", |call| call.give(color(call.floats(0)?))),
        ("fromRGB", |call| call.give(color(call.floats(0)?.map(|channel| channel / 255.0)))),
        ("toHSV", to_hsv),
        ("fromHSV", |call| {
            let (hue, saturation, value): (f64, f64, f64) = (call.get(0)?, call.get(1)?, call.get(2)?);
            call.give(color([5.0, 3.0, 1.0].map(|start: f64| {
                let sector = (start + hue * 6.0).rem_euclid(6.0);
                (value - value * saturation * sector.min(4.0 - sector).clamp(0.0, 1.0)) as f32
            })))
        }),
        ("fromHex", |call| match from_hex(&call.get::<String>(0)?) {
            Some(color) => call.give(color),
            None => call.raise("Unable to convert characters to hex value"),
        }),
    ];
    const METHODS: Functions = &[
        ("ToHSV", to_hsv),
        ("ToHex", |call| {
            let [red, green, blue] = (channels(call.get(0)?) * 255.0).round().as_u8vec3().to_array();
            call.give(format!("{red:02x}{green:02x}{blue:02x}").as_str())
        }),
        ("Lerp lerp", |call| {
            let (start, goal) = (channels(call.get(0)?), channels(call.get(1)?));
            call.give(color(start + (goal - start) * call.get::<f32>(2)?))
        }),
    ];

    fn field(&self, name: &str, lua: &Lua) -> Result<Value> {
        match name {
            "R" | "r" => self.r.to_luau(lua),
            "G" | "g" => self.g.to_luau(lua),
            "B" | "b" => self.b.to_luau(lua),
            _ => no_member::<Self, _>(name),
        }
    }

    fn text(&self, lua: &Lua) -> Result<String> {
        format(lua, "%g, %g, %g", channels(*self).to_array())
    }
}

/// An unknown name or number gives grey, not an error.
fn new_brick(call: &Call) -> Result<BrickColor> {
    let found = match call.value(0) {
        _ if call.values.len() >= 3 => Some(brick_colors::nearest(color(call.floats(0)?))),
        Value::String(name) => brick_colors::ALL.iter().copied().find(|brick| *name == brick.to_string()),
        Value::UserData(_) => Some(brick_colors::nearest(call.get(0)?)),
        other => number_in(other).and_then(|number| BrickColor::from_number(number as u16)),
    };
    Ok(found.unwrap_or(BrickColor::MediumStoneGrey))
}

impl Datatype for BrickColor {
    const NAME: &'static str = "BrickColor";
    const CONSTRUCTORS: Functions = &[
        ("new", |call| call.give(new_brick(call)?)),
        ("random Random", |call| call.give(fastrand::choice(brick_colors::ALL.iter().copied()))),
        ("palette", |call| not_simulated(call.lua, "BrickColor.palette")),
        ("White", |call| call.give(Self::White)),
        ("Gray", |call| call.give(Self::MediumStoneGrey)),
        ("DarkGray", |call| call.give(Self::DarkStoneGrey)),
        ("Black", |call| call.give(Self::Black)),
        ("Red", |call| call.give(Self::BrightRed)),
        ("Yellow", |call| call.give(Self::BrightYellow)),
        ("Green", |call| call.give(Self::DarkGreen)),
        ("Blue", |call| call.give(Self::BrightBlue)),
    ];

    fn field(&self, name: &str, lua: &Lua) -> Result<Value> {
        match name {
            "Name" => self.to_string().as_str().to_luau(lua),
            "Number" => (*self as u32).to_luau(lua),
            "Color" => brick_colors::color_of(*self).to_luau(lua),
            "r" | "g" | "b" => brick_colors::color_of(*self).field(name, lua),
            _ => no_member::<Self, _>(name),
        }
    }

    fn text(&self, _: &Lua) -> Result<String> {
        Ok(self.to_string())
    }
}
