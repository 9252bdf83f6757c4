//! Dotted paths: `Workspace.Map.Part[2]`, `Workspace["v1.2"]`, `@mcp:3fa9c1-12.Handle`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::bytes::{Bytes, unescape};

const HANDLE: &str = "@mcp:";
/// Names an instance that the same patch creates, by the `id` it was given.
pub const NEW: &str = "@new:";
const MAX_PATH_BYTES: usize = 16_384;

/// Serialises to what the plugin resolves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Path {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    segments: Vec<Segment>,
    /// What to try if the segments name nothing: its dots and brackets may be parts of names.
    #[serde(skip_serializing_if = "Option::is_none")]
    loose: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Segment {
    pub name: Bytes,
    /// Which of the siblings of that name, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadPath {
    pub text: String,
    /// To follow the path in a sentence: "is empty".
    pub cause: String,
}

impl Path {
    pub fn root() -> Self {
        Self { text: "game".to_owned(), start: None, segments: Vec::new(), loose: None }
    }

    /// The root if there is no path.
    pub fn or_root(text: Option<&str>) -> Result<Self, BadPath> {
        text.map_or_else(|| Ok(Self::root()), Self::parse)
    }

    pub fn parse_all<T: AsRef<str>>(texts: &[T]) -> Result<Vec<Self>, BadPath> {
        texts.iter().map(|text| Self::parse(text.as_ref())).collect()
    }

    pub fn parse(text: &str) -> Result<Self, BadPath> {
        let bad = |cause: &str| BadPath { text: text.to_owned(), cause: cause.to_owned() };
        if text.bytes().all(|byte| byte == b'.') {
            return Err(bad("is empty"));
        }
        if text.len() > MAX_PATH_BYTES {
            return Err(bad(&format!("is longer than {MAX_PATH_BYTES} bytes")));
        }

        let (first, after_first) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        let start = (first.starts_with(HANDLE) || first.starts_with(NEW)).then(|| first.to_owned());
        let is_root = first == "game" && (!after_first.starts_with('[') || opens_quote(after_first));
        let body = match start.is_some() || is_root {
            true => after_first.strip_prefix('.').unwrap_or(after_first),
            false => text,
        };

        let mut segments = Vec::new();
        let mut any_quoted = false;
        let mut rest = body;
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix('.') {
                rest = after;
            } else if opens_quote(rest) {
                any_quoted = true;
                segments.push(take_quoted(&mut rest).map_err(|cause| bad(&format!("cannot be read: {cause}")))?);
            } else {
                segments.push(take_plain(&mut rest));
            }
        }
        let loose = (!any_quoted && body.contains(['.', '['])).then(|| body.to_owned());
        Ok(Self { text: text.to_owned(), start, segments, loose })
    }

    /// Whether this is `other`, with `[1]` after one or more names that `other` gives no index.
    pub fn is_first_of(&self, other: &Self) -> bool {
        let fits = |(own, other): (&Segment, &Segment)| {
            own.name == other.name && own.index.unwrap_or(1) == other.index.unwrap_or(1)
        };
        let pairs = || self.segments.iter().zip(&other.segments);
        self.start == other.start
            && self.segments.len() == other.segments.len()
            && pairs().all(fits)
            && pairs().any(|(own, other)| own.index.is_some() && other.index.is_none())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The handle that it starts at, if not at the root.
    pub fn start(&self) -> Option<&str> {
        self.start.as_deref()
    }

    /// The names from the root down. A path that starts at a handle has only those after it.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }
}

fn opens_quote(text: &str) -> bool {
    text.starts_with("[\"") || text.starts_with("['")
}

fn take_plain(rest: &mut &str) -> Segment {
    let ends_here = |at: &usize| rest[*at..].starts_with('.') || opens_quote(&rest[*at..]);
    let end = rest.match_indices(['.', '[']).map(|(at, _)| at).find(ends_here);
    let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    let indexed = piece.rfind('[').and_then(|at| match take_index(&piece[at..])? {
        (index, "") => Some((&piece[..at], index)),
        _ => None,
    });
    match indexed {
        Some((name, index)) => Segment { name: name.into(), index: Some(index) },
        None => Segment { name: piece.into(), index: None },
    }
}

fn take_quoted(rest: &mut &str) -> Result<Segment, String> {
    let (quote, inside) = (rest.as_bytes()[1], &rest[2..]);
    let mut escaped = false;
    let end = inside.bytes().position(|byte| {
        let closes = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    let end = end.ok_or("a quote is not closed")?;
    let after = inside[end + 1..].strip_prefix(']').ok_or("a quoted name must end in ]")?;
    let (index, after) = take_index(after).map_or((None, after), |(index, after)| (Some(index), after));
    if !(after.is_empty() || after.starts_with('.') || opens_quote(after)) {
        return Err("a dot must follow ]".to_owned());
    }
    *rest = after;
    Ok(Segment { name: Bytes(unescape(&inside[..end])?), index })
}

fn take_index(text: &str) -> Option<(u32, &str)> {
    let (digits, after) = text.strip_prefix('[')?.split_once(']')?;
    let index = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((index, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<(String, Option<u32>)> {
        let name = |segment: &Segment| (crate::bytes::visible(&segment.name.0), segment.index);
        Path::parse(text).unwrap().segments().iter().map(name).collect()
    }

    #[test]
    fn names_may_be_plain_quoted_or_indexed() {
        let expected = [("Workspace", None), ("v1.2", Some(3)), ("Part", Some(2))];
        assert_eq!(
            names(r#"game.Workspace["v1.2"][3].Part[2]"#),
            expected.map(|(name, index)| (name.to_owned(), index))
        );
    }

    #[test]
    fn a_handle_starts_a_path_and_is_none_of_its_names() {
        assert_eq!(Path::parse("@mcp:ab-1.Handle").unwrap().start.as_deref(), Some("@mcp:ab-1"));
        assert_eq!(names("@mcp:ab-1.Handle"), [("Handle".to_owned(), None)]);
    }

    #[test]
    fn a_bad_path_says_why() {
        assert_eq!(Path::parse("..").unwrap_err().cause, "is empty");
        assert_eq!(Path::parse(r#"Workspace["open"#).unwrap_err().cause, "cannot be read: a quote is not closed");
    }

    #[test]
    fn only_an_index_of_one_makes_a_path_the_first_of_another() {
        let is_first = |own: &str| Path::parse(own).unwrap().is_first_of(&Path::parse("Workspace.Part").unwrap());
        assert_eq!(["Workspace.Part[1]", "Workspace.Part[2]", "Workspace.Part"].map(is_first), [true, false, false]);
    }
}
