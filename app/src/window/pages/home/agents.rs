//! What each agent is doing, and what the last one did.

use chrono::Utc;
use eframe::egui::Ui;
use studlink_core::control::Command;
use studlink_core::place::grouped;
use studlink_core::runtime::RunStatus;
use studlink_core::runtime::history::USER;
use studlink_core::runtime::review::Review;
use studlink_core::selftest;
use studlink_core::setup::clients::KnownClient;
use studlink_core::toolkit::checkpoints::{QUIET_SPELL, Reason};

use crate::window::actions::Action;
use crate::window::fetched::Fetched;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::pages::changes::{baseline, headline};
use crate::window::taking_back::TakeBack;
use crate::window::{Intent, View, words};

const MAX_HEADLINES: usize = 4;

pub fn at_work_ui(ui: &mut Ui, view: &View) {
    let calls = view.status.calls.iter().filter(|call| ![USER, selftest::CLIENT].contains(&call.client.as_str()));
    let latest = grouped(calls, |call| call.client.clone()).into_iter().filter_map(|calls| {
        let call = *calls.iter().find(|call| call.status == RunStatus::Running).or(calls.first())?;
        call.ended_at.is_none_or(|time| time + QUIET_SPELL > Utc::now()).then_some(call)
    });
    let latest = Vec::from_iter(latest);
    if latest.is_empty() {
        return;
    }
    look::section(ui, "Agents");
    look::list(ui, latest, |ui, call| {
        let is_asking = view.status.approvals.iter().any(|it| it.question.client == call.client);
        let (tone, state) = match call.ended_at {
            _ if is_asking => (Tone::Warning, "Waits for you".to_owned()),
            None => (Tone::Accent, "Working".to_owned()),
            Some(time) => (Tone::Neutral, words::ago(time)),
        };
        let place = call.place.as_ref().map(|place| format!(" in {place}")).unwrap_or_default();
        let who = Text::strong(format!("{}{place}", KnownClient::title_of(&call.client))).one_line();
        look::item(ui, Glyph::Clients, tone, [who, Text::note(words::run(call)).one_line()], |ui| {
            look::pill(ui, tone, &state)
        });
    });
}

#[derive(Default)]
pub struct LastSession {
    studio_id: String,
    review: Fetched<Review>,
}

impl LastSession {
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        let Some(place) = view.last_edited() else { return };
        if self.studio_id != place.info.studio_id {
            *self = Self { studio_id: place.info.studio_id.clone(), ..Self::default() };
        }
        let answer = self.review.get(view, Command::Review { studio_id: self.studio_id.clone(), checkpoint: None });
        let Some(Ok(Review { since: Some(since), tally: Some(tally), items, .. })) = answer.as_deref() else { return };
        if since.reason != Reason::Session {
            return;
        }
        let (who, name) = (KnownClient::title_of(&since.client), &place.info.place_name);
        let lines = [
            Text::strong(format!("{who} in {name}, from {}", words::clock(since.taken_at))).one_line(),
            Text::note(tally),
        ];
        look::section(ui, "Last session");
        look::card(ui, |ui| {
            look::item(ui, Glyph::Changes, Tone::Accent, lines, |ui| {
                if Button::danger("Take it back…").named("Take back the last session").clicked(ui) {
                    let title = format!("Take {name} back to before {who} started?");
                    let baseline = baseline(place, since);
                    view.act(Action::PlanTakeBack(TakeBack { baseline, keys: None, title, always_asks: true }));
                }
                if Button::primary("See the changes").clicked(ui) {
                    view.send(Intent::Review(self.studio_id.clone()));
                }
            });
            let mut told = Vec::from_iter(items.iter().take(MAX_HEADLINES).map(|item| headline(&item.entry)));
            told.extend((items.len() > MAX_HEADLINES).then(|| format!("and {} more", items.len() - MAX_HEADLINES)));
            look::indented(ui, |ui| drop(Text::note(told.join(" · ")).show(ui)));
        });
    }
}
