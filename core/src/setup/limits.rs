//! Limits that `STUDLINK_*` variables can change. `docs/configuration.md` lists them.

use std::time::Duration;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limits {
    /// How long the only open place stays an idle caller's target.
    pub target_idle: Duration,
    /// How long Luau may run in a place host without yielding. 0 is no limit.
    pub host_script_seconds: Option<u64>,
    /// How much memory Luau may hold in a place host. 0 is no limit.
    pub host_memory_mb: Option<u64>,
}

impl Limits {
    pub fn from_environment() -> Result<Self> {
        let seconds =
            |name, usual| Ok::<_, Error>(Duration::from_secs(number(name)?.unwrap_or(usual)));
        Ok(Self {
            target_idle: seconds("STUDLINK_TARGET_IDLE_SECONDS", 30 * 60)?,
            host_script_seconds: number("STUDLINK_HOST_SCRIPT_SECONDS")?,
            host_memory_mb: number("STUDLINK_HOST_MEMORY_MB")?,
        })
    }
}

/// Small enough that no sum or product of limits overflows.
fn number(variable: &str) -> Result<Option<u64>> {
    let Some(text) = std::env::var_os(variable).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let number = text.to_string_lossy().trim().parse::<u32>().map_err(|_| {
        Error::client(
            "BAD_SETTING",
            format!(
                "{variable} must be a whole number from 0 to {}, not {text:?}.",
                u32::MAX
            ),
        )
    })?;
    Ok(Some(number.into()))
}
