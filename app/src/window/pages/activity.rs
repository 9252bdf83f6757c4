//! Calls as they happen, in plain words.

use eframe::egui::Ui;
use studlink_core::runtime::{Run, RunStatus};
use studlink_core::setup::clients::KnownClient;
use studlink_core::tools::Effect;

use crate::window::look::{self, Glyph, Text, Tone};
use crate::window::{View, words};

pub fn ui(ui: &mut Ui, view: &View) {
    look::page_header(
        ui,
        "Activity",
        "What your AI clients do, as they do it.",
        |_| {},
    );
    if view.status.calls.is_empty() {
        look::empty_state(
            ui,
            Glyph::Activity,
            "Nothing has happened yet",
            "Ask your AI to look at your place, and each step shows up here.",
            |_| {},
        );
    } else {
        look::list(ui, &view.status.calls, |ui, run| run_ui(ui, run, |_| {}));
    }
}

fn run_ui(ui: &mut Ui, run: &Run, controls: impl FnOnce(&mut Ui)) {
    let changes = run.effect == Some(Effect::Write) && !run.dry_run;
    let (glyph, tone, title) = match run.status {
        RunStatus::Running => (Glyph::Clock, Tone::Accent, format!("Running {}…", run.name)),
        RunStatus::Succeeded => (
            Glyph::Check,
            if changes { Tone::Good } else { Tone::Neutral },
            run.summary.clone(),
        ),
        RunStatus::Failed => (
            Glyph::Cross,
            Tone::Bad,
            format!(
                "{} failed: {}",
                run.name,
                run.error_message.as_deref().unwrap_or_default()
            ),
        ),
        RunStatus::Canceled => (
            Glyph::Cross,
            Tone::Neutral,
            format!("{} was cancelled", run.name),
        ),
    };
    let mut facts = vec![
        words::clock(run.started_at),
        KnownClient::title_of(&run.client).to_owned(),
    ];
    facts.extend(run.place.clone());
    facts.extend(run.ended_at.map(|_| words::duration(run.duration_ms)));
    let text = |ui: &mut Ui| {
        look::titled(ui, glyph, tone, |ui| {
            Text::body(title.lines().next().unwrap_or_default())
                .one_line()
                .show(ui);
            Text::note(facts.join(" · ")).one_line().show(ui);
        });
    };
    look::row(ui, text, |ui| {
        if run.dry_run {
            look::pill(ui, Tone::Neutral, "Dry run");
        }
        controls(ui);
    });
}
