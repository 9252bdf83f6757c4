use studlink_testkit::{App, Json, json};

use crate::{add_script, editing, play};

const MAIN: &str = "ServerScriptService.Main";
const SOURCE: &str = "for round = 1, 50 do\n\tlocal score = round * 10\n\tworkspace:SetAttribute('Score', \
                      score)\n\tworkspace:SetAttribute('Round', round)\nend\nerror('over')";

fn set(app: &App, breakpoints: Json) -> Json {
    app.call("debug", json!({ "op": "set", "breakpoints": breakpoints })).output
}

fn snapshots(app: &App, mut arguments: Json) -> String {
    arguments["op"] = json!("snapshots");
    app.call("debug", arguments).text
}

#[test]
fn breakpoints_set_in_the_editor_record_and_log_in_the_test() {
    let (app, _studio) = editing();
    add_script(&app, "ServerScriptService", "Main", "Script", SOURCE);
    add_script(&app, "StarterPlayer.StarterPlayerScripts", "Hud", "LocalScript", "print(1)");
    let placed = set(
        &app,
        json!([
            { "path": MAIN, "line": 3, "condition": "round > 4" },
            { "path": MAIN, "line": 4, "condition": "round == 2", "logMessage": "'score is', score" },
            { "path": MAIN, "line": 99 },
        ]),
    );
    assert_eq!(placed["breakpoints"][2]["result"], "refused: the script has 6 lines");
    play(&app);
    assert!(app.call("console", json!({ "target": "server" })).text.contains("score is 20"));
    let hits = snapshots(&app, json!({ "limit": 1, "clear": true }));
    assert!(
        hits.starts_with("Hit 46 (Breakpoint)\n  ServerScriptService.Main:3\n    score = 500 : number\n"),
        "{hits}"
    );
    assert!(hits.contains("39 older hits"));
    for arguments in [json!({}), json!({ "target": "client" })] {
        assert!(snapshots(&app, arguments).contains("No breakpoint has been hit"));
    }
}

#[test]
fn clearing_leaves_the_users_breakpoints_and_lets_them_pause_again() {
    let (app, studio) = editing();
    add_script(&app, "ServerScriptService", "Main", "Script", SOURCE);
    set(&app, json!([{ "path": MAIN, "line": 2 }, { "path": MAIN, "line": 3 }]));
    studio.eval("game:GetService('ScriptDebuggerService'):AddBreakpoint(game.ServerScriptService.Main, { Line = 4 })");
    assert_eq!(app.call("debug", json!({ "op": "clear", "path": MAIN, "line": 2 })).output["cleared"], 1);
    assert_eq!(app.call("debug", json!({ "op": "clear" })).output["cleared"], 1);
    assert_eq!(studio.eval("return (next(host.studio[`breakpoints{host.modelId()}`]))"), format!("{MAIN}:4"));
    play(&app);
    assert!(snapshots(&app, json!({})).contains("No breakpoint has been hit"));
}

#[test]
fn errors_are_recorded_when_asked_for() {
    let (app, _studio) = editing();
    add_script(&app, "ServerScriptService", "Main", "Script", SOURCE);
    app.call("debug", json!({ "op": "exceptions" }));
    play(&app);
    assert!(snapshots(&app, json!({})).contains("(Exception)\n  ServerScriptService.Main:6"));
}

#[test]
fn refusals_name_their_cause() {
    let (app, studio) = editing();
    add_script(&app, "ServerScriptService", "Main", "Script", SOURCE);
    let refuse = |breakpoint: Json, code| app.fail("debug", json!({ "op": "set", "breakpoints": [breakpoint] }), code);
    refuse(json!({ "path": "Workspace", "line": 1 }), "NOT_A_SCRIPT");
    refuse(json!({ "path": MAIN, "line": 1, "logMessage": "got here now" }), "BAD_PARAMS");
    assert!(!refuse(json!({ "path": MAIN, "line": 99 }), "NO_BREAKPOINTS_SET").hint.as_ref().unwrap().contains("Beta"));
    studio.eval("host.studio.debuggerBetaOff = true");
    assert!(
        refuse(json!({ "path": MAIN, "line": 1 }), "NO_BREAKPOINTS_SET")
            .hint
            .as_ref()
            .unwrap()
            .contains("Debugger Luau API")
    );
    studio.eval("host.hide('ScriptDebuggerService', true)");
    refuse(json!({ "path": MAIN, "line": 1 }), "NO_DEBUGGER");
}
