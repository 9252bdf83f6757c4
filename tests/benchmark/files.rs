//! How the tools grow with the size of a place file.

use studlink_testkit::{App, Json, json};

use crate::meter::{median, median_time, milliseconds, peak_megabytes, row};
use crate::{LARGE, SMALL, places};

const RUNS: usize = 7;

#[derive(Default)]
struct Cost {
    times: Vec<f64>,
    megabytes: f64,
}

/// The two sizes take turns, so that a slow spell of the machine falls on both.
fn compare(apps: &[App; 2], name: &str, tool: &str, arguments: &Json, prepare: impl Fn(&App, usize)) {
    let mut costs: [Cost; 2] = Default::default();
    for run in 0..RUNS {
        for (app, cost) in apps.iter().zip(&mut costs) {
            prepare(app, run);
            let call = || cost.times.push(milliseconds(|| app.call(tool, arguments.clone())).0);
            cost.megabytes = cost.megabytes.max(peak_megabytes(app.pid(), call));
        }
    }
    let pair = |[small, large]: [f64; 2], unit: &str| {
        format!("{small:.0} {unit}; {large:.0} {unit} ({:.1} times)", large / small)
    };
    let memory = pair(costs.each_ref().map(|cost| cost.megabytes), "MB");
    row(name, format!("{}. {memory}", pair(costs.map(|cost| median(cost.times)), "ms")));
}

pub fn measure() {
    let open = json!({ "op": "open", "file": "Game.rbxl" });
    let apps = [SMALL, *LARGE].map(|instances| {
        let app = App::start();
        places::write(instances, &app.files().join("Game.rbxl"));
        app.call("place", open.clone());
        app
    });
    let [small, large] = apps.each_ref().map(|app| median_time(2001, || app.call("studio_status", json!({}))));
    row("`studio_status` round trip, history on", format!("{small:.2} ms; {large:.2} ms"));

    compare(&apps, "Open", "place", &open, |app, _| drop(app.call("place", json!({ "op": "close" }))));
    for (name, tool, arguments) in [
        ("`find`, every part", "find", json!({ "className": "Part" })),
        ("`tree`, all levels", "tree", json!({ "depth": 10 })),
        ("`script_grep`, a Lua pattern", "script_grep", json!({ "pattern": "WaitForChild%(\"%w+" })),
    ] {
        compare(&apps, name, tool, &arguments, |_, _| ());
    }
    compare(&apps, "Save", "place", &json!({ "op": "save", "overwrite": true }), places::touch);
}
