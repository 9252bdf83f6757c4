//! Checkpoints of the large place, beside opening and saving it.

use studlink_testkit::{App, Json, json};

use crate::meter::{family, median, median_time, megabytes, milliseconds, row};
use crate::{LARGE, places};

const RUNS: usize = 5;

pub fn measure() {
    let app = App::start();
    places::write(*LARGE, &app.files().join("Game.rbxl"));
    let once = |tool: &str, arguments: Json| milliseconds(|| app.call(tool, arguments)).0;
    let checkpoint = |op: &str| once("checkpoint", json!({ "op": op, "name": "First" }));
    let reopen = || {
        let _ = app.client.call("place", json!({ "op": "close", "discard": true }));
        once("place", json!({ "op": "open", "file": "Game.rbxl" }))
    };
    let memory = || family(app.pid()).into_iter().map(|process| megabytes(process, "VmRSS")).sum::<f64>();
    let stored = || {
        let size = |name| app.home().folder().join(name).metadata().map_or(0, |file| file.len());
        (size("checkpoints.sqlite") + size("checkpoints.sqlite-wal")) as f64 / 1e6
    };

    let open = median((0..RUNS).map(|_| reopen()).collect());
    let (before, first) = (memory(), checkpoint("create"));
    let (added, on_disk) = (memory() - before, stored());
    let edit = |run| milliseconds(|| places::touch(&app, run)).0;
    let save = |run| (edit(run), once("place", json!({ "op": "save", "overwrite": true }))).1;
    let save = median((0..RUNS).map(save).collect());
    row("The first checkpoint; a save", format!("{first:.0} ms; {save:.0} ms ({:.1} times)", first / save));
    row("What it adds to memory; to the disk", format!("{added:.0} MB; {on_disk:.1} MB"));
    let later = median_time(RUNS, || app.call("checkpoint", json!({ "op": "create", "name": "Later" })));
    row("A later checkpoint", format!("{later:.0} ms ({:.2} times a save)", later / save));

    let paint = |run: usize| {
        let target = json!({ "paths": ["Workspace.Map.Zone0.Prop7.Piece1"], "properties": { "Transparency": 1.0 / (run + 1) as f64 } });
        once("modify", json!({ "targets": [target] }))
    };
    row(
        "An edit of one part, with the place read before and after",
        format!("{:.0} ms", median((0..RUNS).map(paint).collect())),
    );
    app.call("modify", json!({ "targets": [{ "selector": "Part", "under": "Workspace.Map.Zone100", "properties": { "Color": "1, 0, 0" } }] }));
    let diff = median((0..RUNS).map(|_| checkpoint("diff")).collect());
    row(
        "`diff` after 900 parts have changed; opening",
        format!("{diff:.0} ms; {open:.0} ms ({:.1} times)", diff / open),
    );
    row("`restore` of those", format!("{:.0} ms", checkpoint("restore")));
    reopen();
    once("checkpoint", json!({ "op": "create", "name": "Later" }));
    let diff = median((0..RUNS).map(|_| checkpoint("diff")).collect());
    row("`diff` from before the place was opened", format!("{diff:.0} ms ({:.1} times opening)", diff / open));
}
