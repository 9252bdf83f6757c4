//! Reads the datatypes that are lists of numbers. Every character must mean something: nothing is
//! skipped, and a surplus number is an error.

use rbx_types::BrickColor;
use serde_json::Value as Json;

use super::{Shape, angles, objects, sequences};
use crate::place::{excerpt, suggest};

/// Why a value could not be read, as the end of a sentence.
pub type Parsed<T> = Result<T, String>;

/// Reads an argument such as `"0, 5, 0"`, for tools that take positions and directions.
pub fn vector3(argument: &str, text: &str) -> crate::Result<[f64; 3]> {
    let numbers = shaped(Shape::Vector3, &text.into()).and_then(|numbers| match numbers[..] {
        [x, y, z] if numbers.iter().all(|number| number.is_finite()) => Ok([x, y, z]),
        _ => Err("it must be finite".to_owned()),
    });
    numbers.map_err(|cause| {
        crate::Error::bad_params(argument, "format", format!("`{argument}` is not a vector: {cause}."))
            .hint("Write it like \"0, 5, -2.5\".")
    })
}

pub fn scalar(input: &Json) -> Parsed<f64> {
    match input {
        Json::String(text) => word(text.trim()),
        _ => input.as_f64().ok_or_else(|| format!("{} is not a number", excerpt(&input.to_string()))),
    }
}

fn word(text: &str) -> Parsed<f64> {
    match text {
        "math.huge" => Ok(f64::INFINITY),
        "-math.huge" => Ok(f64::NEG_INFINITY),
        _ => text.parse().map_err(|_| format!("\"{}\" is not a number", excerpt(text))),
    }
}

/// As the engine will store it, so that a value given back compares equal.
pub fn single_precision(number: f64) -> Parsed<f64> {
    let stored = f64::from(number as f32);
    match stored.is_finite() == number.is_finite() {
        true => Ok(stored),
        false => Err(format!("{number:e} is too large to store; write \"inf\" for infinity")),
    }
}

pub fn whole(number: f64, bits: i32) -> Parsed<f64> {
    let limit = 2f64.powi(bits - 1);
    // The largest 64-bit integers all read as 2^63.
    let fits = number >= -limit && (number < limit || (bits == 64 && number == limit));
    match fits && number.fract() == 0.0 {
        true => Ok(number),
        false => Err(format!("{} is not a whole number of {bits} bits", super::float(number))),
    }
}

/// The numbers in a text or in nested arrays.
pub fn flatten(input: &Json) -> Parsed<Vec<f64>> {
    match input {
        Json::Array(items) => Ok(items.iter().map(flatten).collect::<Parsed<Vec<_>>>()?.concat()),
        Json::String(text) => text
            .split(|letter: char| letter.is_whitespace() || ",{}[]()".contains(letter))
            .filter(|piece| !piece.is_empty())
            .map(word)
            .collect(),
        _ => Ok(vec![scalar(input)?]),
    }
}

/// Splits `Color3.fromRGB(1, 2, 3)` into `fromRGB` and `1, 2, 3`.
pub fn constructor<'a>(type_name: &str, text: &'a str) -> Option<(&'a str, &'a str)> {
    let call = text.trim().strip_prefix(type_name)?.strip_prefix('.')?;
    match call.split_once('(') {
        Some((name, arguments)) => Some((name, arguments.strip_suffix(')')?)),
        None => Some((call, "")),
    }
}

/// A colour as three channels from 0 to 1.
pub fn color(input: &Json) -> Parsed<Vec<f64>> {
    let bytes = |channels: Vec<f64>| channels.iter().map(|channel| channel / 255.0).collect();
    let from_hex = |text: &str| match hex::decode(text.trim_matches([' ', '"', '\'', '#'])) {
        Ok(channels) => Ok(bytes(channels.into_iter().map(f64::from).collect())),
        Err(_) => Err(format!("\"{}\" is not six hex digits", excerpt(text))),
    };
    let guess_scale = |channels: Vec<f64>| match channels.iter().any(|channel| *channel > 1.0) {
        true => bytes(channels),
        false => channels,
    };
    let text = input.as_str().unwrap_or_default().trim();
    let channels = match (input, constructor("Color3", text)) {
        (Json::Object(fields), _) => {
            let channels = objects::numbers(Shape::Color3, fields)?;
            match fields.get("_type").and_then(Json::as_str) {
                Some("Color3") => bytes(channels),
                Some(_) => channels,
                None => guess_scale(channels),
            }
        }
        (_, Some(("new", arguments))) => flatten(&arguments.into())?,
        (_, Some(("fromRGB", arguments))) => bytes(flatten(&arguments.into())?),
        (_, Some(("fromHex", digits))) => from_hex(digits)?,
        _ if text.starts_with('#') => from_hex(text)?,
        _ if flatten(input)?.iter().any(|channel| *channel > 255.0) => {
            return Err("a channel is above 255".to_owned());
        }
        _ => guess_scale(flatten(input)?),
    };
    expect_count(channels, &[3])
}

fn brick_color(input: &Json) -> Parsed<f64> {
    let input = input.get("name").or(input.get("number")).unwrap_or(input);
    let text = input.as_str().map_or_else(|| input.to_string(), str::to_owned);
    let name = constructor("BrickColor", &text).map_or(&*text, |(_, name)| name).trim_matches([' ', '"', '\'']);
    // The engine turns a name that it does not know into grey, without a word.
    let found = BrickColor::from_name(name).or_else(|| BrickColor::from_number(name.parse().ok()?));
    found.map(|brick| f64::from(brick as u16)).ok_or_else(|| {
        let names: Vec<String> =
            (1..=1032).filter_map(BrickColor::from_number).map(|brick| brick.to_string()).collect();
        let ending = suggest::did_you_mean(name, names.iter().map(String::as_str));
        format!("no BrickColor is named \"{}\"{}", excerpt(name), ending.trim_end_matches('.'))
    })
}

fn expect_count(numbers: Vec<f64>, counts: &[usize]) -> Parsed<Vec<f64>> {
    if counts.contains(&numbers.len()) {
        return Ok(numbers);
    }
    let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
    Err(format!("it takes {} numbers, not {}", counts.join(" or "), numbers.len()))
}

fn from_text(shape: Shape, text: &str) -> Parsed<Vec<f64>> {
    let read = |text: &str| flatten(&text.into());
    let size = if shape == Shape::Vector2 { 2 } else { 3 };
    match (shape, constructor(&shape.name(), text)) {
        (_, Some(("new", arguments))) => read(arguments),
        (Shape::Vector2 | Shape::Vector3, Some(("zero", _))) | (Shape::CFrame, Some(("identity", _))) => {
            Ok(vec![0.0; size])
        }
        (Shape::Vector2 | Shape::Vector3, Some(("one", _))) => Ok(vec![1.0; size]),
        (Shape::UDim2, Some((name @ ("fromScale" | "fromOffset"), arguments))) => {
            let pairs = expect_count(read(arguments)?, &[2])?.into_iter();
            Ok(pairs.flat_map(|it| if name == "fromScale" { [it, 0.0] } else { [0.0, it] }).collect())
        }
        (Shape::CFrame, _) if text.trim_start().starts_with("pos") => {
            let text = &text.trim_start()["pos".len()..];
            let (position, rotation) = text.split_once('|').unwrap_or((text, "rot 0, 0, 0"));
            let rotation = rotation.trim_start().strip_prefix("rot").ok_or("\"rot\" must follow the bar")?;
            Ok([expect_count(read(position)?, &[3])?, expect_count(read(rotation)?, &[3])?].concat())
        }
        (Shape::NumberRange, _) => read(&text.replacen("..", ",", 1)),
        _ => read(text),
    }
}

/// The numbers of a datatype, in the order that the plugin's `Shapes` module builds it from.
pub fn shaped(shape: Shape, input: &Json) -> Parsed<Vec<f64>> {
    let numbers = match (shape, input) {
        (Shape::BrickColor, _) => vec![brick_color(input)?],
        (Shape::Color3, _) => color(input)?,
        (Shape::ColorSequence | Shape::NumberSequence, _) => sequences::keypoints(shape, input)?,
        (_, Json::Object(fields)) => objects::numbers(shape, fields)?,
        (_, Json::String(text)) => from_text(shape, text)?,
        _ => flatten(input)?,
    };
    let mut numbers = match shape {
        Shape::CFrame => expect_count(numbers, &[3, 6, 12])?,
        Shape::NumberRange => expect_count(numbers, &[1, 2])?,
        Shape::PhysicalProperties => expect_count(numbers, &[3, 5, 6])?,
        Shape::Ray => expect_count(numbers, &[6])?,
        Shape::Rect | Shape::UDim2 => expect_count(numbers, &[4])?,
        Shape::UDim | Shape::Vector2 => expect_count(numbers, &[2])?,
        Shape::Vector3 => expect_count(numbers, &[3])?,
        _ => numbers,
    };
    match (shape, &numbers[..]) {
        (Shape::CFrame, [_, _, _]) => numbers.extend(angles::to_matrix([0.0; 3])),
        (Shape::CFrame, &[x, y, z, rx, ry, rz]) => {
            numbers = [&[x, y, z][..], &angles::to_matrix([rx, ry, rz])].concat()
        }
        (Shape::NumberRange, &[only]) => numbers.push(only),
        (Shape::NumberRange, [min, max]) if min > max => {
            return Err("its minimum is above its maximum".to_owned());
        }
        _ => {}
    }
    let is_offset = |position: usize| matches!(shape, Shape::UDim | Shape::UDim2) && position % 2 == 1;
    let stored = numbers.into_iter().enumerate().map(|(position, number)| match is_offset(position) {
        true => whole(number, 32),
        false => single_precision(number),
    });
    stored.collect()
}
