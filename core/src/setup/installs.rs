//! What Studlink has put into other programs' folders, so that it can keep that up to date and take it out again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Home, SettingsStore, System, storage};
use crate::{Error, Result};

const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Installs {
    version: u32,
    /// The user's choice, in place of the folder that Studio names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugins_folder: Option<PathBuf>,
    #[serde(default)]
    pub plugin_files: BTreeSet<PathBuf>,
    /// The user's choice of config file, by client.
    #[serde(default)]
    pub chosen_configs: BTreeMap<String, PathBuf>,
    #[serde(default)]
    pub entries: Vec<WrittenEntry>,
    /// Clients that the user removed, which `studlink stdio` must not bring back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub removed_clients: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WrittenEntry {
    pub client: String,
    pub file: PathBuf,
    pub route: Route,
}

/// How a client reaches the service.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Route {
    Http,
    Stdio,
    /// Over stdio, with our program named as the Linux side sees it.
    Wsl {
        program: String,
    },
}

/// Adds Studlink to Studio and to AI clients on one computer.
pub struct Installer {
    pub system: System,
    pub settings: SettingsStore,
}

impl Installer {
    pub fn new(system: System, home: Home) -> Self {
        Self { system, settings: SettingsStore::new(home) }
    }

    /// Brings the installed plugin and every entry that we wrote in line with this program and
    /// `port`. What the user has since removed stays removed. Returns what could not be updated.
    pub fn refresh(&self, port: u16) -> Vec<Error> {
        if !self.installs_file().exists() {
            return Vec::new();
        }
        let refreshed = self.change_installs(|installs| {
            let plugins = installs.plugin_files.iter().map(|file| self.refresh_plugin(file, port));
            let entries = installs.entries.iter().map(|entry| self.refresh_entry(entry, port));
            Ok(plugins.chain(entries).filter_map(Result::err).collect())
        });
        refreshed.unwrap_or_else(|error| vec![error])
    }

    pub(super) fn installs(&self) -> Result<Installs> {
        let empty = || Installs { version: VERSION, ..Installs::default() };
        Ok(storage::read(&self.installs_file(), VERSION)?.unwrap_or_else(empty))
    }

    /// Runs `change` with no other Studlink process installing. What it noted is kept even if it then fails.
    pub(super) fn change_installs<T>(&self, change: impl FnOnce(&mut Installs) -> Result<T>) -> Result<T> {
        let _turn = storage::take_lock(&self.installs_file().with_extension("lock"))?;

        let before = self.installs()?;
        let mut installs = before.clone();
        let outcome = change(&mut installs);
        if installs != before {
            storage::write(&self.installs_file(), &installs)?;
        }
        outcome
    }

    fn installs_file(&self) -> PathBuf {
        self.settings.home().folder().join("installs.json")
    }
}
