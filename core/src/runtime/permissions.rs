//! Standing permissions: a person's yes to every call of one kind, by one client, in one place.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::Question;
use super::policy::Facts;
use crate::changes::Changes;
use crate::setup::SettingsStore;
use crate::sync::lock;
use crate::{Error, Result};

/// What a person is asked about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CallKind {
    /// A patch.
    Edit,
    Code,
    Playtest,
    Overwrite,
    /// One tool, or one of its ops, like `terrain.fill`.
    Tool(String),
}

impl CallKind {
    pub(super) fn of(facts: &Facts, called: &str) -> Self {
        match facts.plan {
            plan if plan.runs_code => Self::Code,
            plan if plan.starts_game => Self::Playtest,
            plan if plan.overwrites_file => Self::Overwrite,
            plan if plan.patches => Self::Edit,
            _ => Self::Tool(facts.names.tool().unwrap_or(called).to_owned()),
        }
    }

    /// To follow "may": `run code`.
    pub fn deeds(&self) -> String {
        match self {
            Self::Edit => "make edits".to_owned(),
            Self::Code => "run code".to_owned(),
            Self::Playtest => "start playtests".to_owned(),
            Self::Overwrite => "write over files".to_owned(),
            Self::Tool(name) => format!("use {name}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Permission {
    pub id: u64,
    pub client: String,
    pub place: Option<String>,
    pub kind: CallKind,
    /// Those of the rules that asked. Any other rule still asks.
    pub reasons: Vec<String>,
}

/// Each lasts until it is revoked, the client's level is chosen again, or the service stops.
pub struct Permissions {
    settings: Arc<SettingsStore>,
    changes: Changes,
    /// Each with the question that it came from.
    granted: Mutex<Vec<(u64, Question)>>,
    count: AtomicU64,
}

impl Permissions {
    pub(super) fn new(settings: Arc<SettingsStore>, changes: Changes) -> Self {
        Self { settings, changes, granted: Mutex::default(), count: AtomicU64::new(0) }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Permission> {
        let describe = |(id, question): &(u64, Question)| Permission {
            id: *id,
            client: question.client.clone(),
            place: question.place.clone(),
            kind: question.kind.clone(),
            reasons: question.reasons.clone(),
        };
        self.standing().iter().map(describe).collect()
    }

    pub fn revoke(&self, id: u64) -> Result<()> {
        let revoked = self.standing().extract_if(.., |(other, _)| *other == id).next();
        revoked.map(drop).ok_or_else(|| {
            Error::client("UNKNOWN_PERMISSION", format!("There is no standing permission {id}."))
                .hint("It may have ended already.")
        })
    }

    pub(super) fn grant(&self, question: Question) {
        let id = self.count.fetch_add(1, Ordering::Relaxed) + 1;
        let question = Question { arguments: Default::default(), diff: None, ..question };
        lock(&self.granted).push((id, question));
    }

    pub(super) fn cover(&self, question: &Question) -> bool {
        let standing = self.standing();
        let is_alike = |granted: &Question| {
            (&granted.client, &granted.place_key, &granted.kind)
                == (&question.client, &question.place_key, &question.kind)
        };
        let is_answered =
            |reason| standing.iter().any(|(_, granted)| is_alike(granted) && granted.reasons.contains(reason));
        question.reasons.iter().all(is_answered)
    }

    /// Ends those whose level has been chosen again. Other processes do that, in the settings file.
    fn standing(&self) -> MutexGuard<'_, Vec<(u64, Question)>> {
        let mut granted = lock(&self.granted);
        if !granted.is_empty() {
            let (settings, before) = (self.settings.load().unwrap_or_default(), granted.len());
            granted.retain(|(_, question)| settings.clients.get(&question.client) == question.level.as_ref());
            if granted.len() < before {
                self.changes.announce();
            }
        }
        granted
    }
}
