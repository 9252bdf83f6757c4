use studlink_testkit::json;

use crate::{add_script, editing, play};

#[test]
fn a_servers_zeros_for_rendering_are_not_measurements() {
    let (app, _studio) = editing();
    play(&app);
    let snapshot = |target| app.call("performance", json!({ "target": target })).output;
    let (server, client) = (snapshot("server"), snapshot("client"));
    assert_eq!((&server["frame"]["heartbeatTimeMs"], &server["frame"]["renderCpuMs"]), (&json!(2), &json!(null)));
    assert_eq!((&client["frame"]["frameTimeMs"], &client["scene"]["drawcalls"]), (&json!(16.6), &json!(42)));
    assert_eq!(client["memoryMb"].as_object().unwrap().len(), 15);
}

#[test]
fn a_profile_ranks_the_games_functions_and_stops_the_profiler() {
    let (app, studio) = editing();
    play(&app);
    let server = app.call("performance", json!({ "op": "profile", "seconds": 1, "target": "server" })).text;
    assert!(server.contains("plugin\nServer.Busy | spin | 7 | 200.0 | false\nServer.Idle"), "{server}");
    let client = app
        .call("performance", json!({ "op": "profile", "seconds": 1, "target": "client", "includePlugins": true }))
        .output;
    assert_eq!(
        (&client["functions"][0]["plugin"], &client["functions"][1]["source"]),
        (&json!(true), &json!("Client.Busy"))
    );
    assert_eq!(studio.engine.places()[1].eval("return next(host.profiling) == nil"), Ok(json!(true)));
    studio.eval("host.hide('ScriptProfilerService', true)");
    app.fail("performance", json!({ "op": "profile" }), "PROFILER_UNAVAILABLE");
}

#[test]
fn coverage_is_remembered_for_later_tests() {
    let (app, _studio) = editing();
    add_script(&app, "ServerScriptService", "Main", "Script", "print(1)");
    add_script(&app, "ServerStorage", "Rules", "ModuleScript", "if false then\n\tprint('never')\nend\nreturn 1");
    app.fail("performance", json!({ "op": "coverage", "enable": ["Workspace"] }), "NOT_A_SCRIPT");
    app.call("performance", json!({ "op": "coverage", "enable": ["ServerScriptService.Main", "ServerStorage.Rules"] }));
    play(&app);
    let read = || app.call("performance", json!({ "op": "coverage" }));
    let report = read().text;
    assert!(
        report.contains("ServerStorage.Rules | 2 | 3 | 66 | 2\n[Not measured: ServerScriptService.Main."),
        "{report}"
    );

    app.call("performance", json!({ "op": "coverage", "enable": [] }));
    app.call("playtest", json!({ "op": "stop" }));
    play(&app);
    assert!(read().text.contains("No script is being measured"));
}

#[test]
fn sections_of_a_scene_fail_separately() {
    let (app, _studio) = editing();
    let scene = app.call("performance", json!({ "op": "scene" })).text;
    assert!(
        scene.starts_with(
            "# composition\nTotal: 30\n  3D Objects: 20\n    Part: 20\n  UI: 10\n# triangles\nTotal: 9000 (12 \
             drawcalls)"
        ),
        "{scene}"
    );
    assert!(scene.contains("# audioMemory\n[Unavailable: Audio memory is not tracked]\n# unparented"));
    app.fail("performance", json!({ "op": "scene", "section": "audioMemory" }), "SCENE_UNAVAILABLE");
}
