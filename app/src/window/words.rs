//! Times, counts and states as a person would say them.

use std::path::Path;

use chrono::{DateTime, Local, Utc};
use eframe::egui::Ui;
use studlink_core::Error;
pub use studlink_core::place::count;
use studlink_core::runtime::{Run, RunStatus};
use studlink_core::setup::Access;

use super::look::{self, Tone};

/// As `count`, with commas between the thousands.
pub fn many(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups = Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy));
    count(number, noun).replacen(&digits, &groups.join(","), 1)
}

pub fn ago(time: DateTime<Utc>) -> String {
    let passed = Utc::now() - time;
    match (passed.num_days(), passed.num_hours(), passed.num_minutes()) {
        (days @ 1.., _, _) => format!("{} ago", count(days as usize, "day")),
        (_, hours @ 1.., _) => format!("{} ago", count(hours as usize, "hour")),
        (_, _, minutes @ 1..) => format!("{} ago", count(minutes as usize, "minute")),
        _ => "just now".to_owned(),
    }
}

/// The time of day, with the date unless it is today.
pub fn clock(time: DateTime<Utc>) -> String {
    let time = time.with_timezone(&Local);
    let today = time.date_naive() == Local::now().date_naive();
    time.format(if today { "%H:%M:%S" } else { "%b %-d, %H:%M" }).to_string()
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{} ms", milliseconds.max(1)),
        _ => format!("{:.1} s", milliseconds as f64 / 1000.0),
    }
}

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

pub fn level(access: Access) -> &'static str {
    match access {
        Access::ReadOnly => "Read only",
        Access::Ask => "Ask first",
        Access::Edit => "Can edit",
        Access::Full => "Full access",
    }
}

pub fn level_meaning(access: Access) -> &'static str {
    match access {
        Access::ReadOnly => "It can look, and change nothing.",
        Access::Ask => "You approve each change.",
        Access::Edit => {
            "It edits freely. You approve code that it runs in Studio, a test of its scripts in a live place, and writing over a file."
        }
        Access::Full => "Nothing is asked, not even for code, which can do what no undo takes back.",
    }
}

pub fn show_error(ui: &mut Ui, error: &Error) {
    look::banner(ui, Tone::Bad, &error.message, error.hint.as_deref().unwrap_or_default(), |_| {});
}

/// What became of a call, on one line.
pub fn run(run: &Run) -> String {
    let cause = run.error_message.as_deref().unwrap_or_default();
    let text = match (run.status, run.error_code.as_deref()) {
        (RunStatus::Running, _) => format!("Running {}…", run.name),
        (RunStatus::Succeeded, _) => run.summary.clone(),
        (RunStatus::Canceled, _) => format!("{} was cancelled", run.name),
        (RunStatus::Failed, Some("ACCESS_DENIED" | "PAUSED")) => {
            format!("{} was refused: {cause}", run.name)
        }
        (RunStatus::Failed, _) => format!("{} failed: {cause}", run.name),
    };
    text.lines().next().unwrap_or_default().to_owned()
}
