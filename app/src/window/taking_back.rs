//! Taking back changes since a checkpoint, or one edit with those that rest on it: what is asked first, and the deed.

use eframe::egui::{ScrollArea, Ui};
use studlink_core::control::Command;
use studlink_core::runtime::Run;
use studlink_core::runtime::review::{Baseline, TakenBack};
use studlink_core::{Error, Result};

use super::backend::Backend;
use super::dialogs::Dialog;
use super::look::{self, Button, Text, Tone};
use super::{Intent, View, words};

#[derive(Clone)]
pub struct TakeBack {
    pub baseline: Baseline,
    /// With none, all that differs.
    pub keys: Option<Vec<String>>,
    /// The question that is asked first.
    pub title: String,
    /// Otherwise the user is asked only if there is a warning.
    pub always_asks: bool,
}

impl TakeBack {
    fn warnings(&self, backend: &Backend, dry_run: bool) -> Result<Vec<String>> {
        let command = Command::TakeBack { baseline: self.baseline.clone(), keys: self.keys.clone(), dry_run };
        backend.execute(command).map(|TakenBack { warnings, .. }| warnings)
    }

    pub fn plan(self, backend: &Backend) -> Result<Option<Intent>> {
        match self.warnings(backend, true)? {
            warnings if warnings.is_empty() && !self.always_asks => self.carry_out(backend, &warnings),
            warnings => Ok(Some(Intent::Ask(Dialog::TakeBack { take_back: self, warnings }))),
        }
    }

    /// `known` are the warnings that the user has seen.
    pub fn carry_out(&self, backend: &Backend, known: &[String]) -> Result<Option<Intent>> {
        backend.outbox.send(Intent::Say("Taking it back…".to_owned()));
        let mut warnings = self.warnings(backend, false)?;
        warnings.retain(|warning| !known.contains(warning));
        backend.outbox.send(Intent::Say("Taken back, as one step that can be undone.".to_owned()));
        let notice = Dialog::Notice { title: "Taken back".to_owned(), detail: warnings.join(".\n") + "." };
        Ok((!warnings.is_empty()).then_some(Intent::Ask(notice)))
    }
}

/// Newest first. If a single one is in conflict with later edits, it offers to take those too.
pub fn revert(backend: &Backend, run_ids: &[String]) -> Result<Intent> {
    for run_id in run_ids {
        match backend.tell(Command::Revert { run_id: run_id.clone() }) {
            Err(error) if error.code == "REVERT_CONFLICT" && run_ids.len() == 1 => {
                return conflict(backend, run_id, error);
            }
            outcome => outcome?,
        }
    }
    Ok(Intent::Say(match run_ids.len() {
        1 => "Reverted, as a new step that can be undone.".to_owned(),
        all => format!("Reverted {all} edits."),
    }))
}

fn conflict(backend: &Backend, run_id: &str, error: Error) -> Result<Intent> {
    let later: Vec<Run> = backend.execute(Command::EditsRestingOn { run_id: run_id.to_owned() })?;
    if later.is_empty() {
        return Err(
            error.hint("No later edit by an agent is in the way. The Changes page can take back what you choose.")
        );
    }
    Ok(Intent::Ask(Dialog::Conflict { run_id: run_id.to_owned(), cause: error.message.clone(), later }))
}

pub fn warnings_ui(ui: &mut Ui, warnings: &[String]) {
    for warning in warnings {
        ui.add_space(8.0);
        Text::body(format!("{warning}.")).tone(Tone::Warning).show(ui);
    }
}

pub fn later_edits_ui(ui: &mut Ui, view: &View, later: &[Run]) {
    ui.add_space(8.0);
    ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for run in later {
            let title = words::run(run);
            look::row(
                ui,
                |ui| drop(Text::body(format!("{} · {title}", words::clock(run.started_at))).one_line().show(ui)),
                |ui| {
                    if Button::quiet("Show").named(format!("Show {title}")).clicked(ui) {
                        view.send(Intent::ShowRun(Box::new(run.clone())));
                        ui.close();
                    }
                },
            );
        }
    });
}
