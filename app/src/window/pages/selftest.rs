//! The self-test, a part of the doctor's page.

use std::sync::{Arc, OnceLock};

use eframe::egui::Ui;
use studlink_core::Result;
use studlink_core::bridge::Context;
use studlink_core::control::Command;
use studlink_core::selftest::{Report, Verdict};

use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::{Intent, View, words};

#[derive(Default)]
pub struct Selftest {
    chosen: Option<String>,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    /// Whether a playtest may start in the place with this id.
    Asking(String),
    /// Empty while it runs.
    Started(Arc<OnceLock<Result<Report>>>),
}

impl Selftest {
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        look::card(ui, |ui| self.start_ui(ui, view));
        match &self.stage {
            Stage::Idle => {}
            Stage::Asking(studio_id) => self.question_ui(ui, view, &studio_id.clone()),
            Stage::Started(outcome) => match outcome.get() {
                None => look::banner(
                    ui,
                    Tone::Accent,
                    "Testing…",
                    "Leave the place alone, with its 3D view in sight. It takes up to a minute.",
                    |_| {},
                ),
                Some(Ok(report)) => look::card(ui, |ui| report_ui(ui, view, report)),
                Some(Err(error)) => words::show_error(ui, error),
            },
        }
    }

    fn start_ui(&mut self, ui: &mut Ui, view: &View) {
        let places: Vec<_> =
            view.status.places.iter().map(|place| &place.info).filter(|info| !info.context.is_playtest()).collect();
        let place = places.iter().find(|info| self.chosen.as_ref() == Some(&info.studio_id)).or(places.first());
        let note = match place {
            Some(_) => "Checks that Studio behaves as Studlink expects, and leaves the place as it was.",
            None => "Open a place in Studio to run it.",
        };
        look::setting(ui, "Self-test", note, |ui| {
            let Some(place) = place else { return };
            if places.len() > 1 {
                let options = places.iter().map(|info| (info.studio_id.clone(), info.place_name.clone()));
                self.chosen =
                    look::Choice::new("Place to test", options).changed(ui, &place.studio_id).or(self.chosen.take());
            }
            let is_running = matches!(&self.stage, Stage::Started(outcome) if outcome.get().is_none());
            if Button::new("Run self-test").enabled(!is_running).clicked(ui) {
                match place.context {
                    Context::File => self.start(view, &place.studio_id, false),
                    _ => self.stage = Stage::Asking(place.studio_id.clone()),
                }
            }
        });
    }

    fn question_ui(&mut self, ui: &mut Ui, view: &View, studio_id: &str) {
        look::banner(
            ui,
            Tone::Warning,
            "Start a playtest too?",
            "Some checks need one. It runs your game's own scripts.",
            |ui| {
                for (button, playtest) in
                    [(Button::new("Skip those"), false), (Button::primary("Start a playtest"), true)]
                {
                    if button.clicked(ui) {
                        self.start(view, studio_id, playtest);
                    }
                }
            },
        );
    }

    fn start(&mut self, view: &View, studio_id: &str, playtest: bool) {
        let command = Command::Selftest { studio_id: Some(studio_id.to_owned()), playtest };
        let (outcome, backend) = (Arc::new(OnceLock::new()), view.backend.clone());
        self.stage = Stage::Started(outcome.clone());
        std::thread::spawn(move || {
            let _ = outcome.set(backend.execute(command));
            backend.outbox.repaint();
        });
    }
}

fn report_ui(ui: &mut Ui, view: &View, report: &Report) {
    let (glyph, tone) = if report.failed() == 0 { (Glyph::Check, Tone::Good) } else { (Glyph::Cross, Tone::Bad) };
    let [passed, failed, skipped] =
        [Verdict::Passed, Verdict::Failed, Verdict::Skipped].map(|verdict| report.count(verdict));
    let lines = [
        Text::strong(format!("{passed} passed, {failed} failed, {skipped} skipped")),
        Text::note("The report holds no secret and nothing of your place."),
    ];
    look::item(ui, glyph, tone, lines, |ui| {
        if Button::new("Copy report").clicked(ui) {
            view.send(Intent::Copy(report.to_string()));
        }
    });
    ui.add_space(6.0);
    for check in report.checks.iter().filter(|check| check.verdict == Verdict::Failed) {
        Text::note(format!("{}: {} ({})", check.name, check.claim, check.detail)).tone(Tone::Bad).show(ui);
    }
    look::code_listing(ui, &report.to_string());
}
