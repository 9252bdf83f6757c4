//! What a place is made of: paths, values, patches, script text and reflection. No I/O.

pub mod comparison;
pub mod failure;
pub mod line_set;
pub mod log;
pub mod order;
pub mod outcome;
pub mod patch;
pub mod pattern;
pub mod reflection;
pub mod restore;
pub mod scene;
pub mod script;
pub mod selector;
pub mod snapshot;
pub mod sourcemap;
pub mod standard;
pub mod suggest;
pub mod value;
pub(crate) mod vectors;

use std::collections::HashMap;
use std::hash::Hash;

pub use outcome::Outcome;
pub use patch::Patch;
pub use value::Value;

pub use crate::protocol::{Path, bytes, path};

/// An instance as the plugin read it.
pub mod item {
    pub use crate::protocol::ops::Item;
}

/// `1 part`, `2 parts`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    shortened(text, 200)
}

pub(crate) fn shortened(text: &str, max_length: usize) -> String {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// In the order in which each key first comes.
pub fn grouped<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        match *positions.entry(key(&item)).or_insert(groups.len()) {
            position if position < groups.len() => groups[position].push(item),
            _ => groups.push(vec![item]),
        }
    }
    groups
}

/// A plain enum's variant, as answers spell it.
pub(crate) fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}
