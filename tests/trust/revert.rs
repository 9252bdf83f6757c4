//! Taking back earlier edits, one at a time and all of one client's.

use studlink_core::control::Command;
use studlink_core::runtime::history::RevertReport;
use studlink_testkit::{Access, App, Json, json, wait_until};

use crate::{has, part, script_edit, set, start};

fn revert(run_id: &str) -> Json {
    json!({ "op": "revert", "runId": run_id })
}

fn state(app: &App, run_id: &str) -> Json {
    app.call("history", json!({ "op": "show", "runId": run_id })).output["revert"].clone()
}

#[test]
fn one_edit_is_taken_back_out_of_order_as_an_undoable_step() {
    let (app, studio) = start();
    let deletion = app.call("delete", json!({ "paths": ["Workspace.Map"] })).run_id;
    app.call("create", part("Later"));
    // The revert finds its own place, whatever the caller's target is.
    let elsewhere = app.studio();
    app.call("set_active_studio", json!({ "studioId": elsewhere.id }));

    let reverting = app.call("history", revert(&deletion)).run_id;
    assert!(has(&studio, "Gold") && has(&studio, "Later"));
    assert_eq!(state(&app, &deletion), "reverted");
    assert!(app.fail("history", revert(&deletion), "REVERT_CONFLICT").to_string().contains(&reverting));
    studio.place.eval_unrecorded("game:GetService('ChangeHistoryService'):Undo()").unwrap();
    assert!(!has(&studio, "Gold") && has(&studio, "Later"));
    studio.place.eval_unrecorded("game:GetService('ChangeHistoryService'):Redo()").unwrap();

    assert_eq!(app.run(&["history", &reverting, "--revert"]).code, Some(0));
    assert!(!has(&studio, "Gold"));
    assert_eq!(state(&app, &deletion), "available");
}

#[test]
fn a_revert_is_refused_with_the_conflicts_named() {
    let (app, studio) = start();
    let edit = app.call("modify", set("Workspace.Lamp", "Transparency", 0.5)).run_id;
    studio.eval("workspace.Lamp.Transparency = 0.25");
    let refusal = app.fail("history", revert(&edit), "REVERT_CONFLICT").to_string();
    assert!(refusal.contains("Workspace.Lamp") && refusal.contains("Transparency"), "{refusal}");
    assert_eq!(studio.eval("return workspace.Lamp.Transparency"), 0.25);

    for (tool, arguments) in [("tree", json!({})), ("execute_luau", json!({ "source": "return workspace.Lamp.Name" }))]
    {
        app.fail("history", revert(&app.call(tool, arguments).run_id), "NOT_REVERTIBLE");
    }
}

#[test]
fn a_revert_outlives_the_service_and_the_plugin_but_needs_its_place() {
    let (mut app, mut studio) = start();
    let [first, second, third] = ["First", "Second", "Third"].map(|name| app.call("create", part(name)).run_id);
    app.restart();
    wait_until("the plugin", || !app.status().places.is_empty());
    app.call("history", revert(&first));
    assert!(!has(&studio, "First"));

    studio.reload(&app);
    wait_until("the old session to go", || app.status().places.len() == 1);
    assert_eq!(state(&app, &second), "available");
    app.call("history", revert(&second));
    assert_eq!(["Second", "Third"].map(|name| has(&studio, name)), [false, true]);

    studio.eval("host.set(game, 'Name', 'Another place')");
    studio.reload(&app);
    wait_until("the old session to go", || app.status().places.len() == 1);
    assert_eq!(state(&app, &third), "expired");
    assert!(app.fail("history", revert(&third), "REVERT_EXPIRED").to_string().contains("Place1 is not open"));
}

#[test]
fn all_that_one_client_did_since_a_point_is_reverted_after_a_true_preview() {
    let (app, studio) = start();
    let agent = app.client("agent", Access::Full);
    let run = |tool: &str, arguments: Json| agent.call(tool, arguments).unwrap().run_id;
    run("create", part("Before"));
    let point = run("tree", json!({}));
    let made = run("create", part("Made"));
    let changed = run("modify", set("Workspace.Made", "Transparency", 1));
    let coded = run("execute_luau", json!({ "source": "Instance.new('Folder', workspace).Name = 'Coded'" }));
    let contested = run("modify", set("Workspace.Lamp", "Transparency", 0.5));
    let scripted = run("script_edit", script_edit());
    app.call("create", part("Others"));
    studio.eval("workspace.Lamp.Transparency = 0.25");

    for dry_run in [true, false] {
        assert!(has(&studio, "Made"));
        let report: RevertReport = app
            .control()
            .execute(&Command::RevertSince { client: "agent".into(), run_id: point.clone(), place: None, dry_run })
            .unwrap();
        assert_eq!(
            report.reverted.iter().map(|run| &run.run_id).collect::<Vec<_>>(),
            [&scripted, &coded, &changed, &made],
            "{report:#?}"
        );
        assert_eq!(report.kept.iter().map(|kept| &kept.run.run_id).collect::<Vec<_>>(), [&contested]);
    }
    assert_eq!(["Before", "Made", "Coded", "Others"].map(|name| has(&studio, name)), [true, false, false, true]);
    assert_eq!(studio.eval("return game.ServerScriptService.Main.Source"), "print('one')\n");
}
