//! Answers to the first questions, each with the way to the page that helps.

use eframe::egui::Ui;

use crate::window::actions::Action;
use crate::window::look::{self, Button};
use crate::window::{Intent, Page, View};

const TOPICS: [(&str, &str, Page); 7] = [
    (
        "How do I start?",
        "Install the plugin, add your AI client, and restart both Studio and the client. Then ask your AI about your place.",
        Page::Home,
    ),
    (
        "My AI cannot see Studio",
        "Doctor checks each link from your client to Studio, and has a button for most faults. A client finds Studlink \
         only after it has been restarted.",
        Page::Doctor,
    ),
    (
        "What did the agent change?",
        "A checkpoint is taken before an agent's first edit. Changes shows all that differs from it, and takes back what \
         you choose, even after Studio was closed. Terrain is not covered.",
        Page::Changes,
    ),
    (
        "How do I undo one edit?",
        "Ctrl+Z in Studio undoes the latest. To keep the later ones, open the edit in Activity and click Revert.",
        Page::Activity,
    ),
    (
        "How do I keep agents out of something?",
        "Open the place's row on Home. You can protect folders and scripts there, or make the whole place read-only.",
        Page::Home,
    ),
    (
        "Why am I asked so often, or so seldom?",
        "Each client has an access level. At the usual one it edits freely, and you approve the code that it runs in Studio.",
        Page::Clients,
    ),
    (
        "Can it work without Studio?",
        "Yes. Open a place file, and agents work on that. It changes on disk only when it is saved, and backups are kept.",
        Page::Files,
    ),
];

pub fn ui(ui: &mut Ui, view: &View) {
    look::page_header(ui, "Help", "The usual questions, and what to do when something is wrong.", |ui| {
        if Button::new("Report a problem…").clicked(ui) {
            view.act(Action::Report);
        }
    });
    look::list(ui, TOPICS, |ui, (question, answer, page)| {
        look::setting(ui, question, answer, |ui| {
            let (_, title) = page.sign();
            if Button::new(title).named(format!("{question} Go to {title}")).min_width(84.0).clicked(ui) {
                view.send(Intent::Go(page));
            }
        });
    });
}
