//! The way from a first start to a working client, and then what is connected.

mod agents;
mod checklist;
mod places;

use eframe::egui::Ui;
use studlink_core::doctor::{Finding, Fix};
use studlink_core::loopback;

use self::checklist::{Checklist, Progress};
use self::places::Places;
use super::doctor;
use crate::window::actions::Action;
use crate::window::look::{self, Button, Text, Tone};
use crate::window::{Intent, Page, Purpose, View, words};

/// Each works on any place, with or without Studio.
const PROMPTS: [&str; 3] = [
    "What is in my Roblox place? Explain how its scripts fit together.",
    "Check my scripts for errors and backdoors, and tell me what you find.",
    "Add coins that give 5 points when touched, with a leaderboard.",
];

#[derive(Default)]
pub struct Home {
    checklist: Checklist,
    last_session: agents::LastSession,
    places: Places,
}

impl Home {
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        let (progress, faults) = (Progress::of(view), doctor::breakages(view));
        let (title, purpose) = if !progress.is_set_up() {
            ("Connect your AI to Studio", "A few steps, and you only take them once.")
        } else if !faults.is_empty() {
            ("Something needs a look", "Until then, agents may not be able to work.")
        } else if view.status.places.is_empty() {
            ("Waiting for Studio", "Open a place in Studio, and it connects by itself.")
        } else {
            ("Ready to build", "Your AI clients can work in the places below.")
        };
        look::page_header(ui, title, purpose, |_| {});
        notices_ui(ui, view, &faults);
        look::card(ui, |ui| self.checklist.ui(ui, view, progress));
        agents::at_work_ui(ui, view);
        self.last_session.ui(ui, view);

        look::section(ui, "Places");
        self.places.ui(ui, view);

        if !view.status.places.is_empty() {
            look::section(ui, "Things to ask your AI");
            look::list(ui, PROMPTS, |ui, prompt| {
                look::row(
                    ui,
                    |ui| drop(Text::body(prompt).show(ui)),
                    |ui| {
                        if Button::new("Copy").named(format!("Copy: {prompt}")).clicked(ui) {
                            view.send(Intent::Copy(prompt.to_owned()));
                        }
                    },
                );
            });
        }

        look::section(ui, "MCP URL");
        look::card(ui, |ui| {
            let url = loopback::mcp_url(view.status.endpoint.port);
            look::row(
                ui,
                |ui| drop(Text::code(&url).show(ui)),
                |ui| {
                    if Button::new("Copy with a key").named("Copy the MCP URL").clicked(ui) {
                        view.act(Action::CopyUrl);
                    }
                },
            );
        });
    }
}

/// The faults that Doctor lists, but for those that have a banner of their own on every page.
fn notices_ui(ui: &mut Ui, view: &View, faults: &[Finding]) {
    for file in &view.status.lost {
        let name = words::file_name(file);
        let work = view.status.recoverable.iter().find(|work| work.original == *file && !work.is_discarded());
        let detail = if work.is_some() { "Its unsaved changes were kept." } else { "It had no unsaved changes." };
        look::banner(ui, Tone::Bad, &format!("{name} closed unexpectedly"), detail, |ui| {
            if Button::primary("Open it again").named(format!("Open {name} again")).clicked(ui) {
                view.act(
                    work.map_or(Action::Use(Purpose::OpenPlace, file.clone()), |it| Action::Recover(it.file.clone())),
                );
            }
        });
    }
    let is_told = |fault: &&Finding| {
        let is_lost = view.status.lost.iter().any(|file| fault.message.contains(&*file.to_string_lossy()));
        is_lost || matches!(fault.fix, Some(Fix::Start | Fix::FreePort))
    };
    if let Some(first) = faults.iter().find(|fault| !is_told(fault)) {
        look::banner(ui, Tone::Warning, first.topic, &first.message, |ui| {
            if Button::primary("Open Doctor").clicked(ui) {
                view.send(Intent::Go(Page::Doctor));
            }
        });
    }
}
