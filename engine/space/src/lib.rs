//! The shapes of a place's parts and terrain, queries on them, and how they move. In 64 bits, since places are large and parts thin.

mod casts;
mod filter;
mod finding;
mod groups;
mod hulls;
mod index;
mod level;
mod overlaps;
mod paths;
mod physics;
mod solid;
mod terrain;

pub use casts::Hit;
pub use filter::Filter;
pub use finding::Finding;
pub use groups::{Group, Groups};
pub use hulls::{hull_around, hull_data, hull_scale, hull_triangles};
pub use index::Space;
pub use level::{End, Level, Route, Verdict};
pub use overlaps::Fit;
pub use paths::{Agent, Waypoint};
pub use physics::{Outcome, Physics, Touch, ownership, response};
pub use solid::Solid;
pub use terrain::{Net, Skins};
