//! Place files that agents work on without Studio, and unsaved work that was rescued.

use std::path::Path;

use eframe::egui::Ui;
use studlink_core::control::Command;
use studlink_core::hosts::recovery::Recoverable;

use crate::window::actions::Action;
use crate::window::dialogs::Dialog;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::picker::Purpose;
use crate::window::{View, words};

pub fn ui(ui: &mut Ui, view: &View) {
    let files: Vec<_> =
        view.status.places.iter().filter_map(|place| Some((place.info.file.as_ref()?, place.unsaved))).collect();
    let recoveries = &view.status.recoverable;
    let open_button = |ui: &mut Ui| {
        if Button::primary("Open a place file…").clicked(ui) {
            view.act(Action::Pick(Purpose::OpenPlace));
        }
    };
    look::page_header(ui, "Files", "Places that agents work on without Studio.", |ui| {
        if !files.is_empty() {
            open_button(ui);
        }
    });
    if files.is_empty() {
        let advice = "Drop a .rbxl or .rbxlx file on this window. The file does not change until it is saved.";
        look::empty_state(ui, Glyph::Folder, "No file is open", advice, open_button);
    } else {
        look::list(ui, files, |ui, (file, unsaved)| file_ui(ui, view, file, unsaved));
    }
    if !recoveries.is_empty() {
        look::section(ui, "Unsaved work from earlier");
        look::list(ui, recoveries, |ui, recovery| recovery_ui(ui, view, recovery));
    }
}

fn file_ui(ui: &mut Ui, view: &View, file: &Path, unsaved: bool) {
    let name = words::file_name(file);
    let lines = [Text::strong(&name).one_line(), Text::path(file.parent().unwrap_or(file))];
    look::item(ui, Glyph::File, Tone::Accent, lines, |ui| {
        if unsaved {
            look::pill(ui, Tone::Warning, "Not saved");
            if Button::primary("Save").named(format!("Save {name}")).clicked(ui) {
                view.act(Action::SaveFile(file.to_owned()));
            }
        }
        if Button::new("Save a copy…").named(format!("Save a copy of {name}")).clicked(ui) {
            view.act(Action::Pick(Purpose::CopyOf(file.to_owned())));
        }
        if Button::new("Close").named(format!("Close {name}")).clicked(ui) {
            match unsaved {
                true => view.ask(Dialog::CloseUnsaved(file.to_owned())),
                false => view.command(Command::CloseFile { file: file.to_owned(), discard: false }),
            }
        }
    });
}

fn recovery_ui(ui: &mut Ui, view: &View, recovery: &Recoverable) {
    let name = words::file_name(&recovery.original);
    let lines = [
        Text::strong(&name).one_line(),
        Text::note(format!("Kept {} · {}", words::ago(recovery.saved_at), recovery.original.display())).one_line(),
    ];
    look::item(ui, Glyph::Clock, Tone::Warning, lines, |ui| {
        if Button::new("Recover").named(format!("Recover {name}")).clicked(ui) {
            view.act(Action::Recover(recovery.file.clone()));
        }
        if Button::danger("Discard").named(format!("Discard the unsaved work on {name}")).clicked(ui) {
            view.ask(Dialog::DiscardRecovery(recovery.file.clone()));
        }
    });
}
