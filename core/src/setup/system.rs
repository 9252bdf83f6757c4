//! The facts about this computer from which other programs' folders are worked out.
//!
//! They are plain data, so that every system's paths can be tested on any system.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Windows,
    MacOs,
    Linux,
}

#[derive(Debug, Clone)]
pub struct System {
    pub os: Os,
    /// The user's home folder.
    pub home: PathBuf,
    /// The environment, with names in upper case.
    pub variables: BTreeMap<String, OsString>,
    /// The `studlink` program that clients are told to start.
    pub program: PathBuf,
}

impl System {
    pub fn current() -> Result<Self> {
        let os = if cfg!(windows) {
            Os::Windows
        } else if cfg!(target_os = "macos") {
            Os::MacOs
        } else {
            Os::Linux
        };
        let variables =
            std::env::vars_os().map(|(name, value)| (name.to_string_lossy().to_uppercase(), value)).collect();
        let home = std::env::home_dir().ok_or_else(|| Error::platform("NO_HOME", "This user has no home folder."))?;
        let program = std::env::current_exe().map_err(Error::internal)?;
        Ok(Self { os, home, variables, program })
    }

    /// The folder that a variable names. An empty variable counts as unset.
    pub fn folder(&self, variable: &str) -> Option<PathBuf> {
        self.variables.get(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// A path below the home folder.
    pub fn in_home(&self, path: &str) -> PathBuf {
        join(&self.home, path)
    }

    /// Where desktop programs keep their settings.
    pub fn app_config(&self) -> PathBuf {
        match self.os {
            Os::Windows => self.folder("APPDATA").unwrap_or_else(|| self.in_home("AppData/Roaming")),
            Os::MacOs => self.in_home("Library/Application Support"),
            Os::Linux => self.xdg_config(),
        }
    }

    pub fn xdg_config(&self) -> PathBuf {
        self.folder("XDG_CONFIG_HOME").unwrap_or_else(|| self.in_home(".config"))
    }

    pub fn local_app_data(&self) -> PathBuf {
        self.folder("LOCALAPPDATA").unwrap_or_else(|| self.in_home("AppData/Local"))
    }

    /// Whether a terminal would find `command`.
    pub fn has_command(&self, command: &str) -> bool {
        let endings: &[&str] = if self.os == Os::Windows { &[".exe", ".cmd"] } else { &[""] };
        self.variables
            .get("PATH")
            .into_iter()
            .flat_map(std::env::split_paths)
            .any(|folder| endings.iter().any(|ending| folder.join(format!("{command}{ending}")).is_file()))
    }
}

/// Joins a path that is written with `/`, so that it prints with the system's own separator.
pub fn join(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |folder, name| folder.join(name))
}

/// The folders directly inside `folder`, by name. None if it cannot be read.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}
