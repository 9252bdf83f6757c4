//! Questions and failures, which cover the page until they are answered.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use eframe::egui::{self, Frame, Id, Stroke, Ui};
use studlink_core::Error;
use studlink_core::control::Command;
use studlink_core::runtime::Run;
use studlink_core::runtime::history::RevertReport;
use studlink_core::setup::Access;
use studlink_core::setup::clients::{KnownClient, SERVER_NAME};

use super::actions::Action;
use super::backend::unsaved;
use super::look::{self, Button, Palette, Text, Tone};
use super::picker::Purpose;
use super::protecting::Explorer;
use super::reverting::Since;
use super::taking_back::{self, TakeBack};
use super::{Intent, View, reverting, words};

const MAX_NAME_LENGTH: usize = 100;

pub enum Dialog {
    Failed(Error),
    Notice {
        title: String,
        detail: String,
    },
    Replace {
        client: &'static KnownClient,
        access: Option<Access>,
    },
    Snippet {
        name: String,
        text: String,
    },
    Path {
        purpose: Purpose,
        text: String,
        error: Option<Error>,
    },
    CloseUnsaved(PathBuf),
    ReloadUnsaved(PathBuf),
    /// The recovery file, and the place that it is of.
    DiscardRecovery(PathBuf, PathBuf),
    Backups {
        file: PathBuf,
        backups: Vec<(PathBuf, DateTime<Utc>)>,
    },
    NotInstalled {
        client: &'static KnownClient,
        access: Access,
    },
    NameCheckpoint {
        studio_id: String,
        name: String,
    },
    TakeBack {
        take_back: TakeBack,
        warnings: Vec<String>,
    },
    /// With the later edits that are in its way, newest first.
    Conflict {
        run_id: String,
        cause: String,
        later: Vec<Run>,
    },
    Protect(Explorer),
    Report {
        file: PathBuf,
        text: String,
    },
    RevertSince {
        since: Since,
        plan: RevertReport,
    },
    PartlyReverted(RevertReport),
    Quit,
    /// The window is being closed, and no tray icon would be left.
    LastWindow,
}

impl Dialog {
    /// Says whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, view: &View) -> bool {
        let palette = Palette::of(ui);
        let frame = Frame::new().fill(palette.card).stroke(Stroke::new(1.0, palette.control_border));
        let modal = egui::Modal::new(Id::unique("dialog")).frame(frame.corner_radius(12).inner_margin(22));
        let shown = modal.show(ui.ctx(), |ui| {
            ui.set_width(470.0);
            self.ui(ui, view);
        });
        !shown.should_close()
    }

    fn ui(&mut self, ui: &mut Ui, view: &View) {
        let cancel = || (Button::new("Cancel"), None);
        let act = |button, action| (button, Some(Intent::Do(action)));
        let answers = match self {
            Self::Failed(error) => {
                question(ui, "That did not work", &error.message);
                if let Some(hint) = &error.hint {
                    ui.add_space(4.0);
                    Text::body(hint).show(ui);
                }
                vec![(Button::primary("OK"), None)]
            }
            Self::Notice { title, detail } => {
                question(ui, title, detail);
                vec![(Button::primary("OK"), None)]
            }
            Self::Replace { client, access } => {
                let detail = format!(
                    "{} already has a server called \"{SERVER_NAME}\" that is not Studlink. A backup of its config is \
                     kept.",
                    client.title
                );
                question(ui, "Replace the other server?", &detail);
                vec![
                    cancel(),
                    act(Button::primary("Replace"), Action::AddClient { client, access: *access, replace: true }),
                ]
            }
            Self::Snippet { name, text } => {
                question(
                    ui,
                    &format!("Connect {name}"),
                    "Paste this into its MCP config. It holds the client's key, so keep it out of git.",
                );
                ui.add_space(8.0);
                look::code_block(ui, text.trim_end());
                vec![(Button::new("Done"), None), (Button::primary("Copy"), Some(Intent::Copy(text.clone())))]
            }
            Self::Path { purpose, text, error } => {
                question(ui, &purpose.title(), "Type or paste the full path.");
                ui.add_space(8.0);
                let entered = focused_field(ui, "Path", text, "");
                if let Some(error) = error {
                    let hint = error.hint.as_deref().unwrap_or_default();
                    Text::note(format!("{} {hint}", error.message)).tone(Tone::Bad).show(ui);
                }
                let chosen = Action::UseTyped(purpose.clone(), text.clone());
                if entered {
                    view.act(chosen);
                    return ui.close();
                }
                vec![
                    act(Button::new("Browse…"), Action::Pick(purpose.clone())),
                    cancel(),
                    act(Button::primary("Use this path"), chosen),
                ]
            }
            Self::CloseUnsaved(file) => {
                question(
                    ui,
                    &format!("Save {}?", words::file_name(file)),
                    "If you do not, its changes can be recovered for a week.",
                );
                let discard = Action::Command(Command::CloseFile { file: file.clone(), discard: true });
                vec![
                    act(Button::danger("Don't save"), discard),
                    cancel(),
                    act(Button::primary("Save and close"), Action::SaveAndClose(file.clone())),
                ]
            }
            Self::ReloadUnsaved(file) => {
                let title = format!("Reload {}?", words::file_name(file));
                question(ui, &title, "Its unsaved changes are set aside, and can be recovered for a week.");
                vec![
                    cancel(),
                    act(
                        Button::primary("Take the file on disk"),
                        Action::Command(Command::ReloadFile { file: file.clone(), discard: true }),
                    ),
                ]
            }
            Self::DiscardRecovery(file, place) => {
                question(
                    ui,
                    &format!("Delete the discarded work on {}?", words::file_name(place)),
                    "It cannot be brought back.",
                );
                vec![
                    cancel(),
                    act(
                        Button::danger("Delete for good"),
                        Action::Command(Command::DiscardRecovery { file: file.clone() }),
                    ),
                ]
            }
            Self::Backups { file, backups } => {
                let detail = match backups.is_empty() {
                    true => "There is none yet. One is kept each time that Studlink writes over the file.",
                    false => "The file as it is now becomes a backup, and unsaved changes can be recovered for a week.",
                };
                question(ui, &format!("Restore a backup of {}", words::file_name(file)), detail);
                for (backup, time) in backups {
                    ui.add_space(8.0);
                    let name = words::file_name(backup);
                    look::setting(ui, &format!("Set aside at {}", words::clock(*time)), &name, |ui| {
                        if Button::new("Restore").named(format!("Restore {name}")).clicked(ui) {
                            view.act(Action::RestoreBackup(backup.clone()));
                            ui.close();
                        }
                    });
                }
                vec![cancel()]
            }
            Self::NotInstalled { client, access } => {
                let detail =
                    "Studlink found no trace of it on this computer. Install it and start it once, then add it.";
                question(ui, &format!("{} is not installed", client.title), detail);
                let add = Action::AddClient { client, access: Some(*access), replace: false };
                let get = Button::primary("Get it").named(format!("Go to the website of {}", client.title));
                vec![act(Button::new("I have it; add it"), add), cancel(), act(get, Action::Visit(client.website))]
            }
            Self::NameCheckpoint { studio_id, name } => {
                question(ui, "New checkpoint", "It holds the place as it is now, and is kept for up to a year.");
                ui.add_space(8.0);
                let entered = focused_field(ui, "Name of the checkpoint", name, "Such as: Before the new shop");
                let name = name.trim().chars().take(MAX_NAME_LENGTH).collect::<String>();
                let (is_named, make) =
                    (!name.is_empty(), Action::MakeCheckpoint { studio_id: studio_id.clone(), name });
                if entered && is_named {
                    view.act(make);
                    return ui.close();
                }
                vec![cancel(), act(Button::primary("Make it").enabled(is_named), make)]
            }
            Self::TakeBack { take_back, warnings } => {
                question(
                    ui,
                    &take_back.title,
                    "A checkpoint of the present is taken first, so you can change your mind.",
                );
                taking_back::warnings_ui(ui, warnings);
                vec![cancel(), act(Button::primary("Take back"), Action::TakeBack(take_back.clone(), warnings.clone()))]
            }
            Self::Conflict { run_id, cause, later } => {
                question(ui, "Later edits are in the way", cause);
                taking_back::later_edits_ui(ui, view, later);
                let all = Vec::from_iter(later.iter().map(|run| run.run_id.clone()).chain([run_id.clone()]));
                let button = Button::primary(format!("Revert it with {}", words::count(later.len(), "later edit")));
                vec![cancel(), act(button, Action::Revert(all))]
            }
            Self::Protect(explorer) => {
                let detail = "Agents cannot edit what you switch on here, and you are asked before they run code.";
                question(ui, "Protect from agents", detail);
                explorer.ui(ui, view);
                vec![(Button::primary("Done"), None)]
            }
            Self::Report { file, text } => {
                let detail = "Nothing has been sent. Copy this, add what you did, and send it to where you got Studlink. \
                              It has no keys or scripts. The logs are in the same folder.";
                question(ui, "Report a problem", detail);
                ui.add_space(8.0);
                look::code_listing(ui, text);
                let folder = file.parent().unwrap_or(file).to_owned();
                let copy = (Button::primary("Copy"), Some(Intent::Copy(text.clone())));
                vec![act(Button::new("Show in folder"), Action::ShowFolder(folder)), cancel(), copy]
            }
            Self::RevertSince { since, plan } => {
                let (first, place) = (&since.first, since.place.as_deref().unwrap_or("every place"));
                let title = format!("Revert all that {} did?", KnownClient::title_of(&first.client));
                question(ui, &title, &format!("From {} on, in {place}, newest first.", words::clock(first.started_at)));
                if plan.reverted.is_empty() {
                    Text::body("There is nothing that can be reverted.").show(ui);
                }
                reverting::report_ui(ui, plan, false);
                let revert = Button::primary(format!("Revert {}", words::count(plan.reverted.len(), "call")));
                vec![cancel(), act(revert.enabled(!plan.reverted.is_empty()), Action::RevertSince(since.clone()))]
            }
            Self::PartlyReverted(report) => {
                question(ui, "Some changes remain", "Studio's own undo may still reach them.");
                reverting::report_ui(ui, report, true);
                vec![(Button::primary("OK"), None)]
            }
            Self::Quit => {
                let unsaved: Vec<_> = unsaved(view.status).map(|file| words::file_name(file)).collect();
                let detail = format!(
                    "Not saved yet: {}. If you quit without saving, Files offers the changes again at the next start.",
                    unsaved.join(", ")
                );
                question(ui, "Save before quitting?", &detail);
                vec![
                    act(Button::danger("Quit without saving"), Action::Command(Command::Quit)),
                    cancel(),
                    act(Button::primary("Save and quit"), Action::SaveAndQuit),
                ]
            }
            Self::LastWindow => {
                let detail = "This desktop shows no tray icon. If Studlink keeps running, start it again to get this \
                              window back.";
                question(ui, "Keep Studlink running?", detail);
                vec![
                    cancel(),
                    act(Button::new("Quit"), Action::Quit),
                    (Button::primary("Keep running"), Some(Intent::CloseWindow)),
                ]
            }
        };
        ui.add_space(16.0);
        look::row(
            ui,
            |_| {},
            |ui| {
                for (button, intent) in answers {
                    if button.min_width(72.0).clicked(ui) {
                        intent.into_iter().for_each(|intent| view.send(intent));
                        ui.close();
                    }
                }
            },
        );
    }
}

fn question(ui: &mut Ui, title: &str, detail: &str) {
    Text::heading(title, 17.0).show(ui);
    ui.add_space(4.0);
    Text::body(detail).tone(Tone::Neutral).show(ui);
}

/// Says whether Enter was pressed in it.
fn focused_field(ui: &mut Ui, name: &str, text: &mut String, hint: &'static str) -> bool {
    let entered = look::field(ui, name, text, hint, ui.available_width());
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        look::focus_field(ui, name);
    }
    entered
}
