//! Installs the plugin file, which holds this install's secret and port.

mod folders;

use std::fs;
use std::path::{Path, PathBuf};

use studlink_plugin::{Config, FILE_NAME};

use super::installs::Installs;
use super::{Installer, storage};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PluginState {
    Missing,
    Current,
    OtherPort,
    OtherVersion,
    /// It holds another secret, or is not our file at all.
    OtherInstall,
}

impl PluginState {
    /// Completes "The plugin ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Missing => "is not installed",
            Self::Current => "is installed and up to date",
            Self::OtherPort => "looks for Studlink on another port",
            Self::OtherVersion => "is from another version of Studlink",
            Self::OtherInstall => "is damaged, or from another install of Studlink",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PluginStatus {
    pub file: PathBuf,
    pub state: PluginState,
    /// Whether the user chose the folder.
    pub chosen: bool,
}

impl Installer {
    /// The plugin in `folder`, or else in the folder that Studio uses.
    pub fn plugin_status(&self, folder: Option<&Path>, port: u16) -> Result<PluginStatus> {
        let installs = self.installs()?;
        let file = match folder {
            Some(folder) => folder.join(FILE_NAME),
            None => self.plugin_file(&installs)?,
        };
        let state = self.plugin_state(&file, port)?;
        Ok(PluginStatus { file, state, chosen: installs.plugins_folder.is_some() })
    }

    /// Writes the plugin and returns its path. A `folder` given is remembered as the plugins folder.
    pub fn install_plugin(&self, folder: Option<&Path>, port: u16) -> Result<PathBuf> {
        self.change_installs(|installs| {
            let file = match folder {
                Some(folder) => folder.join(FILE_NAME),
                None => self.plugin_file(installs)?,
            };
            self.write_plugin(&file, port)?;
            installs.plugins_folder = folder.map(Path::to_owned).or(installs.plugins_folder.take());
            installs.plugin_files.insert(file.clone());
            Ok(file)
        })
    }

    /// Removes the plugin from `folder`, or else from everywhere that we put it. Returns what was removed.
    pub fn uninstall_plugin(&self, folder: Option<&Path>) -> Result<Vec<PathBuf>> {
        self.change_installs(|installs| {
            let mut files: Vec<_> = match folder {
                Some(folder) => vec![folder.join(FILE_NAME)],
                None => installs.plugin_files.iter().cloned().chain(self.plugin_file(installs)).collect(),
            };
            files.sort();
            files.dedup();
            let mut removed = Vec::new();
            for file in files {
                if remove_plugin(&file, installs)? {
                    removed.push(file);
                }
            }
            Ok(removed)
        })
    }

    /// Chooses the plugins folder, or with `None` follows Studio again. An installed plugin moves along.
    pub fn choose_plugins_folder(&self, folder: Option<PathBuf>, port: u16) -> Result<()> {
        self.change_installs(|installs| {
            let old = self.plugin_file(installs).ok().filter(|file| file.exists());
            let mut chosen = installs.clone();
            chosen.plugins_folder = folder;
            if let (Some(old), Ok(new)) = (old, self.plugin_file(&chosen)) {
                // Compared before writing, since two names can lead to one file.
                let same = old.canonicalize().ok() == new.canonicalize().ok();
                self.write_plugin(&new, port)?;
                if !same {
                    remove_plugin(&old, installs)?;
                }
                installs.plugin_files.insert(new);
            }
            installs.plugins_folder = chosen.plugins_folder;
            Ok(())
        })
    }

    pub(super) fn refresh_plugin(&self, file: &Path, port: u16) -> Result<()> {
        match self.plugin_state(file, port)? {
            PluginState::OtherPort | PluginState::OtherVersion => self.write_plugin(file, port),
            PluginState::Missing | PluginState::Current | PluginState::OtherInstall => Ok(()),
        }
    }

    fn plugin_file(&self, installs: &Installs) -> Result<PathBuf> {
        let folder = installs.plugins_folder.clone().or_else(|| folders::detect(&self.system));
        folder.map(|folder| folder.join(FILE_NAME)).ok_or_else(|| {
            Error::platform("NO_PLUGINS_FOLDER", "Roblox Studio was not found. On Linux it runs in Vinegar.")
                .hint("Start Studio there once, or choose its plugins folder in Settings or with --dir.")
        })
    }

    fn plugin_state(&self, file: &Path, port: u16) -> Result<PluginState> {
        if !file.exists() {
            return Ok(PluginState::Missing);
        }
        let bytes = fs::read(file).map_err(|cause| storage::failed("read", file, cause))?;
        let text = String::from_utf8_lossy(&bytes);
        let secret = &self.settings.load()?.secret;
        Ok(if text == Config::new(port, secret).model() {
            PluginState::Current
        } else if !text.contains(secret) {
            PluginState::OtherInstall
        } else if text.contains(&format!("port = {port}, secret")) {
            PluginState::OtherVersion
        } else {
            PluginState::OtherPort
        })
    }

    fn write_plugin(&self, file: &Path, port: u16) -> Result<()> {
        // Studio reloads a plugin whose file is touched.
        if self.plugin_state(file, port)? == PluginState::Current {
            return Ok(());
        }
        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder).map_err(|cause| storage::failed("create", folder, cause))?;
        }
        storage::write_atomically(file, Config::new(port, &self.settings.load()?.secret).model().as_bytes())
    }
}

fn remove_plugin(file: &Path, installs: &mut Installs) -> Result<bool> {
    let present = file.exists();
    if present {
        fs::remove_file(file).map_err(|cause| storage::failed("remove", file, cause))?;
    }
    installs.plugin_files.remove(file);
    Ok(present)
}
