//! `studlink open` and `studlink quit`, which steer the running service.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use studlink_core::control::{self, Command, Remote};
use studlink_core::hosts::Opened;
use studlink_core::setup::Home;

use super::print;

const STOP_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Open {
    /// A .rbxl or .rbxlx file. Agents may then use its folder
    file: PathBuf,
}

pub fn open(home: &Home, args: &Open) -> anyhow::Result<()> {
    let file = std::path::absolute(&args.file)?;
    print(describe(&Remote::find(home)?.execute(&Command::OpenFile { file })?));
    Ok(())
}

pub(super) fn describe(opened: &Opened) -> String {
    let mut text = format!("{} is open as studioId {}.", opened.file.display(), opened.studio_id);
    if !opened.loaded.losses.is_empty() {
        text += &format!("\nIt can be saved only as a copy, which will lack: {}", opened.loaded.losses.join("; "));
    }
    text
}

pub fn quit(home: &Home) -> anyhow::Result<()> {
    if !control::is_running(home) {
        print("Studlink is not running.");
        return Ok(());
    }
    let unsaved: Vec<PathBuf> = Remote::find(home)?.execute(&Command::Quit)?;
    let asked = Instant::now();
    while control::is_running(home) {
        ensure!(asked.elapsed() < STOP_TIME, "Studlink was asked to quit, but is still running.");
        std::thread::sleep(Duration::from_millis(10));
    }
    for file in unsaved {
        print(format_args!("Unsaved changes to {} are kept in {}.", file.display(), home.recovery_folder().display()));
    }
    print("Studlink has stopped.");
    Ok(())
}
