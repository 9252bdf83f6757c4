//! Studio's XML holds bytes where the standard has characters: `&#226;&#157;&#140;` is one emoji, and controls are allowed.

use std::borrow::Cow;

/// The last 256 private code points carry, through the parser, the bytes that it would refuse.
const FIRST_CARRIER: u32 = 0x10_FE00;

pub fn is_refused(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r')
}

fn carrier(byte: u8) -> char {
    char::from_u32(FIRST_CARRIER + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Takes a reference from the start, if it is one that the parser would misread.
fn take_byte(rest: &mut &str) -> Option<u8> {
    let digits = rest.strip_prefix("&#")?;
    let length = digits.bytes().take(4).position(|byte| byte == b';')?;
    let byte = digits[..length].parse().ok().filter(|byte: &u8| !byte.is_ascii() || is_refused(*byte))?;
    *rest = &digits[length + 1..];
    Some(byte)
}

fn push_references(standard: &mut String, mut rest: &str) {
    while let Some(at) = rest.find("&#") {
        standard.push_str(&rest[..at]);
        rest = &rest[at..];
        let bytes = Vec::from_iter(std::iter::from_fn(|| take_byte(&mut rest)));
        if bytes.is_empty() {
            standard.push('&');
            rest = &rest[1..];
        }
        for chunk in bytes.utf8_chunks() {
            standard.push_str(chunk.valid());
            standard.extend(chunk.invalid().iter().copied().map(carrier));
        }
    }
    standard.push_str(rest);
}

/// Borrowed if there is nothing to undo with [`restored`].
pub fn standard(text: &str) -> Cow<'_, str> {
    let has_references = text.match_indices("&#").any(|(at, _)| take_byte(&mut &text[at..]).is_some());
    if !has_references && !text.bytes().any(is_refused) {
        return text.into();
    }
    let (mut standard, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let (markup, later) = rest.split_at(rest.find("<![CDATA[").unwrap_or(rest.len()));
        let (literal, later) = later.split_at(later.find("]]>").unwrap_or(later.len()));
        push_references(&mut standard, markup);
        standard.push_str(literal);
        rest = later;
    }
    standard.chars().map(|it| u8::try_from(it).ok().filter(|byte| is_refused(*byte)).map_or(it, carrier)).collect()
}

/// Whether a standard parser, as Rojo's is, reads other text from it than Studio does.
pub fn is_misread_by_others(xml: &[u8]) -> bool {
    str::from_utf8(xml).is_ok_and(|text| standard(text) != text)
}

/// The bytes that a parsed string stands for.
pub fn restored(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character).checked_sub(FIRST_CARRIER).and_then(|byte| u8::try_from(byte).ok()) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
