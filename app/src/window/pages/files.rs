//! Place files that agents work on without Studio, and unsaved work that was rescued.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use studlink_core::control::{Command, OpenPlace};
use studlink_core::hosts::recovery::Recoverable;

use crate::window::actions::Action;
use crate::window::dialogs::Dialog;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::picker::Purpose;
use crate::window::{View, words};

pub fn ui(ui: &mut Ui, view: &View) {
    let files: Vec<_> =
        view.status.places.iter().filter_map(|place| Some((place.info.file.as_ref()?, place))).collect();
    let recoveries = &view.status.recoverable;
    let open_button = |ui: &mut Ui| {
        if Button::new("New place…").clicked(ui) {
            view.act(Action::Pick(Purpose::NewPlace));
        }
        if Button::primary("Open a place file…").clicked(ui) {
            view.act(Action::Pick(Purpose::OpenPlace));
        }
    };
    look::page_header(ui, "Files", "Place files and Rojo projects, with no Studio.", |ui| {
        if !files.is_empty() {
            open_button(ui);
        }
    });
    if files.is_empty() {
        let advice = "Drop a .rbxl or .rbxlx file on this window. The file does not change until it is saved.";
        look::empty_state(ui, Glyph::Folder, "No file is open", advice, open_button);
    } else {
        look::list(ui, files, |ui, (file, place)| file_ui(ui, view, file, place));
    }
    if !recoveries.is_empty() {
        look::section(ui, "Unsaved work from earlier");
        look::list(ui, recoveries, |ui, recovery| recovery_ui(ui, view, recovery));
    }
    let is_closed = |file: &&PathBuf| view.status.places.iter().all(|place| place.info.file.as_ref() != Some(file));
    let recent = Vec::from_iter(view.status.recent.iter().filter(is_closed));
    if !recent.is_empty() {
        look::section(ui, "Recent files");
        look::list(ui, recent, |ui, file| recent_ui(ui, view, file));
    }
}

fn name_lines(file: &Path) -> [Text; 2] {
    [Text::strong(words::file_name(file)).one_line(), Text::path(file.parent().unwrap_or(file))]
}

fn backups_button(ui: &mut Ui, view: &View, file: &Path) {
    if Button::quiet("Backups…").named(format!("Backups of {}", words::file_name(file))).clicked(ui) {
        view.act(Action::ListBackups(file.to_owned()));
    }
}

fn recent_ui(ui: &mut Ui, view: &View, file: &Path) {
    look::item(ui, Glyph::File, Tone::Neutral, name_lines(file), |ui| {
        backups_button(ui, view, file);
        if Button::new("Open").named(format!("Open {}", words::file_name(file))).clicked(ui) {
            view.act(Action::Use(Purpose::OpenPlace, file.to_owned()));
        }
    });
}

fn file_ui(ui: &mut Ui, view: &View, file: &Path, place: &OpenPlace) {
    let (name, unsaved) = (words::file_name(file), place.unsaved);
    look::item(ui, Glyph::File, Tone::Accent, name_lines(file), |ui| {
        if unsaved {
            look::pill(ui, Tone::Warning, "Not saved");
        }
        // Reloading sets unsaved work aside, so then it is not the button that stands out.
        let is_conflict = unsaved && place.changed_on_disk;
        if place.changed_on_disk {
            let reload = if is_conflict { Button::new("Reload") } else { Button::primary("Reload") };
            if reload.named(format!("Reload {name}")).clicked(ui) {
                match unsaved {
                    true => view.ask(Dialog::ReloadUnsaved(file.to_owned())),
                    false => view.command(Command::ReloadFile { file: file.to_owned(), discard: false }),
                }
            }
        } else if unsaved && Button::primary("Save").named(format!("Save {name}")).clicked(ui) {
            view.act(Action::SaveFile(file.to_owned()));
        }
        let copy = if is_conflict { Button::primary("Save a copy…") } else { Button::new("Save a copy…") };
        if copy.named(format!("Save a copy of {name}")).clicked(ui) {
            view.act(Action::Pick(Purpose::CopyOf(file.to_owned())));
        }
        if Button::new("Close").named(format!("Close {name}")).clicked(ui) {
            match unsaved {
                true => view.ask(Dialog::CloseUnsaved(file.to_owned())),
                false => view.command(Command::CloseFile { file: file.to_owned(), discard: false }),
            }
        }
    });
    look::under_title(ui, |ui| {
        if Button::quiet("Show in folder").named(format!("Show {name} in its folder")).clicked(ui) {
            view.act(Action::ShowFolder(file.parent().unwrap_or(file).to_owned()));
        }
        if !studlink_project::is_project(file) {
            backups_button(ui, view, file);
            if Button::quiet("Open in Studio").named(format!("Open {name} in Studio")).clicked(ui) {
                view.command(Command::Launch { file: file.to_owned() });
            }
        }
    });
    if place.changed_on_disk {
        ui.add_space(4.0);
        let advice = if unsaved { "Save a copy to keep the edits made here." } else { "Reload it to see the change." };
        Text::note(format!("Changed on disk by another program. {advice}")).tone(Tone::Warning).show(ui);
    }
}

fn recovery_ui(ui: &mut Ui, view: &View, recovery: &Recoverable) {
    let name = words::file_name(&recovery.original);
    let (when, tone) = match recovery.discarded_at {
        Some(time) => (format!("Discarded {}", words::ago(time)), Tone::Neutral),
        None => (format!("Kept {}", words::ago(recovery.saved_at)), Tone::Warning),
    };
    let folder = recovery.original.parent().unwrap_or(&recovery.original);
    let facts = Text::note(format!("{when} · {}", folder.display())).one_line();
    look::item(ui, Glyph::Clock, tone, [Text::strong(&name).one_line(), facts], |ui| {
        if Button::new("Recover").named(format!("Recover {name}")).clicked(ui) {
            view.act(Action::Recover(recovery.file.clone()));
        }
        if recovery.is_discarded() {
            if Button::danger("Delete").named(format!("Delete the discarded work on {name}")).clicked(ui) {
                view.ask(Dialog::DiscardRecovery(recovery.file.clone(), recovery.original.clone()));
            }
        } else if Button::new("Discard").named(format!("Discard the unsaved work on {name}")).clicked(ui) {
            view.command(Command::DiscardRecovery { file: recovery.file.clone() });
        }
    });
    if !recovery.losses.is_empty() {
        Text::note(format!("It lacks {}.", recovery.losses.join("; "))).tone(Tone::Warning).show(ui);
    }
}
