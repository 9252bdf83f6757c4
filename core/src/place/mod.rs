//! What a place is made of: paths, values, patches, script text and reflection. No I/O.

pub mod suggest;
