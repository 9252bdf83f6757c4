//! The way from a first start to a working client, and then what is connected.

use eframe::egui::Ui;
use studlink_core::bridge::Context;
use studlink_core::control::OpenPlace;
use studlink_core::mcp;
use studlink_core::setup::clients::{EntryState, KnownClient};
use studlink_core::setup::plugin::PluginState;

use crate::condition;
use crate::window::actions::Action;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::picker::Purpose;
use crate::window::{Intent, Page, View};

const STEPS: [&str; 4] = [
    "Plugin installed",
    "Client added",
    "Studio connected",
    "First call made",
];

pub fn ui(ui: &mut Ui, view: &View) {
    let done = progress(view);
    let (title, purpose) = match done {
        [true, true, true, true] => (
            "Ready to build",
            "Your AI clients can work in the places below.",
        ),
        [true, true, false, true] => (
            "Waiting for Studio",
            "Open a place in Studio, and it connects by itself.",
        ),
        _ => (
            "Connect your AI to Studio",
            "Four steps, and you only take them once.",
        ),
    };
    look::page_header(ui, title, purpose, |_| {});
    if let [true, true, _, true] = done {
        look::card(ui, |ui| summary_ui(ui, done));
    } else {
        look::card(ui, |ui| checklist_ui(ui, view, done));
    }

    look::section(ui, "Places");
    if view.status.places.is_empty() {
        look::card(ui, |ui| {
            let text = |ui: &mut Ui| {
                drop(
                    Text::note(
                        "None is open. Agents can also work on a place file, without Studio.",
                    )
                    .show(ui),
                )
            };
            look::row(ui, text, |ui| {
                if Button::new("Open a place file…").clicked(ui) {
                    view.act(Action::Pick(Purpose::OpenPlace));
                }
            });
        });
    } else {
        look::card(ui, |ui| {
            for (index, place) in view.status.places.iter().enumerate() {
                look::divider(ui, index);
                ui.push_id(&place.info.studio_id, |ui| place_ui(ui, view, place));
            }
        });
    }

    look::section(ui, "MCP URL");
    look::card(ui, |ui| {
        let url = mcp::url(view.status.endpoint.port);
        look::row(
            ui,
            |ui| drop(Text::code(&url).show(ui)),
            |ui| {
                if Button::new("Copy").named("Copy the MCP URL").clicked(ui) {
                    view.send(Intent::Copy(url.clone()));
                }
            },
        );
    });
}

fn progress(view: &View) -> [bool; 4] {
    let in_studio = condition::studios(view.status).next().is_some();
    let plugin = view
        .setup
        .plugin
        .as_ref()
        .is_ok_and(|plugin| plugin.state == PluginState::Current);
    let called = !view.status.calls.is_empty();
    [
        plugin || in_studio,
        view.setup.has_client(),
        in_studio,
        called,
    ]
}

fn summary_ui(ui: &mut Ui, done: [bool; 4]) {
    ui.horizontal_wrapped(|ui| {
        for (step, done) in STEPS.into_iter().zip(done) {
            look::chip(
                ui,
                if done { Glyph::Check } else { Glyph::Clock },
                if done { Tone::Good } else { Tone::Neutral },
                if done { step } else { "Studio is closed" },
            );
        }
    });
}

fn checklist_ui(ui: &mut Ui, view: &View, done: [bool; 4]) {
    let next = done.iter().position(|done| !done);
    let plugin_advice = match &view.setup.plugin {
        Ok(plugin) if plugin.state == PluginState::Missing => {
            "It lets Studlink reach the places that you open.".to_owned()
        }
        Ok(plugin) => format!("The plugin {}.", plugin.state.describe()),
        Err(error) => error.message.clone(),
    };
    let to_do = [
        (Glyph::Brick, "Install the Studio plugin", &*plugin_advice),
        (
            Glyph::Clients,
            "Add your AI client",
            "Studlink writes its config for you.",
        ),
        (
            Glyph::Home,
            "Open a place in Studio",
            "Restart Studio if it is open. When it asks about 127.0.0.1, allow it.",
        ),
        (
            Glyph::Activity,
            "Ask your AI something",
            "Restart it, then try \"What is in my Roblox place?\"",
        ),
    ];
    for (step, (glyph, title, advice)) in to_do.into_iter().enumerate() {
        look::divider(ui, step);
        if done[step] {
            look::chip(ui, Glyph::Check, Tone::Good, STEPS[step]);
            continue;
        }
        let text = |ui: &mut Ui| {
            look::titled(
                ui,
                glyph,
                if next == Some(step) {
                    Tone::Accent
                } else {
                    Tone::Neutral
                },
                |ui| {
                    Text::strong(title).show(ui);
                    Text::note(advice).show(ui);
                    if step == 1 {
                        ui.add_space(7.0);
                        ui.horizontal_wrapped(|ui| client_buttons(ui, view, next == Some(step)));
                    }
                },
            );
        };
        look::row(ui, text, |ui| match step {
            0 if view.setup.plugin.is_ok() => {
                if Button::primary("Install plugin").clicked(ui) {
                    view.act(Action::InstallPlugin);
                }
            }
            0 => {
                if Button::new("Choose its folder…").clicked(ui) {
                    view.act(Action::Pick(Purpose::PluginsFolder));
                }
            }
            2 if next == Some(step) && Button::quiet("Not connecting?").clicked(ui) => {
                view.send(Intent::Go(Page::Doctor))
            }
            _ => {}
        });
    }
}

fn client_buttons(ui: &mut Ui, view: &View, is_next: bool) {
    ui.spacing_mut().item_spacing.y = 6.0;
    let found: Vec<_> = view
        .setup
        .clients
        .iter()
        .flatten()
        .filter(|status| status.found)
        .collect();
    for status in found
        .iter()
        .filter(|status| status.telling_config().state != EntryState::Current)
    {
        let text = format!("Add to {}", status.client.title);
        if if is_next {
            Button::primary(text)
        } else {
            Button::new(text)
        }
        .clicked(ui)
        {
            view.act(Action::AddClient {
                client: status.client,
                access: None,
                replace: false,
            });
        }
    }
    if if found.is_empty() {
        Button::new("Choose a client")
    } else {
        Button::quiet("All clients")
    }
    .clicked(ui)
    {
        view.send(Intent::Go(Page::Clients));
    }
}

fn place_ui(ui: &mut Ui, view: &View, place: &OpenPlace) {
    let session = &place.info;
    let (glyph, kind) = match session.context {
        Context::File => (Glyph::File, "Place file"),
        context if context.is_playtest() => (Glyph::Activity, "Playtest"),
        _ => (Glyph::Brick, "Studio"),
    };
    let clients: Vec<_> = place
        .clients
        .iter()
        .map(|name| KnownClient::title_of(name))
        .collect();
    let who = if clients.is_empty() {
        "no client works here yet".to_owned()
    } else {
        clients.join(", ")
    };
    let text = |ui: &mut Ui| {
        look::titled(ui, glyph, Tone::Accent, |ui| {
            Text::strong(&session.place_name).one_line().show(ui);
            Text::note(format!("{kind} · {who}")).one_line().show(ui);
        });
    };
    look::row(ui, text, |ui| {
        if !session.connected {
            look::pill(ui, Tone::Warning, "Reconnecting");
        } else if session.mismatch().is_some() {
            look::pill(ui, Tone::Warning, "Old plugin");
        } else if place.unsaved {
            look::pill(ui, Tone::Warning, "Not saved");
        }
    });
}
