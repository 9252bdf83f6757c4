//! The AI clients: add, remove, and say how much each may do.

use std::collections::BTreeMap;

use eframe::egui::Ui;
use studlink_core::setup::Access;
use studlink_core::setup::clients::{ClientStatus, EntryState, KnownClient};

use crate::window::actions::Action;
use crate::window::dialogs::Dialog;
use crate::window::look::{self, Button, Choice, Glyph, Text, Tone};
use crate::window::picker::Purpose;
use crate::window::{View, words};

#[derive(Default)]
pub struct Clients {
    /// The level chosen for a client that is not added yet.
    levels: BTreeMap<&'static str, Access>,
    expanded: Option<&'static str>,
    other_name: String,
    other_level: Access,
}

impl Clients {
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        look::page_header(
            ui,
            "Clients",
            "The AI apps that may work in your places. Each gets a key of its own.",
            |_| {},
        );
        let statuses = match &view.setup.clients {
            Ok(statuses) => statuses,
            Err(error) => return words::show_error(ui, error),
        };
        let (here, elsewhere): (Vec<_>, Vec<_>) = statuses.iter().partition(|status| status.found);
        for (title, group) in [("On this computer", here), ("Not found on this computer", elsewhere)] {
            if !group.is_empty() {
                look::section(ui, title);
                look::card(ui, |ui| {
                    for (index, status) in group.into_iter().enumerate() {
                        look::divider(ui, index);
                        ui.push_id(status.client.id, |ui| self.client_ui(ui, view, status));
                    }
                });
            }
        }
        look::section(ui, "Other clients");
        look::card(ui, |ui| self.others_ui(ui, view));
    }

    fn client_ui(&mut self, ui: &mut Ui, view: &View, status: &ClientStatus) {
        let client = status.client;
        let state = &status.telling_config().state;
        let level = status.access.or(self.levels.get(client.id).copied()).unwrap_or_default();
        let expanded = self.expanded == Some(client.id);
        let (glyph, tone, line) = match state {
            EntryState::Current => (Glyph::Check, Tone::Good, last_seen(view, client.id)),
            EntryState::Absent => (Glyph::Clients, Tone::Neutral, "Not added".to_owned()),
            EntryState::Stale => (Glyph::Warning, Tone::Warning, "Its entry is out of date".to_owned()),
            EntryState::Lost => (Glyph::Warning, Tone::Warning, "Its entry was taken out".to_owned()),
            EntryState::Foreign => (Glyph::Clients, Tone::Neutral, "Uses another Roblox Studio server".to_owned()),
            EntryState::Unreadable(_) => (Glyph::Warning, Tone::Bad, "Its config cannot be read".to_owned()),
        };
        let lines = [Text::strong(client.title).one_line(), Text::note(line).one_line()];
        look::item(ui, glyph, tone, lines, |ui| {
            if !status.found && Button::quiet("Get it").named(format!("Get {}", client.title)).clicked(ui) {
                view.act(Action::Visit(client.website));
            }
            match (level_choice(ui, client.title, level), status.access) {
                (Some(level), Some(_)) => view.act(Action::SetAccess(client.id.to_owned(), level)),
                (Some(level), None) => drop(self.levels.insert(client.id, level)),
                (None, _) => {}
            }
            if *state == EntryState::Current {
                if remove_button(client.title).clicked(ui) {
                    view.act(Action::RemoveClient(client.id.to_owned()));
                }
            } else if add_button(status).min_width(78.0).clicked(ui) {
                match status.found {
                    true => view.act(Action::AddClient { client, access: Some(level), replace: false }),
                    false => view.ask(Dialog::NotInstalled { client, access: level }),
                }
            }
            if look::expander(ui, client.title, expanded) {
                self.expanded = (!expanded).then_some(client.id);
            }
        });
        if expanded {
            details_ui(ui, view, status, level);
        }
    }

    fn others_ui(&mut self, ui: &mut Ui, view: &View) {
        let tokens = view.setup.settings.iter().flat_map(|settings| &settings.clients);
        let others: Vec<_> = tokens.filter(|(name, _)| KnownClient::find(name).is_none()).collect();
        for (index, (name, token)) in others.iter().enumerate() {
            look::divider(ui, index);
            let lines = [Text::strong(*name).one_line(), Text::note(last_seen(view, name)).one_line()];
            look::item(ui, Glyph::Check, Tone::Good, lines, |ui| {
                if Button::quiet("Snippet").named(format!("Show the snippet for {name}")).clicked(ui) {
                    view.act(Action::ShowSnippet(name.to_string(), None));
                }
                if let Some(level) = level_choice(ui, name, token.access) {
                    view.act(Action::SetAccess(name.to_string(), level));
                }
                if remove_button(name).clicked(ui) {
                    view.act(Action::RemoveClient(name.to_string()));
                }
            });
        }
        look::divider(ui, others.len());
        Text::note("Any app that speaks MCP can connect. Name it to get a key and a snippet for its config.").show(ui);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let entered =
                look::field(ui, "Name of the other client", &mut self.other_name, "Name, such as Cline", 190.0);
            self.other_level = level_choice(ui, "the other client", self.other_level).unwrap_or(self.other_level);
            let name = self.other_name.trim().to_owned();
            let clicked = Button::new("Make a key").enabled(!name.is_empty()).clicked(ui);
            if clicked || (entered && !name.is_empty()) {
                self.other_name.clear();
                view.act(Action::ShowSnippet(name, Some(self.other_level)));
            }
        });
    }
}

fn details_ui(ui: &mut Ui, view: &View, status: &ClientStatus, level: Access) {
    let client = status.client;
    ui.add_space(6.0);
    for config in &status.configs {
        look::code_block(ui, &config.file.display().to_string());
        if let EntryState::Unreadable(error) = &config.state {
            Text::note(&error.message).tone(Tone::Bad).show(ui);
        }
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if Button::new("Change path…").clicked(ui) {
            let text = status.telling_config().file.display().to_string();
            view.ask(Dialog::Path { purpose: Purpose::Config(client), text, error: None });
        }
        if status.chosen && Button::new("Use the usual path").clicked(ui) {
            view.act(Action::UsualConfig(client));
        }
        if Button::new("Copy snippet").clicked(ui) {
            view.act(Action::CopySnippet(client, level));
        }
        let has_main_remove = status.telling_config().state == EntryState::Current;
        if status.access.is_some() && !has_main_remove && remove_button(client.title).clicked(ui) {
            view.act(Action::RemoveClient(client.id.to_owned()));
        }
    });
}

fn add_button(status: &ClientStatus) -> Button {
    let title = status.client.title;
    match status.telling_config().state {
        EntryState::Stale | EntryState::Lost => Button::primary("Repair").named(format!("Repair {title}")),
        _ if status.found => Button::primary("Add").named(format!("Add to {title}")),
        _ => Button::new("Add").named(format!("Add to {title}")),
    }
}

fn remove_button(title: &str) -> Button {
    Button::new("Remove").named(format!("Remove {title}")).min_width(78.0)
}

pub fn level_choice(ui: &mut Ui, client: &str, current: Access) -> Option<Access> {
    let options = Access::ALL.map(|level| (level, words::level(level).to_owned()));
    // Choosing the same level again ends the client's standing permissions.
    Choice::new(&format!("Access level of {client}"), options)
        .explained(|it| words::level_meaning(*it).to_owned())
        .picked(ui, &current)
}

fn last_seen(view: &View, name: &str) -> String {
    match view.status.last_seen.get(name) {
        Some(time) => format!("Last seen {}", words::ago(*time)),
        None => "Added, not seen yet".to_owned(),
    }
}
