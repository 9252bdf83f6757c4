//! Searches beside a bare loop, and the analysis of scripts, on the large place.

use studlink_testkit::{App, Json, json};

use crate::meter::{median, median_time, milliseconds, row};
use crate::{LARGE, places};

const RUNS: usize = 5;
const BARE_LOOP: &str = "local started, parts = os.clock(), 0
for _, instance in game:GetDescendants() do parts += if instance:IsA('BasePart') then 1 else 0 end
return (os.clock() - started) * 1000";

pub fn measure() {
    let app = App::start();
    places::write(*LARGE, &app.files().join("Game.rbxl"));
    app.call("place", json!({ "op": "open", "file": "Game.rbxl" }));
    let time = |tool: &str, arguments: Json| median_time(RUNS, || app.call(tool, arguments.clone()));

    let (cold, checked) = milliseconds(|| app.call("check", json!({})));
    assert_eq!(checked.output["notChecked"], json!([]));
    row("`check` of 400,000 lines: cold; again", format!("{cold:.0} ms; {:.0} ms", time("check", json!({}))));
    let edit = |module: usize| {
        let path = format!("ServerScriptService.Modules.Module{module}");
        let edits = json!([{ "path": path, "find": "+ 100 end", "replace": "+ script.Nmae end" }]);
        let (time, reply) = milliseconds(|| app.call("script_edit", json!({ "edits": edits })));
        assert!(reply.text.contains("missing-child") && !reply.text.contains("Not checked"), "{}", reply.text);
        time
    };
    let times = [1, 0].map(|rest| format!("{:.0} ms", median((0..RUNS).map(|run| edit(run * 10 + rest)).collect())));
    row("An edit of one of those scripts, with its findings; of one that nine require", times.join("; "));
    let times = [("overview", json!({})), ("references", json!({ "path": "Workspace.Map" }))];
    row("`overview`; `references`", times.map(|(tool, it)| format!("{:.0} ms", time(tool, it))).join("; "));

    let run = |_| app.call("execute_luau", json!({ "source": BARE_LOOP })).output["values"][0].as_f64().unwrap();
    let bare = median((0..RUNS).map(run).collect());
    row("A bare Luau loop over every instance", format!("{bare:.0} ms"));
    for (name, tool, arguments) in [
        ("`find`, 9 parts by selector", "find", json!({ "selector": "#Prop7 > Part[Anchored = true]" })),
        ("`script_grep`, one line", "script_grep", json!({ "pattern": "Remote1999 ", "literal": true })),
    ] {
        let time = time(tool, arguments);
        row(name, format!("{time:.0} ms ({:.1} times the loop)", time / bare));
    }
}
