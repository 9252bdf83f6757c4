//! How the tools grow with the size of a place file.

use studlink_testkit::{App, Json, json};

use crate::meter::{median, median_time, milliseconds, peak_megabytes, row};
use crate::{LARGE, SMALL, places};

const RUNS: usize = 5;

struct Cost {
    name: &'static str,
    milliseconds: f64,
    megabytes: f64,
}

fn cost(app: &App, name: &'static str, tool: &str, arguments: &Json) -> Cost {
    let mut milliseconds = 0.0;
    let megabytes =
        peak_megabytes(app.pid(), || milliseconds = median_time(RUNS, || app.call(tool, arguments.clone())));
    Cost { name, milliseconds, megabytes }
}

/// The median round trip of `studio_status`, and what the other calls cost.
fn costs(instances: usize) -> (f64, Vec<Cost>) {
    let app = App::start();
    places::write(instances, &app.files().join("Game.rbxl"));
    let open = || milliseconds(|| app.call("place", json!({ "op": "open", "file": "Game.rbxl" }))).0;
    let mut times = Vec::new();
    let megabytes = peak_megabytes(app.pid(), || times.push(open()));
    for _ in 1..RUNS {
        app.call("place", json!({ "op": "close" }));
        times.push(open());
    }

    let status = median_time(2001, || app.call("studio_status", json!({})));
    let costs = vec![
        Cost { name: "Open", milliseconds: median(times), megabytes },
        cost(&app, "`find`, every part", "find", &json!({ "className": "Part" })),
        cost(&app, "`tree`, all levels", "tree", &json!({ "depth": 10 })),
        cost(&app, "`script_grep`, a Lua pattern", "script_grep", &json!({ "pattern": "WaitForChild%(\"%w+" })),
        cost(&app, "Save", "place", &json!({ "op": "save", "overwrite": true })),
    ];
    (status, costs)
}

pub fn measure() {
    let ((small_status, small), (large_status, large)) = (costs(SMALL), costs(LARGE));
    row("`studio_status` round trip, history on", format!("{small_status:.2} ms; {large_status:.2} ms"));
    for (small, large) in small.iter().zip(&large) {
        let time = format!(
            "{:.0} ms; {:.0} ms ({:.1} times)",
            small.milliseconds,
            large.milliseconds,
            large.milliseconds / small.milliseconds
        );
        let memory = format!(
            "{:.0} MB; {:.0} MB ({:.1} times)",
            small.megabytes,
            large.megabytes,
            large.megabytes / small.megabytes
        );
        row(small.name, format!("{time}. {memory}"));
    }
}
