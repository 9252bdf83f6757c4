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
    /// How long the type checker may take over one script.
    pub checker_time: Duration,
    pub checker_memory_mb: u64,
    /// How long a call waits for a person.
    pub approval_time: Duration,
    pub history_age: Duration,
    pub history_bytes: u64,
    pub checkpoint_bytes: u64,
    pub workflow: WorkflowLimits,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WorkflowLimits {
    pub max_steps: u64,
    pub max_timeout_ms: u64,
    pub max_attempts: u64,
    pub max_backoff_ms: u64,
    pub max_live: u64,
}

impl Limits {
    pub fn from_environment() -> Result<Self> {
        let or = |variable, usual| number(variable).map(|number| number.unwrap_or(usual));
        Ok(Self {
            target_idle: Duration::from_secs(or("STUDLINK_TARGET_IDLE_SECONDS", 30 * 60)?),
            host_script_seconds: number("STUDLINK_HOST_SCRIPT_SECONDS")?,
            host_memory_mb: number("STUDLINK_HOST_MEMORY_MB")?,
            checker_time: Duration::from_secs(or("STUDLINK_CHECKER_SECONDS", 5)?),
            checker_memory_mb: or("STUDLINK_CHECKER_MEMORY_MB", 2048)?,
            approval_time: Duration::from_secs(or("STUDLINK_APPROVAL_SECONDS", 120)?),
            history_age: Duration::from_secs(or("STUDLINK_HISTORY_DAYS", 30)? * 24 * 60 * 60),
            history_bytes: or("STUDLINK_HISTORY_MB", 200)? << 20,
            checkpoint_bytes: or("STUDLINK_CHECKPOINT_MB", 1024)? << 20,
            workflow: WorkflowLimits {
                max_steps: or("STUDLINK_WORKFLOW_STEPS", 64)?,
                max_timeout_ms: or("STUDLINK_WORKFLOW_TIMEOUT_MS", 300_000)?,
                max_attempts: or("STUDLINK_WORKFLOW_ATTEMPTS", 5)?,
                max_backoff_ms: or("STUDLINK_WORKFLOW_BACKOFF_MS", 30_000)?,
                max_live: or("STUDLINK_WORKFLOW_RUNS", 8)?,
            },
        })
    }
}

/// Small enough that no sum or product of limits overflows.
fn number(variable: &str) -> Result<Option<u64>> {
    let Some(text) = std::env::var_os(variable).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let number = text.to_string_lossy().trim().parse::<u32>().map_err(|_| {
        Error::client("BAD_SETTING", format!("{variable} must be a whole number from 0 to {}, not {text:?}.", u32::MAX))
    })?;
    Ok(Some(number.into()))
}
