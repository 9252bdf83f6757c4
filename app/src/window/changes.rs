//! What a call does or did: its diff if it is an edit, or else its arguments.

use eframe::egui::Ui;
use serde_json::Value as Json;
use studlink_core::place::grouped;
use studlink_core::place::outcome::{Action, Diff, DiffChange, DiffEntry, Kind};

use super::look::{self, Button, Text, Tone};
use super::viewer::Viewer;
use super::{Intent, View, colours, words};

const ENTRIES_AT_A_TIME: usize = 12;
const FEWEST_FOLDED: usize = 4;

pub fn ui(ui: &mut Ui, view: &View, diff: Option<&Diff>, arguments: &Json) {
    let Some(diff) = diff.filter(|diff| !diff.entries.is_empty()) else {
        return arguments_ui(ui, view, arguments);
    };
    if let Some(warning) = diff.break_warning() {
        Text::note(warning).tone(Tone::Bad).show(ui);
    }
    for warning in &diff.warnings {
        Text::note(format!("{warning}.")).tone(Tone::Warning).show(ui);
    }
    for error in &diff.errors {
        Text::note(format!("Adds an error at {error}")).tone(Tone::Bad).show(ui);
    }
    diff_ui(ui, view, &diff.entries);
    // A diff names a new instance, but only the call has what it is made of.
    let id = ui.make_persistent_id("whole call");
    if ui.data(|data| data.get_temp(id)).unwrap_or(false) {
        arguments_ui(ui, view, arguments);
    } else if diff.entries.iter().any(|entry| entry.action == Action::Created)
        && Button::quiet("Show the whole call").clicked(ui)
    {
        ui.data_mut(|data| data.insert_temp(id, true));
    }
}

/// Entries that end up alike come together. A script's text is always shown by itself.
fn folded(entries: &[DiffEntry]) -> Vec<Vec<&DiffEntry>> {
    let groups = grouped(entries.iter().enumerate(), |&(index, entry)| {
        let outcome: Vec<_> = entry.changes.iter().map(|it| (it.kind as u8, &it.name, &it.after)).collect();
        let apart = (entry.text.is_some() || entry.from.is_some()).then_some(index);
        (entry.action as u8, &entry.class_name, entry.joined, outcome, apart)
    });
    let unfold_few = |group: Vec<_>| match group.len() < FEWEST_FOLDED {
        true => group.into_iter().map(|(_, entry)| vec![entry]).collect(),
        false => vec![group.into_iter().map(|(_, entry)| entry).collect()],
    };
    groups.into_iter().flat_map(unfold_few).collect()
}

fn diff_ui(ui: &mut Ui, view: &View, entries: &[DiffEntry]) {
    let (id, groups) = (ui.make_persistent_id("entries shown"), folded(entries));
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(ENTRIES_AT_A_TIME);
    for (index, group) in groups.iter().take(shown).enumerate() {
        ui.add_space(4.0);
        ui.push_id(index, |ui| group_ui(ui, view, group));
    }
    if groups.len() > shown && Button::quiet(format!("Show more of the other {}", groups.len() - shown)).clicked(ui) {
        ui.data_mut(|data| data.insert_temp(id, shown * 4));
    }
}

fn group_ui(ui: &mut Ui, view: &View, group: &[&DiffEntry]) {
    let entry = group[0];
    let (tone, deed) = match entry.action {
        Action::Created => (Tone::Good, "New"),
        Action::Cloned => (Tone::Good, "Copy"),
        Action::Modified => (Tone::Accent, "Edit"),
        Action::Moved => (Tone::Accent, "Move"),
        Action::Deleted => (Tone::Bad, "Delete"),
    };
    let mut facts = vec![match group.len() {
        1 => entry.class_name.clone(),
        all => format!("and {}", words::count(all - 1, &format!("more {}", entry.class_name))),
    }];
    facts.extend(entry.from.as_ref().map(|from| format!("from {from}")));
    let inside: usize = group.iter().filter_map(|entry| entry.descendants).sum();
    facts.extend((inside > 0).then(|| format!("with {} inside", words::count(inside, "instance"))));
    facts.extend(entry.joined.then(|| "moves along because of a joint".to_owned()));
    ui.horizontal_wrapped(|ui| {
        look::pill(ui, tone, deed);
        Text::code(&entry.path).show(ui);
        Text::note(facts.join(", ")).show(ui);
    });
    for (position, change) in entry.changes.iter().enumerate() {
        let was_alike = group.iter().all(|other| other.changes[position].before == change.before);
        ui.horizontal_wrapped(|ui| change_ui(ui, entry, change, was_alike));
    }
    if group.len() > 1 && Button::quiet(format!("List all {}", group.len())).clicked(ui) {
        let paths: Vec<&str> = group.iter().map(|entry| entry.path.as_str()).collect();
        view.send(Intent::Read(Viewer::of_code(&words::count(group.len(), &entry.class_name), &paths.join("\n"))));
    }
    if let Some(text) = &entry.text {
        look::diff_listing(ui, text);
        if Button::quiet("Open the diff").named(format!("Open the diff of {}", entry.path)).clicked(ui) {
            view.send(Intent::Read(Viewer::of_diff(&entry.path, text)));
        }
    }
}

fn change_ui(ui: &mut Ui, entry: &DiffEntry, change: &DiffChange, was_alike: bool) {
    ui.add_space(10.0);
    let name = &change.name;
    if change.kind == Kind::Tag {
        let (tone, deed) = if change.after == true { (Tone::Good, "gains") } else { (Tone::Bad, "loses") };
        Text::note(format!("{deed} the tag {name}")).tone(tone).show(ui);
        return;
    }
    Text::note(if change.kind == Kind::Attribute { format!("Attribute {name}") } else { name.clone() }).show(ui);
    let value_ui = |ui: &mut Ui, json, tone| match colours::of(&entry.class_name, change.kind, name, json) {
        Some(colour) => colours::ui(ui, colour),
        None => drop(Text::code(value(json)).tone(tone).show(ui)),
    };
    if entry.action != Action::Created {
        match was_alike {
            true => value_ui(ui, &change.before, Tone::Bad),
            false => drop(Text::note("various").show(ui)),
        }
        Text::note("→").show(ui);
    }
    value_ui(ui, &change.after, Tone::Good);
}

fn arguments_ui(ui: &mut Ui, view: &View, arguments: &Json) {
    let mut short = Vec::new();
    for (name, argument) in arguments.as_object().into_iter().flatten() {
        match argument {
            // The place is named above.
            _ if name == "studioId" => {}
            Json::String(code) if name == "source" || code.contains('\n') => {
                look::code_listing(ui, code);
                if Button::quiet("Open the code").clicked(ui) {
                    view.send(Intent::Read(Viewer::of_code("Code", code)));
                }
            }
            Json::Object(_) | Json::Array(_) => short.push(format!("{name}: {argument:#}")),
            _ => short.push(format!("{name}: {}", value(argument))),
        }
    }
    if !short.is_empty() {
        look::code_listing(ui, &short.join("\n"));
    }
}

fn value(json: &Json) -> String {
    match json {
        Json::Null => "nil".to_owned(),
        Json::String(text) if !text.is_empty() => text.clone(),
        _ => json.to_string(),
    }
}
