//! The service's status in one word and one line, for the tray and the window's sidebar.

use chrono::{TimeDelta, Utc};
use studlink_core::bridge::Context;
use studlink_core::control::{OpenPlace, Status};
use studlink_core::runtime::{Expired, Permission, Question, RunStatus};
use studlink_core::setup::clients::KnownClient;

use crate::unseen::is_unseen;

/// How long a call shows as work after it ends. Most take too short a time to be seen.
pub const AFTERGLOW: std::time::Duration = std::time::Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Waiting,
    Connected,
    Working,
    /// A call waits for the user.
    Asking,
    Paused,
    Problem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    pub state: State,
    pub line: String,
}

impl Condition {
    pub fn of(status: &Status) -> Self {
        let places: Vec<_> = status.places.iter().map(|place| &place.info).filter(|info| info.connected).collect();
        let editable: Vec<_> = places.iter().filter(|info| !info.context.is_playtest()).collect();
        let lately = Utc::now() - TimeDelta::from_std(AFTERGLOW).unwrap_or_default();
        let working = status.calls.iter().any(|call| call.status == RunStatus::Running || call.ended_at > Some(lately));
        let (state, line) = if status.endpoint.error.is_some() {
            (State::Problem, format!("Port {} is not available", status.endpoint.port))
        } else if let Some(first) = status.approvals.first() {
            (State::Asking, format!("Needs your approval to {}", seen(&first.question.deed())))
        } else if status.paused {
            (State::Paused, "All agents are paused".to_owned())
        } else if status.foreign_plugin || editable.iter().any(|info| info.mismatch().is_some()) {
            (State::Problem, "The plugin needs updating".to_owned())
        } else if !status.problems.is_empty() || status.policy.iter().any(|pack| pack.error.is_some()) {
            (State::Problem, "Something needs a look".to_owned())
        } else if working {
            (State::Working, "An agent is working".to_owned())
        } else {
            match editable[..] {
                [] => (State::Waiting, "Waiting for Studio".to_owned()),
                [only] => (State::Connected, format!("Connected to {}", only.place_name)),
                _ => (State::Connected, format!("Connected to {} places", editable.len())),
            }
        };
        Self { state, line }
    }
}

/// The places that are open in a real Studio.
pub fn studios(status: &Status) -> impl Iterator<Item = &OpenPlace> {
    status.places.iter().filter(|place| place.info.context == Context::Edit)
}

/// Who wants to do what, and where.
pub fn request(question: &Question) -> String {
    wish(&question.client, "wants", &question.deed(), &question.place)
}

pub fn missed(Expired { client, deed, place, .. }: &Expired) -> String {
    wish(client, "wanted", deed, place)
}

fn wish(client: &str, verb: &str, deed: &str, place: &Option<String>) -> String {
    let comma = if deed.contains(',') { "," } else { "" };
    let place = place.as_ref().map(|place| format!("{comma} in {place}")).unwrap_or_default();
    format!("{} {verb} to {}{place}", KnownClient::title_of(client), seen(deed))
}

/// For text with names that an agent chose.
pub fn seen(text: &str) -> String {
    text.replace(is_unseen, "?")
}

/// Who may do what, and where.
pub fn permission(permission: &Permission) -> String {
    let (client, place) = (KnownClient::title_of(&permission.client), permission.place.as_ref());
    let place = place.map(|place| format!(" in {place}")).unwrap_or_default();
    format!("{client} may {}{place} without asking", permission.kind.deeds())
}
