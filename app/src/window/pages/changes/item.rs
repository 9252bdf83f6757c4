//! One change, or many alike, in a creator's words.

use eframe::egui::Ui;
use studlink_core::bridge::Context;
use studlink_core::control::{Command, OpenPlace};
use studlink_core::place::comparison::{Deed, Entry, Told, VARIOUS};
use studlink_core::place::outcome::noun;
use studlink_core::place::script::added_lines;
use studlink_core::runtime::review::{Baseline, Reviewed, ScriptError};

use crate::condition::seen;
use crate::window::actions::Action;
use crate::window::look::{self, Button, Glyph, Text, Tone};
use crate::window::taking_back::TakeBack;
use crate::window::viewer::Viewer;
use crate::window::{Intent, View, colours, words};

const MAX_VALUES: usize = 8;
/// A diff of no more lines than this is shown in place.
const SHORT_DIFF: usize = 8;

pub struct Item<'a> {
    pub reviewed: &'a Reviewed,
    pub place: &'a OpenPlace,
    pub baseline: &'a Baseline,
    pub errors: &'a [ScriptError],
}

/// Like "Renamed Castle to Fortress" or "2,000 parts: grey → red".
pub fn headline(entry: &Entry) -> String {
    let kind = noun([entry.class_name.as_str()]).unwrap_or(&entry.class_name);
    let subject = if entry.count == 1 { entry.name.clone() } else { words::many(entry.count, kind) };
    let to = entry.to.as_deref().unwrap_or_default();
    let colour = |text: &str| colours::of_bytes(text).map(colours::name);
    seen(&match (entry.deed, &entry.values[..]) {
        (Deed::Added, _) => format!("Added {subject}"),
        (Deed::Removed, _) => format!("Removed {subject}"),
        (Deed::Moved, _) => format!("Moved {subject} to {to}"),
        (Deed::Renamed, _) if to == VARIOUS => format!("Renamed {subject}"),
        (Deed::Renamed, _) => format!("Renamed {subject} to {}", to.trim_matches('"')),
        (Deed::Changed, [Told { is_colour: true, before, after, .. }])
            if let Some(after) = colour(after).filter(|after| colour(before) != Some(after)) =>
        {
            format!("{subject}: {} → {after}", colour(before).unwrap_or("various colours"))
        }
        (Deed::Changed, [Told { diff: Some(_), .. }]) => format!("Edited {subject}"),
        (Deed::Changed, _) => format!("Changed {subject}"),
    })
}

impl Item<'_> {
    pub fn ui(&self, ui: &mut Ui, view: &View) {
        let (Reviewed { entry, is_kept, .. }, title) = (self.reviewed, headline(&self.reviewed.entry));
        let (glyph, tone) = match entry.deed {
            Deed::Added => (Glyph::Plus, Tone::Good),
            Deed::Removed => (Glyph::Minus, Tone::Bad),
            Deed::Moved => (Glyph::Arrow, Tone::Accent),
            Deed::Renamed | Deed::Changed => (Glyph::Pencil, Tone::Accent),
        };
        let errors =
            Vec::from_iter(self.errors.iter().filter(|it| it.path == entry.path && self.reviewed.diff().is_some()));
        let lines = [Text::strong(&title).one_line(), Text::note(self.facts()).one_line()];
        look::item(ui, glyph, tone, lines, |ui| {
            if !errors.is_empty() {
                look::pill(ui, Tone::Bad, "Adds an error");
            }
            if self.is_in_studio() && self.reviewed.diff().is_none() && link(ui, "Select in Studio", &title) {
                view.command(self.reveal(None));
            }
            let (baseline, keys) = (self.baseline.clone(), vec![entry.key.clone()]);
            if Button::new("Take back").named(format!("Take back: {title}")).clicked(ui) {
                let title = format!("Take back \"{title}\"?");
                view.act(Action::PlanTakeBack(TakeBack { baseline, keys: Some(keys), title, always_asks: false }));
            } else if let verb = if *is_kept { "Look again" } else { "Keep" }
                && Button::new(verb).named(format!("{verb}: {title}")).clicked(ui)
            {
                view.command(Command::Keep { baseline, keys, is_kept: !is_kept });
            }
        });
        look::indented(ui, |ui| {
            for error in &errors {
                Text::note(format!("Line {}: {}", error.line, error.message)).tone(Tone::Bad).show(ui);
            }
            self.values_ui(ui);
            if let Some(diff) = self.reviewed.diff() {
                let line = errors.first().map(|error| error.line).or(added_lines(diff).first().copied());
                ui.horizontal_wrapped(|ui| self.script_links_ui(ui, view, &title, diff, line.unwrap_or(1)));
            }
        });
    }

    fn facts(&self) -> String {
        let entry = &self.reviewed.entry;
        let mut facts = vec![format!("{} in {}", entry.class_name, seen(&entry.around))];
        facts.extend((entry.inside > 0).then(|| format!("{} inside", words::many(entry.inside, "instance"))));
        facts.extend(self.reviewed.diff().map(|diff| {
            let [added, removed] = ['+', '-'].map(|sign| diff.lines().filter(|line| line.starts_with(sign)).count());
            format!("+{added} −{removed} lines")
        }));
        facts.join(" · ")
    }

    fn values_ui(&self, ui: &mut Ui) {
        let entry = &self.reviewed.entry;
        let plain = Vec::from_iter(entry.values.iter().filter(|told| told.diff.is_none()));
        if entry.deed == Deed::Changed {
            plain.iter().take(MAX_VALUES).for_each(|told| drop(ui.horizontal_wrapped(|ui| told_ui(ui, told))));
        } else if !plain.is_empty() {
            ui.horizontal_wrapped(|ui| plain.iter().for_each(|told| told_ui(ui, told)));
        }
        if plain.len() > MAX_VALUES {
            let others = Vec::from_iter(plain[MAX_VALUES..].iter().map(|told| told.name.as_str()));
            Text::note(format!("Also {}", others.join(", "))).show(ui);
        }
        if let Some(diff) = self.reviewed.diff().filter(|diff| (1..=SHORT_DIFF).contains(&diff.lines().count())) {
            look::diff_listing(ui, diff);
        }
    }

    fn script_links_ui(&self, ui: &mut Ui, view: &View, title: &str, diff: &str, line: usize) {
        if !diff.is_empty() && link(ui, "Open the diff", title) {
            view.send(Intent::Read(Viewer::of_diff(&self.reviewed.entry.path, diff)));
        }
        if self.is_in_studio() && link(ui, "Open script", title) {
            view.command(self.reveal(Some(line)));
        }
    }

    fn is_in_studio(&self) -> bool {
        self.place.info.context == Context::Edit && !self.reviewed.handles.is_empty()
    }

    fn reveal(&self, line: Option<usize>) -> Command {
        Command::Reveal { studio_id: self.baseline.studio_id.clone(), handles: self.reviewed.handles.clone(), line }
    }
}

fn link(ui: &mut Ui, text: &str, title: &str) -> bool {
    Button::quiet(text).named(format!("{text}: {title}")).clicked(ui)
}

fn told_ui(ui: &mut Ui, told: &Told) {
    let value_ui = |ui: &mut Ui, text: &str| match colours::of_bytes(text).filter(|_| told.is_colour) {
        Some(colour) => colours::ui(ui, colour),
        None => drop(Text::code(seen(text)).show(ui)),
    };
    // A creator moves a part, and need not know what holds its position.
    Text::note(if told.name == "CFrame" { "Position" } else { &told.name }).show(ui);
    if !told.before.is_empty() {
        value_ui(ui, &told.before);
        Text::note("→").show(ui);
    }
    value_ui(ui, &told.after);
    ui.add_space(8.0);
}
