//! The steps of setting up, which tick themselves off.

use eframe::egui::Ui;
use studlink_core::selftest;
use studlink_core::setup::Access;
use studlink_core::setup::clients::KnownClient;
use studlink_core::setup::plugin::PluginState;

use crate::condition;
use crate::window::actions::Action;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::pages::clients::level_choice;
use crate::window::{Intent, Page, Purpose, View, words};

/// These need no terminal.
const SUGGESTED: [&str; 3] = ["claude-desktop", "cursor", "vscode"];

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Plugin,
    Client,
    Login,
    Studio,
    Call,
    Selftest,
}

#[derive(Clone, Copy)]
pub struct Progress([(Step, bool); 6]);

impl Progress {
    pub fn of(view: &View) -> Self {
        let in_studio = condition::studios(view.status).next().is_some();
        let installed = view.setup.plugin.as_ref().is_ok_and(|plugin| plugin.state == PluginState::Current);
        Self([
            (Step::Plugin, installed || in_studio),
            (Step::Client, view.setup.has_client()),
            (Step::Login, view.starts_at_login.is_some()),
            (Step::Studio, in_studio),
            (Step::Call, view.status.calls.iter().any(|call| call.client != selftest::CLIENT)),
            (Step::Selftest, view.status.selftest_failures.is_some()),
        ])
    }

    /// Studio comes and goes, and everything works without the other two.
    pub fn is_set_up(self) -> bool {
        self.0.iter().all(|(step, done)| *done || matches!(step, Step::Studio | Step::Login | Step::Selftest))
    }
}

#[derive(Default)]
pub struct Checklist {
    level: Option<Access>,
}

impl Checklist {
    pub fn ui(&mut self, ui: &mut Ui, view: &View, progress: Progress) {
        if progress.is_set_up() {
            ui.horizontal_wrapped(|ui| {
                for (step, done) in progress.0 {
                    match step {
                        Step::Login | Step::Selftest => {}
                        _ if done => step.done_ui(ui, view),
                        _ => look::chip(ui, Glyph::Clock, Tone::Neutral, "No Studio is open"),
                    }
                }
            });
            if view.starts_at_login.is_none() {
                look::divider(ui, 1);
                login_ui(ui, view, true);
            }
            if view.status.selftest_failures.is_none() && condition::studios(view.status).next().is_some() {
                look::divider(ui, 1);
                selftest_ui(ui, view, true);
            }
            return;
        }
        let next = progress.0.iter().position(|(_, done)| !done);
        for (index, (step, done)) in progress.0.into_iter().enumerate() {
            look::divider(ui, index);
            let is_next = next == Some(index);
            ui.push_id(index, |ui| match step {
                _ if done => step.done_ui(ui, view),
                Step::Plugin => plugin_ui(ui, view),
                Step::Client => self.client_ui(ui, view, is_next),
                Step::Login => login_ui(ui, view, is_next),
                Step::Selftest => selftest_ui(ui, view, is_next),
                Step::Studio => {
                    let advice = "Restart Studio if it is open. It connects by itself.";
                    step_ui(ui, Glyph::Home, is_next, "Open a place in Studio", advice, |ui| {
                        if is_next && Button::quiet("Not connecting?").clicked(ui) {
                            view.send(Intent::Go(Page::Doctor));
                        }
                    });
                }
                Step::Call => {
                    let advice = "Restart it, then try \"What is in my Roblox place?\"";
                    step_ui(ui, Glyph::Activity, is_next, "Ask your AI something", advice, |_| {});
                }
            });
        }
    }

    fn client_ui(&mut self, ui: &mut Ui, view: &View, is_next: bool) {
        let found: Vec<_> = view.setup.clients.iter().flatten().filter(|status| status.found).collect();
        step_ui(ui, Glyph::Clients, is_next, "Add your AI client", "Studlink writes its config for you.", |ui| {
            let others = if found.is_empty() { Button::new("Choose a client") } else { Button::quiet("All clients") };
            if others.clicked(ui) {
                view.send(Intent::Go(Page::Clients));
            }
            if !found.is_empty() {
                self.level = level_choice(ui, "the new client", self.level.unwrap_or_default()).or(self.level);
            }
        });
        ui.add_space(4.0);
        if found.is_empty() {
            return look::under_title(ui, |ui| {
                Text::note("None was found on this computer.").show(ui);
                for client in SUGGESTED.into_iter().filter_map(KnownClient::find) {
                    if Button::quiet(format!("Get {}", client.title)).clicked(ui) {
                        view.act(Action::Visit(client.website));
                    }
                }
            });
        }
        look::indented(ui, |ui| drop(Text::note(words::level_meaning(self.level.unwrap_or_default())).show(ui)));
        ui.add_space(4.0);
        look::under_title(ui, |ui| {
            for status in found {
                let text = format!("Add to {}", status.client.title);
                let button = if is_next { Button::primary(text) } else { Button::new(text) };
                if button.clicked(ui) {
                    view.act(Action::AddClient { client: status.client, access: self.level, replace: false });
                }
            }
        });
    }
}

impl Step {
    fn done_ui(self, ui: &mut Ui, view: &View) {
        let text = match self {
            Self::Plugin => "Plugin installed",
            Self::Client => "Client added",
            Self::Login if view.starts_at_login == Some(true) => "Starts at login",
            Self::Login => return look::chip(ui, Glyph::Clock, Tone::Neutral, "Does not start at login"),
            Self::Studio => "Studio connected",
            Self::Call => "First call made",
            Self::Selftest if view.status.selftest_failures == Some(0) => "Self-test passed",
            Self::Selftest => return look::chip(ui, Glyph::Warning, Tone::Warning, "The self-test found faults"),
        };
        look::chip(ui, Glyph::Check, Tone::Good, text);
    }
}

fn login_ui(ui: &mut Ui, view: &View, is_next: bool) {
    let has_client = view.setup.has_client();
    let advice = match has_client {
        true => "Otherwise your AI finds nothing after you restart the computer.",
        false => "This comes on with your client, so that it finds Studlink after a restart.",
    };
    step_ui(ui, Glyph::Settings, is_next, "Start Studlink at login", advice, |ui| {
        if !has_client {
            if let Some(enabled) = look::switch(ui, "Start at login", true) {
                view.act(Action::StartAtLogin(enabled));
            }
            return;
        }
        for (button, enabled) in [(Button::quiet("No, thanks"), false), (Button::new("Start at login"), true)] {
            if button.clicked(ui) {
                view.act(Action::StartAtLogin(enabled));
            }
        }
    });
}

fn selftest_ui(ui: &mut Ui, view: &View, is_next: bool) {
    let advice = "It checks your Studio in under a minute, starts no playtest, and undoes all that it does.";
    step_ui(ui, Glyph::Doctor, is_next, "Run the self-test", advice, |ui| {
        if let Some(studio) = condition::studios(view.status).next()
            && Button::new(format!("Test in {}", studio.info.place_name)).clicked(ui)
        {
            view.act(Action::Selftest(studio.info.studio_id.clone()));
        }
    });
}

fn plugin_ui(ui: &mut Ui, view: &View) {
    let advice = match &view.setup.plugin {
        Ok(plugin) if plugin.state == PluginState::Missing => {
            "It lets Studlink reach the places that you open.".to_owned()
        }
        Ok(plugin) => format!("The plugin {}.", plugin.state.describe()),
        Err(error) => error.message.clone(),
    };
    let (button, action) = match view.setup.plugin {
        Ok(_) => (Button::primary("Install plugin"), Action::InstallPlugin),
        Err(_) => (Button::new("Choose its folder…"), Action::Pick(Purpose::PluginsFolder)),
    };
    step_ui(ui, Glyph::Brick, true, "Install the Studio plugin", &advice, |ui| {
        if button.clicked(ui) {
            view.act(action);
        }
    });
}

fn step_ui(ui: &mut Ui, glyph: Glyph, is_next: bool, title: &str, advice: &str, controls: impl FnOnce(&mut Ui)) {
    let tone = if is_next { Tone::Accent } else { Tone::Neutral };
    look::item(ui, glyph, tone, [Text::strong(title), Text::note(advice)], controls);
}
