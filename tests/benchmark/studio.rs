//! What the plugin costs Studio, measured in the stand-in.

use studlink_testkit::{App, Json, Studio, json};
use studlink_vm::{Limits, Options};

use crate::meter::{median, milliseconds, row};
use crate::{LARGE, places};

const COUNT_COMMANDS: &str = r#"host.commands = 0
host.override("HttpService.JSONDecode", function(original, self, text)
    local frame = original(self, text)
    if frame.type == "command" then host.commands += 1 end
    return frame
end)"#;

/// The time that a call takes, and how many commands the plugin gets for it.
fn counted(app: &App, studio: &Studio, tool: &str, arguments: Json) -> (f64, u64) {
    let count = || studio.eval("return host.commands").as_u64().unwrap();
    let before = count();
    (milliseconds(|| app.call(tool, arguments)).0, count() - before)
}

pub fn measure() {
    let app = App::start();
    let options = Options { port: app.port, limits: Limits::OFF, ..Options::default() };
    let mut studio = Studio::with(options, places::generate(*LARGE));
    studio.eval(COUNT_COMMANDS);
    studio.connect(&app);

    let cursor = app.call("find", json!({ "className": "Part" })).output["nextCursor"].take();
    let (time, commands) = counted(&app, &studio, "find", json!({ "cursor": cursor }));
    row("A later page of a search", format!("{time:.1} ms, {commands} commands to the plugin"));

    let modify = [500, 5000].map(|count| {
        let paths: Vec<String> = (1..=count).map(|index| format!("Workspace.Coins.Coin[{index}]")).collect();
        let run = |run: usize| {
            counted(
                &app,
                &studio,
                "modify",
                json!({ "targets": [{ "paths": paths, "attributes": { "Run": count + run } }] }),
            )
        };
        let (times, commands): (Vec<f64>, Vec<u64>) = (0..5).map(run).unzip();
        format!("{:.0} ms, {} command", median(times), commands.iter().max().unwrap())
    });
    row("`modify` on 500; on 5,000 of 20,000 same-named siblings", modify.join("; "));
}
