//! What the window remembers about itself.

use std::path::PathBuf;

use eframe::egui::ThemePreference;
use serde::{Deserialize, Serialize};
use studlink_core::Result;
use studlink_core::setup::{Home, storage};

const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Serialize, Deserialize)]
struct Preferences {
    version: u32,
    appearance: Appearance,
}

impl Appearance {
    pub fn load(home: &Home) -> Result<Self> {
        Ok(storage::read::<Preferences>(&file(home), VERSION)?.map(|saved| saved.appearance).unwrap_or_default())
    }

    pub fn save(self, home: &Home) -> Result<()> {
        // A file that cannot be read is not written over.
        Self::load(home)?;
        storage::write(&file(home), &Preferences { version: VERSION, appearance: self })
    }
}

impl From<Appearance> for ThemePreference {
    fn from(appearance: Appearance) -> Self {
        match appearance {
            Appearance::System => Self::System,
            Appearance::Light => Self::Light,
            Appearance::Dark => Self::Dark,
        }
    }
}

fn file(home: &Home) -> PathBuf {
    home.folder().join("window.json")
}
