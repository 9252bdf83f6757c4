//! The policy pack, a part of the settings page.

use std::path::PathBuf;

use eframe::egui::Ui;
use studlink_core::control::Command;

use crate::window::actions::Action;
use crate::window::look::{self, Button, Choice, Text, Tone};
use crate::window::{Purpose, View, words};

const BUNDLED: [(&str, &str); 2] = [("local-dev", "Reading only"), ("quarantine", "Quarantine")];

pub fn ui(ui: &mut Ui, view: &View) {
    let packs = &view.status.policy;
    let chosen = packs.iter().find(|pack| !pack.given_at_start).map(|pack| pack.source.clone());
    let mut options = vec![(None, "None".to_owned())];
    options.extend(BUNDLED.map(|(name, title)| (Some(PathBuf::from(name)), title.to_owned())));
    if let Some(file) = chosen.as_ref().filter(|_| options.iter().all(|(option, _)| *option != chosen)) {
        options.push((chosen.clone(), words::file_name(file)));
    }
    look::setting(ui, "Policy pack", "Rules on top of every client's access level. Both must allow a call.", |ui| {
        if let Some(file) = Choice::new("Policy pack", options).changed(ui, &chosen) {
            view.command(Command::SetPolicy { file });
        }
        if Button::new("Choose a file…").named("Choose a policy file").clicked(ui) {
            view.act(Action::Pick(Purpose::Policy));
        }
    });
    for pack in packs {
        if pack.given_at_start {
            Text::note(format!("{} also applies, since Studlink was started with it.", pack.source.display())).show(ui);
        }
        if let Some(error) = &pack.error {
            Text::note(format!("Nothing is allowed until this is mended. {}", error.message)).tone(Tone::Bad).show(ui);
        }
        for warning in &pack.warnings {
            Text::note(warning).tone(Tone::Warning).show(ui);
        }
    }
}
