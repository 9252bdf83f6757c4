//! The folder that holds settings and data.

use std::path::{Path, PathBuf};

use directories::BaseDirs;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    pub const VARIABLE: &str = "STUDLINK_HOME";

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// `STUDLINK_HOME`, or else this user's usual place for application data.
    pub fn locate() -> Result<Self> {
        if let Some(folder) = std::env::var_os(Self::VARIABLE).filter(|folder| !folder.is_empty()) {
            return Ok(Self(std::path::absolute(folder).map_err(Error::internal)?));
        }
        let base = BaseDirs::new().ok_or_else(|| {
            Error::platform("NO_HOME", "This user has no home folder.")
                .hint("Set STUDLINK_HOME to a folder for Studlink's settings.")
        })?;
        Ok(Self(if cfg!(any(windows, target_os = "macos")) {
            base.data_local_dir().join("Studlink")
        } else {
            // Not XDG_DATA_HOME: some clients drop it when they start `studlink stdio`.
            base.home_dir().join(".local/share/studlink")
        }))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn settings_file(&self) -> PathBuf {
        self.0.join("settings.json")
    }

    /// Where the running service publishes the address and token of its control API.
    pub fn control_file(&self) -> PathBuf {
        self.0.join("control.json")
    }

    pub fn log_folder(&self) -> PathBuf {
        self.0.join("logs")
    }

    pub fn recovery_folder(&self) -> PathBuf {
        self.0.join("recovery")
    }
}
