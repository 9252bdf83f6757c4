//! The checks of `studlink doctor`, each fault with a button that mends it.

use eframe::egui::Ui;
use studlink_core::control::Command;
use studlink_core::doctor::{Finding, Fix, Health};
use studlink_core::setup::plugin::PluginState;

use crate::condition;
use crate::window::actions::Action;
use crate::window::backend::service_state;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::{Intent, Page, Purpose, View};

pub fn ui(ui: &mut Ui, view: &View) {
    look::page_header(ui, "Doctor", "Each link from your AI client to Studio, checked.", |ui| {
        if Button::new("Check again").clicked(ui) {
            view.act(Action::Inspect);
        }
    });
    look::list(ui, findings(view), |ui, finding| finding_ui(ui, view, &finding));
}

/// The faults, but for steps of the first set-up, which Home leads through.
pub fn breakages(view: &View) -> Vec<Finding> {
    let has_plugin = view.setup.plugin.as_ref().is_ok_and(|plugin| plugin.state != PluginState::Missing);
    let is_in_studio = condition::studios(view.status).next().is_some();
    let is_breakage = |finding: &Finding| match finding.fix {
        Some(Fix::ChooseClient | Fix::ChoosePluginsFolder) => false,
        Some(Fix::InstallPlugin) => has_plugin || is_in_studio || view.status.foreign_plugin,
        _ => finding.health == Health::Fault,
    };
    findings(view).into_iter().filter(is_breakage).collect()
}

fn findings(view: &View) -> Vec<Finding> {
    view.setup.diagnose(&service_state(view.status, view.crashed))
}

fn finding_ui(ui: &mut Ui, view: &View, finding: &Finding) {
    let (glyph, tone) = match finding.health {
        Health::Good => (Glyph::Check, Tone::Good),
        Health::Note => (Glyph::Warning, Tone::Warning),
        Health::Fault => (Glyph::Cross, Tone::Bad),
    };
    let lines = [Text::strong(finding.topic), Text::note(&finding.message)];
    let remedy = finding.remedy.as_ref().map(|remedy| Text::note(remedy).tone(tone));
    look::item(ui, glyph, tone, lines.into_iter().chain(remedy), |ui| {
        let Some(fix) = finding.fix else { return };
        let (text, intent) = match fix {
            Fix::Start => ("Start it".to_owned(), Intent::Do(Action::StartService)),
            Fix::FreePort => ("Find a free port".to_owned(), Intent::Do(Action::FreePort)),
            Fix::Resume => ("Resume agents".to_owned(), Intent::Do(Action::Command(Command::Pause { paused: false }))),
            Fix::InstallPlugin => ("Install plugin".to_owned(), Intent::Do(Action::InstallPlugin)),
            Fix::ChoosePluginsFolder => {
                ("Choose its folder…".to_owned(), Intent::Do(Action::Pick(Purpose::PluginsFolder)))
            }
            Fix::AddClient(client) => (
                format!("Add to {}", client.title),
                Intent::Do(Action::AddClient { client, access: None, replace: false }),
            ),
            Fix::ChooseClient => ("Choose a client".to_owned(), Intent::Go(Page::Clients)),
        };
        if Button::new(text).clicked(ui) {
            view.send(intent);
        }
    });
}
