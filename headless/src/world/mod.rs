//! The instances of one DataModel, as plain data.

pub mod class;
mod properties;
mod transfer;
mod tree;

pub use properties::{ATTRIBUTES, TAGS, attributes_in, tags_in};
pub use tree::{Change, Id, Realm, Tree};
