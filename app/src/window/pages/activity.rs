//! Calls as they happen and from earlier, in plain words, each with what it changed and a way back.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use studlink_core::control::Command;
use studlink_core::runtime::history::{Filter, USER};
use studlink_core::runtime::{ApprovedBy, Revertibility, Run, RunDetail, RunStatus};
use studlink_core::setup::clients::KnownClient;
use studlink_core::toolkit::Effect;
use studlink_core::toolkit::checkpoints::QUIET_SPELL;

use crate::window::actions::Action;
use crate::window::fetched::Fetched;
use crate::window::look::{self, Button, Choice, Glyph, Text, Tone};
use crate::window::reverting::Since;
use crate::window::{View, changes, words};

const PAGE: usize = 50;

#[derive(Default)]
pub struct Activity {
    filter: Filter,
    /// The last run of each newer page, while older ones are being looked at.
    newer_pages: Vec<String>,
    runs: Fetched<Vec<Run>>,
    opened: Option<(String, Fetched<RunDetail>)>,
    /// Shown by itself, since a link has led to it.
    singled_out: Option<Run>,
    /// The first run of the list, while the pointer is over it.
    held: Option<String>,
    /// Every name met so far, which the filters offer.
    clients: BTreeSet<String>,
    places: BTreeSet<String>,
}

impl Activity {
    pub fn single_out(&mut self, run: Run) {
        self.opened = Some((run.run_id.clone(), Fetched::default()));
        self.singled_out = Some(run);
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        look::page_header(
            ui,
            "Activity",
            "What your AI clients do and did. Open an edit to see it or take it back.",
            |_| {},
        );
        if let Some(run) = self.singled_out.take() {
            look::card(ui, |ui| self.run_ui(ui, view, &run));
            self.singled_out = (!Button::new("Show all calls").clicked(ui)).then_some(run);
            return;
        }
        let filter =
            Filter { before: self.newer_pages.last().cloned(), limit: Some(PAGE as u32 + 1), ..self.filter.clone() };
        let Some(answer) = self.runs.get(view, Command::History { filter }) else {
            return;
        };
        let runs = match &*answer {
            Ok(runs) => runs,
            Err(error) => return words::show_error(ui, error),
        };
        if runs.is_empty()
            && self.filter == Filter::default()
            && self.newer_pages.is_empty()
            && view.status.calls.is_empty()
        {
            let advice = "Ask your AI to look at your place, and each step shows up here.";
            return look::empty_state(ui, Glyph::Activity, "Nothing has happened yet", advice, |_| {});
        }
        self.clients.extend(view.status.last_seen.keys().chain(runs.iter().map(|run| &run.client)).cloned());
        self.places.extend(runs.iter().chain(&view.status.calls).filter_map(|run| run.place.clone()));
        ui.horizontal_wrapped(|ui| self.filters_ui(ui));
        ui.add_space(8.0);

        // A read is recorded only when it ends.
        let is_unrecorded =
            |call: &&Run| call.status == RunStatus::Running && runs.iter().all(|run| run.run_id != call.run_id);
        let running = view.status.calls.iter().filter(is_unrecorded).filter(|call| self.shows_running(call));
        let mut shown: Vec<_> = running.chain(runs.iter().take(PAGE)).collect();
        // A row must not move between aiming at its Revert and the click.
        let held = self.held.take();
        shown.drain(..shown.iter().position(|run| Some(&run.run_id) == held.as_ref()).unwrap_or(0));
        if shown.is_empty() {
            look::empty_state(ui, Glyph::Activity, "No calls match", "Choose other filters to see more.", |_| {});
        } else {
            let list = ui.scope(|ui| {
                for session in sessions(&shown) {
                    look::section(ui, &heading(&session));
                    look::card(ui, |ui| {
                        for (index, run) in session.iter().enumerate() {
                            look::divider(ui, index);
                            look::keyed(ui, &run.run_id, |ui| self.run_ui(ui, view, run));
                        }
                    });
                }
            });
            self.held = ui.rect_contains_pointer(list.response.rect).then(|| shown[0].run_id.clone());
            if held.is_some() && self.held.is_none() {
                ui.ctx().request_repaint();
            }
        }
        ui.horizontal(|ui| {
            if !self.newer_pages.is_empty() && Button::new("Newer").clicked(ui) {
                self.newer_pages.pop();
            }
            if runs.len() > PAGE && Button::new("Older").clicked(ui) {
                self.newer_pages.push(runs[PAGE - 1].run_id.clone());
                ui.scroll_with_delta(eframe::egui::vec2(0.0, ui.min_rect().bottom() + 1e5));
            }
        });
    }

    fn shows_running(&self, call: &Run) -> bool {
        let Filter { client, place, writes_only, failures_only, text, .. } = &self.filter;
        self.newer_pages.is_empty()
            && !failures_only
            && text.is_empty()
            && client.as_ref().is_none_or(|client| *client == call.client)
            && (place.is_none() || *place == call.place)
            && (!writes_only || is_change(call))
    }

    fn filters_ui(&mut self, ui: &mut Ui) {
        let before = self.filter.clone();
        let options = |all: &str, names: &BTreeSet<String>, title: fn(&str) -> &str| {
            let each = names.iter().map(|name| (Some(name.clone()), title(name).to_owned()));
            std::iter::once((None, all.to_owned())).chain(each).collect::<Vec<_>>()
        };
        if let Some(client) =
            Choice::new("Filter by client", options("All clients", &self.clients, who)).changed(ui, &before.client)
        {
            self.filter.client = client;
        }
        if let Some(place) =
            Choice::new("Filter by place", options("All places", &self.places, |name| name)).changed(ui, &before.place)
        {
            self.filter.place = place;
        }
        let kinds = [((false, false), "All calls"), ((true, false), "Changes only"), ((false, true), "Failures only")];
        let (kind, kinds) =
            ((before.writes_only, before.failures_only), kinds.map(|(kind, name)| (kind, name.to_owned())));
        (self.filter.writes_only, self.filter.failures_only) =
            Choice::new("Filter by kind", kinds).changed(ui, &kind).unwrap_or(kind);
        look::field(ui, "Search the calls", &mut self.filter.text, "Search", 160.0);
        if self.filter != before {
            self.newer_pages.clear();
        }
    }

    fn run_ui(&mut self, ui: &mut Ui, view: &View, run: &Run) {
        let is_in_effect =
            is_change(run) && !matches!(run.revert, Some(Revertibility::Reverted | Revertibility::Undone));
        let (glyph, tone) = match run.status {
            RunStatus::Running => (Glyph::Clock, Tone::Accent),
            RunStatus::Succeeded if is_in_effect => sign_of(run),
            RunStatus::Succeeded => (Glyph::Check, Tone::Neutral),
            RunStatus::Failed => (Glyph::Cross, Tone::Bad),
            RunStatus::Canceled => (Glyph::Cross, Tone::Neutral),
        };
        let title = words::run(run);
        let mut facts = vec![words::clock(run.started_at), who(&run.client).to_owned()];
        facts.extend(run.place.clone());
        facts.extend(run.ended_at.map(|_| words::duration(run.duration_ms)));
        let lines = [Text::body(&title).one_line(), Text::note(facts.join(" · ")).one_line()];
        let is_open = self.opened.as_ref().is_some_and(|(id, _)| *id == run.run_id);
        look::item(ui, glyph, tone, lines, |ui| {
            if run.dry_run {
                look::pill(ui, Tone::Neutral, "Dry run");
            } else if run.revert == Some(Revertibility::Reverted) {
                look::pill(ui, Tone::Neutral, "Reverted");
            } else if run.revert == Some(Revertibility::Undone) {
                look::pill(ui, Tone::Neutral, "Undone");
            } else if matches!(run.approved_by, Some(ApprovedBy::Person | ApprovedBy::StandingPermission)) {
                look::pill(ui, Tone::Accent, "Approved");
            }
            if run.ended_at.is_some() && look::expander(ui, &title, is_open) {
                self.opened = (!is_open).then(|| (run.run_id.clone(), Fetched::default()));
            }
        });
        if let Some((run_id, detail)) = self.opened.as_ref().filter(|_| is_open) {
            match detail.get(view, Command::ShowRun { run_id: run_id.clone() }).as_deref() {
                Some(Ok(detail)) => detail_ui(ui, view, detail, self.filter.place.as_ref()),
                Some(Err(error)) => words::show_error(ui, error),
                None => {}
            }
        }
    }
}

/// `place` is the one that the page is filtered by.
fn detail_ui(ui: &mut Ui, view: &View, detail: &RunDetail, place: Option<&String>) {
    let run = &detail.run;
    ui.add_space(6.0);
    if let Some(message) = &run.error_message {
        Text::note(message).tone(Tone::Bad).show(ui);
    }
    changes::ui(ui, view, detail.diff.as_ref(), &detail.arguments);
    ui.add_space(6.0);
    let way_back = match run.revert {
        Some(Revertibility::Expired) => {
            "It can be reverted only while its place is open, and not once it is very old.\n"
        }
        Some(Revertibility::Impossible) => "This cannot be reverted from here. Studio's own undo may reach it.\n",
        _ => "",
    };
    let text = |ui: &mut Ui| drop(Text::note(format!("{way_back}{} · {}", run.name, run.run_id)).show(ui));
    look::row(ui, text, |ui| {
        let since =
            Button::new("Revert all since…").named(format!("Revert all that {} did from here on", who(&run.client)));
        if run.client != USER && since.clicked(ui) {
            view.act(Action::PlanRevertSince(Since { first: Box::new(run.clone()), place: place.cloned() }));
        }
        if run.revert == Some(Revertibility::Available) && Button::primary("Revert").clicked(ui) {
            view.act(Action::Revert(vec![run.run_id.clone()]));
        }
    });
}

/// Each client's calls, cut wherever it was quiet for a while. All are newest first.
fn sessions<'a>(runs: &[&'a Run]) -> Vec<Vec<&'a Run>> {
    let mut sessions = Vec::<Vec<&Run>>::new();
    for run in runs {
        let follows = |later: &&Run| later.client == run.client && run.started_at + QUIET_SPELL > later.started_at;
        match sessions.iter_mut().find(|session| session.last().is_some_and(follows)) {
            Some(session) => session.push(run),
            None => sessions.push(vec![run]),
        }
    }
    sessions
}

fn heading(session: &[&Run]) -> String {
    let (first, changes) =
        (session[session.len() - 1], session.iter().filter(|run| is_change(run) && run.error_code.is_none()).count());
    let (calls, changes) = (words::count(session.len(), "call"), words::count(changes, "change"));
    format!("{}, from {}: {calls}, {changes}", who(&first.client), words::clock(first.started_at))
}

fn sign_of(change: &Run) -> (Glyph, Tone) {
    match change.name.as_str() {
        "delete" => (Glyph::Minus, Tone::Bad),
        "create" | "script_create" => (Glyph::Plus, Tone::Good),
        "move" => (Glyph::Arrow, Tone::Accent),
        "execute_luau" => (Glyph::Activity, Tone::Accent),
        _ if change.revert.is_some() => (Glyph::Pencil, Tone::Accent),
        _ => (Glyph::Check, Tone::Good),
    }
}

fn is_change(run: &Run) -> bool {
    run.effect == Some(Effect::Write) && !run.dry_run
}

fn who(client: &str) -> &str {
    if client == USER { "You" } else { KnownClient::title_of(client) }
}
