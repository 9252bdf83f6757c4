//! What Studlink keeps on this machine, and how it adds itself to Studio and to AI clients.

pub mod home;
pub mod settings;
pub mod storage;

pub use home::Home;
pub use settings::{Access, Settings, SettingsStore};
