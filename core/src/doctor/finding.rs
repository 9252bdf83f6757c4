//! One line of the doctor's report.

use serde::Serialize;

use crate::Error;
use crate::setup::clients::KnownClient;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Good,
    /// Worth knowing, but something can work.
    Note,
    Fault,
}

/// A remedy that the window can offer as a button.
#[derive(Debug, Clone, Copy)]
pub enum Fix {
    Start,
    FreePort,
    Resume,
    InstallPlugin,
    ChoosePluginsFolder,
    AddClient(&'static KnownClient),
    ChooseClient,
}

impl Fix {
    /// The same remedy for someone in a terminal.
    pub fn command(self) -> Option<String> {
        match self {
            Self::Start => Some("studlink serve".to_owned()),
            Self::InstallPlugin => Some("studlink plugin install".to_owned()),
            Self::AddClient(client) => Some(format!("studlink client add {}", client.id)),
            Self::ChooseClient => Some("studlink client list".to_owned()),
            Self::FreePort | Self::Resume | Self::ChoosePluginsFolder => None,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub topic: &'static str,
    pub health: Health,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    #[serde(skip)]
    pub fix: Option<Fix>,
}

impl Finding {
    pub(super) fn good(topic: &'static str, message: impl Into<String>) -> Self {
        Self { topic, health: Health::Good, message: message.into(), remedy: None, fix: None }
    }

    pub(super) fn note(topic: &'static str, message: impl Into<String>, remedy: &str) -> Self {
        Self { health: Health::Note, remedy: Some(remedy.to_owned()), ..Self::good(topic, message) }
    }

    pub(super) fn fault(topic: &'static str, message: impl Into<String>, remedy: &str) -> Self {
        Self { health: Health::Fault, ..Self::note(topic, message, remedy) }
    }

    pub(super) fn error(topic: &'static str, error: &Error) -> Self {
        Self::fault(topic, &error.message, error.hint.as_deref().unwrap_or("Check that file and its permissions."))
    }

    pub(super) fn fixed_by(self, fix: Fix) -> Self {
        Self { fix: Some(fix), ..self }
    }
}
