//! The MCP endpoint, the bridge to Studio, and the tools between them.

pub mod error;
pub mod place;

pub use error::{Error, Result};
