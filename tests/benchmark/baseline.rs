//! Opening and saving a place, beside what `rbx_binary` alone needs for the same file.

use std::path::Path;
use std::process::Command;

use studlink_testkit::{App, json};

use crate::meter::{median, megabytes, milliseconds, peak_megabytes, row};
use crate::{LARGE, places};

pub const CHILD_FLAG: &str = "--rbx-binary";
const RUNS: usize = 5;

/// Milliseconds and peak megabytes of a read, and then of a write.
type Costs = [f64; 4];

/// Runs in a process of its own, so that the peak memory is its own.
pub fn read_and_write(file: &Path) {
    let peak = || megabytes(std::process::id(), "VmHWM");
    let (reading, dom) = milliseconds(|| rbx_binary::from_reader(&std::fs::read(file).unwrap()[..]).unwrap());
    let after_reading = peak();
    let (writing, ()) = milliseconds(|| {
        let mut bytes = Vec::new();
        rbx_binary::to_writer(&mut bytes, &dom, dom.root().children()).unwrap();
        std::fs::write(file.with_file_name("Copy.rbxl"), bytes).unwrap();
    });
    println!("{}", json!([reading, after_reading, writing, peak()]));
}

fn theirs(file: &Path) -> Costs {
    let output = Command::new(std::env::current_exe().unwrap()).arg(CHILD_FLAG).arg(file).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn ours(app: &App, run: usize) -> Costs {
    let cost = |arguments| {
        let mut time = 0.0;
        let peak = peak_megabytes(app.pid(), || time = milliseconds(|| app.call("place", arguments)).0);
        (time, peak)
    };
    let open = cost(json!({ "op": "open", "file": "Game.rbxl" }));
    places::touch(app, run);
    let save = cost(json!({ "op": "save", "overwrite": true }));
    app.call("place", json!({ "op": "close" }));
    [open.0, open.1, save.0, save.1]
}

/// `BENCHMARK_PLACE` names a binary place to copy and measure in place of the generated one.
pub fn measure() {
    let app = App::start();
    let file = app.files().join("Game.rbxl");
    match std::env::var_os("BENCHMARK_PLACE") {
        Some(given) => drop(std::fs::copy(given, &file).unwrap()),
        None => places::write(*LARGE, &file),
    }
    let runs: Vec<[Costs; 2]> = (0..RUNS).map(|run| [ours(&app, run), theirs(&file)]).collect();
    let compare = |at: usize, unit: &str| {
        let [ours, theirs] = [0, 1].map(|side| median(runs.iter().map(|run| run[side][at]).collect()));
        format!("{ours:.0} {unit}; {theirs:.0} {unit} ({:.2} times)", ours / theirs)
    };
    row("Open; a read by `rbx_binary` alone", format!("{}. {}", compare(0, "ms"), compare(1, "MB")));
    row("Save; a write by `rbx_binary` alone", format!("{}. {}", compare(2, "ms"), compare(3, "MB")));
}
