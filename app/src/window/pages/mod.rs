//! One file for each entry of the sidebar.

mod activity;
pub(super) mod approvals;
mod changes;
mod clients;
mod doctor;
mod files;
mod help;
mod home;
mod policy;
mod selftest;
mod settings;

use eframe::egui::Ui;

use super::View;
use super::look::Glyph;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Home,
    Changes,
    Clients,
    Activity,
    Approvals,
    Files,
    Doctor,
    Settings,
    Help,
}

impl Page {
    pub const ALL: [Self; 9] = [
        Self::Home,
        Self::Changes,
        Self::Activity,
        Self::Approvals,
        Self::Files,
        Self::Clients,
        Self::Doctor,
        Self::Settings,
        Self::Help,
    ];

    pub fn sign(self) -> (Glyph, &'static str) {
        match self {
            Self::Home => (Glyph::Home, "Home"),
            Self::Changes => (Glyph::Changes, "Changes"),
            Self::Help => (Glyph::Help, "Help"),
            Self::Clients => (Glyph::Clients, "Clients"),
            Self::Activity => (Glyph::Activity, "Activity"),
            Self::Approvals => (Glyph::Shield, "Approvals"),
            Self::Files => (Glyph::File, "Files"),
            Self::Doctor => (Glyph::Doctor, "Doctor"),
            Self::Settings => (Glyph::Settings, "Settings"),
        }
    }

    /// How many things on it wait for the user.
    pub(super) fn waiting(self, view: &View) -> usize {
        match self {
            Self::Approvals => view.status.approvals.len(),
            Self::Files => view.status.recoverable.iter().filter(|work| !work.is_discarded()).count(),
            Self::Doctor => doctor::breakages(view).len(),
            _ => 0,
        }
    }
}

/// What the user has typed or opened on each page.
#[derive(Default)]
pub(super) struct Pages {
    home: home::Home,
    clients: clients::Clients,
    changes: changes::Changes,
    pub activity: activity::Activity,
    pub approvals: approvals::Approvals,
    selftest: selftest::Selftest,
    settings: settings::Settings,
}

impl Pages {
    pub fn review(&mut self, studio_id: &str) {
        self.changes = changes::Changes::of(studio_id);
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View, page: Page) {
        match page {
            Page::Home => self.home.ui(ui, view),
            Page::Changes => self.changes.ui(ui, view),
            Page::Help => help::ui(ui, view),
            Page::Clients => self.clients.ui(ui, view),
            Page::Activity => self.activity.ui(ui, view),
            Page::Approvals => self.approvals.ui(ui, view),
            Page::Files => files::ui(ui, view),
            Page::Doctor => {
                doctor::ui(ui, view);
                self.selftest.ui(ui, view);
            }
            Page::Settings => self.settings.ui(ui, view),
        }
    }
}
