//! Playtests on a file: how fast their time passes, and what they cost to start and to keep.

use std::time::Duration;

use studlink_testkit::{App, json};

use crate::meter::{family, median, median_time, megabytes, milliseconds, processor_seconds, row};
use crate::{LARGE, places};

const RUNS: usize = 5;
const SECONDS: f64 = 60.0;

/// Half of the scripts move a part on every frame, and half count in a loop that waits.
const BUSY_GAME: &str = r#"local map = Instance.new("Folder", workspace)
for index = 0, 19999 do
    local part = Instance.new("Part")
    part.Anchored, part.Position = true, Vector3.new(index % 140 * 8 - 560, 0, index // 140 * 8 - 560)
    if index % 100 == 0 then
        Instance.new("Script", part).Source = if index % 200 == 0
            then "game:GetService('RunService').Heartbeat:Connect(function(step) script.Parent.CFrame *= CFrame.Angles(0, step, 0) end)"
            else "for count = 1, math.huge do task.wait(0.1) script.Parent:SetAttribute('Count', count) end"
    end
    part.Parent = map
end"#;

fn advance(app: &App, seconds: f64) {
    app.call("playtest", json!({ "op": "advance", "seconds": seconds }));
}

fn speed(app: &App) -> String {
    format!("{:.0} times real time", SECONDS * 1000.0 / median_time(RUNS, || advance(app, SECONDS)))
}

pub fn measure() {
    let app = App::demo();
    app.call("playtest", json!({ "op": "multiplayer", "players": 2 }));
    row("The demo with two players", speed(&app));
    let total = |gauge: &dyn Fn(u32) -> f64| family(app.pid()).into_iter().map(gauge).sum::<f64>();
    let before = total(&processor_seconds);
    std::thread::sleep(Duration::from_secs(10));
    row("Processor time while that test stands for 10 s", format!("{:.2} s", total(&processor_seconds) - before));
    let after_two_minutes = |_| {
        advance(&app, 120.0);
        format!("{:.0}", total(&|process| megabytes(process, "VmRSS")))
    };
    row(
        "Memory after 2; 4; 6; 8; 10 more minutes",
        (0..5).map(after_two_minutes).collect::<Vec<_>>().join("; ") + " MB",
    );

    let app = App::start();
    app.call("place", json!({ "op": "new", "file": "Game.rbxl" }));
    app.call("execute_luau", json!({ "source": BUSY_GAME }));
    app.call("playtest", json!({ "op": "play" }));
    row("20,000 anchored parts and 200 running scripts, with one player", speed(&app));

    let app = App::start();
    places::write(*LARGE, &app.files().join("Game.rbxl"));
    let (mut opens, mut starts) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        opens.push(milliseconds(|| app.call("place", json!({ "op": "open", "file": "Game.rbxl" }))).0);
        starts.push(milliseconds(|| app.call("playtest", json!({ "op": "play" }))).0);
        app.call("playtest", json!({ "op": "stop" }));
        app.call("place", json!({ "op": "close", "discard": true }));
    }
    let (open, start) = (median(opens), median(starts));
    row("Starting a test with one player; opening", format!("{start:.0} ms; {open:.0} ms ({:.1} times)", start / open));
}
