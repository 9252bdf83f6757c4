//! Checkpoints, and the place before and after each call that changed it. `docs/checkpoints.md` is the manual.

mod authorship;
mod blobs;
mod reading;
mod restoring;
mod store;
mod tracking;

use chrono::{DateTime, Utc};
pub(super) use reading::Reader;
use serde::{Deserialize, Serialize};
pub use store::{Checkpoints, Edit};
pub use tracking::QUIET_SPELL;
pub(crate) use tracking::{Tracked, Visits};

use crate::bridge::SessionInfo;
use crate::setup::clients::KnownClient;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    /// Like `cp-12`.
    pub id: String,
    pub reason: Reason,
    /// Who made it, or whose call it was taken before.
    pub client: String,
    pub taken_at: DateTime<Utc>,
    pub instances: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    Named(String),
    /// A client's first write after a quiet spell.
    Session,
    Code,
    Restore,
}

const ID_PREFIX: &str = "cp-";

impl Checkpoint {
    pub fn is_id(text: &str) -> bool {
        text.trim().strip_prefix(ID_PREFIX).is_some_and(|number| number.parse::<u64>().is_ok())
    }

    /// Its name, or why it was taken.
    pub fn title(&self) -> String {
        let client = KnownClient::title_of(&self.client);
        match &self.reason {
            Reason::Named(name) => name.clone(),
            Reason::Session => format!("Before {client} started"),
            Reason::Code => format!("Before {client} ran code"),
            Reason::Restore => "Before a restore".to_owned(),
        }
    }
}

/// What a place's checkpoints are filed under. One that is neither a file nor published has only its name.
pub fn place_key(place: &SessionInfo) -> String {
    place.lasting_key().unwrap_or_else(|| format!("name:{}", place.place_name))
}
