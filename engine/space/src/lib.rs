//! The shapes of a place's parts and terrain, and queries on them. In 64 bits, since places are large and parts thin.

mod casts;
mod filter;
mod hulls;
mod index;
mod overlaps;
mod solid;
mod terrain;

pub use casts::Hit;
pub use filter::Filter;
pub use index::Space;
pub use overlaps::Fit;
pub use solid::Solid;
