//! `pathPrefix` is judged on what a patch really touches.

use studlink_testkit::{App, Studio, json};

use crate::{allowing_the_rest, denied, has, part, part_in, script_edit, set, start_under};

fn with_protected_vault() -> (App, Studio) {
    start_under(&allowing_the_rest(json!([{ "match": { "pathPrefix": "Workspace.Map.Vault" }, "effect": "deny" }])))
}

#[test]
fn nothing_gets_around_a_protected_path() {
    let (app, studio) = with_protected_vault();
    let gold = "Workspace.Map.Vault.Gold";
    let inspected = app.call("inspect", json!({ "paths": [gold] })).text;
    let handle = regex::Regex::new(r"@mcp:[\w-]+").unwrap().find(&inspected).unwrap().as_str();
    let moving = |path: &str, to: &str| json!({ "items": [{ "path": path, "to": to }] });
    let both = json!({ "targets": [{ "paths": ["Workspace.Lamp", gold], "properties": { "Transparency": 1 } }] });

    for (tool, arguments) in [
        ("modify", set(gold, "Transparency", 1)),
        ("modify", set(handle, "Transparency", 1)),
        ("modify", set("game.Workspace..Map[1].Vault[\"Gold\"]", "Transparency", 1)),
        ("modify", both),
        ("modify", set("Workspace.Map", "Name", "Elsewhere")),
        ("modify", set("Workspace.Map.Door", "Name", "Vault")),
        ("create", part_in("Workspace.Map.Vault", "Bug")),
        ("create", part_in("Workspace.Map", "Vault")),
        ("move", moving(gold, "Workspace")),
        ("move", moving("Workspace.Map", "ServerStorage")),
        ("move", moving("Workspace.Lamp", "Workspace.Map.Vault")),
        ("delete", json!({ "paths": ["Workspace.Map"] })),
        ("delete", json!({ "paths": ["Workspace.Map"], "dryRun": true })),
        ("execute_luau", json!({ "source": "return 1" })),
        ("undo", json!({ "action": "undo", "force": true })),
    ] {
        let refusal =
            app.client.call(tool, &arguments).err().unwrap_or_else(|| panic!("{tool} {arguments} went through"));
        assert!(
            refusal.code == "ACCESS_DENIED" && refusal.to_string().contains("Workspace.Map.Vault"),
            "{tool} {arguments}: {refusal}"
        );
    }
    assert_eq!(studio.eval("return workspace.Map.Vault.Gold.Transparency + workspace.Lamp.Transparency"), 0);

    app.call("modify", set("Workspace.Map.Door", "Transparency", 1));
    app.call("modify", json!({ "targets": [{ "paths": ["Workspace.Map"], "attributes": { "Level": 2 } }] }));
    app.call("create", part_in("Workspace.Map", "Vaulted"));
    app.call("move", json!({ "items": [{ "path": gold, "to": "Workspace", "mode": "clone" }] }));
}

#[test]
fn no_property_of_an_ancestor_reaches_inside_a_protected_path() {
    let (app, studio) = with_protected_vault();
    for (property, value) in [("Pivot", "0, 50, 0"), ("Scale", "2"), ("Parent", "ServerStorage")] {
        assert!(app.client.call("modify", set("Workspace.Map", property, value)).is_err(), "{property}");
    }
    assert_eq!(studio.eval("local gold = workspace.Map.Vault.Gold return gold.Position.Y + gold.Size.X"), 4);
}

#[test]
fn a_pack_can_confine_writes_to_one_folder() {
    let (app, studio) = start_under(&json!({ "version": "v1", "rules": [
        { "match": { "sideEffects": ["read"] }, "effect": "allow" },
        { "match": { "pathPrefix": "Workspace.Map" }, "effect": "allow" },
    ] }));
    let inside = app.call("create", part_in("Workspace.Map", "Inside")).run_id;
    denied(app.client.call("create", part("Outside")));
    denied(app.client.call("move", json!({ "items": [{ "path": "Workspace.Map.Door", "to": "Workspace" }] })));
    denied(app.client.call("move", json!({ "items": [{ "path": "Workspace.Lamp", "to": "Workspace.Map" }] })));
    denied(app.client.call("script_edit", script_edit()));
    denied(app.client.call("execute_luau", json!({ "source": "return 1" })));

    app.call("history", json!({ "op": "revert", "runId": inside }));
    assert!(!has(&studio, "Inside") && !has(&studio, "Outside"));
}
