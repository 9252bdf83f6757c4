//! What only Windows needs, and the standard library does not offer.

pub mod processes;
pub mod user_path;
