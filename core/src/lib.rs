//! The MCP endpoint, the bridge to Studio, and the tools between them.

pub mod bridge;
pub mod changes;
pub mod error;
pub mod place;
pub mod secrets;
pub mod setup;
pub mod sync;
pub mod tools;

pub use error::{Error, Result};
