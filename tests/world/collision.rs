use studlink_testkit::{App, Json, json};

use crate::{studio_with, undo};

fn group_of(app: &App, path: &str) -> bool {
    let found = app.call("inspect", json!({ "paths": [path], "properties": ["CollisionGroup"] }));
    found.text.contains("Ghosts")
}

fn act(app: &App, action: &str, group: &str) -> Json {
    app.call("collision", json!({ "action": action, "group": group })).output
}

#[test]
fn groups_work_on_a_file_and_are_saved_as_studio_saves_them() {
    let app = App::demo();
    assert_eq!(act(&app, "create", "Ghosts")["created"], true);
    assert_eq!(act(&app, "create", "Ghosts")["existed"], true);
    app.call("collision", json!({ "action": "collidable", "group": "Ghosts", "with": "Default", "collidable": false }));
    assert_eq!(app.call("undo", json!({})).output["canUndo"], true);

    let file = app.files().join("copy.rbxlx");
    app.call("place", json!({ "op": "save", "file": file }));
    // 01 02, then 00 04 fdffffff 07 "Default", then 01 04 feffffff 06 "Ghosts".
    assert!(std::fs::read_to_string(&file).unwrap().contains("AQIABP3///8HRGVmYXVsdAEE/v///wZHaG9zdHM="));
    app.call("place", json!({ "op": "close", "discard": true }));
    app.call("place", json!({ "op": "open", "file": file }));
    assert_eq!(
        app.call("collision", json!({})).text,
        "name | mask | passesThrough\nDefault | -3 | Ghosts\nGhosts | -2 | Default"
    );
}

#[test]
fn an_older_files_groups_are_read_and_kept() {
    let app = App::start();
    let file = app.files().join("old.rbxlx");
    let workspace =
        r#"<string name="Name">Workspace</string><string name="CollisionGroups">Default^0^1\Doors^1^2</string>"#;
    std::fs::write(&file, format!(r#"<roblox version="4"><Item class="Workspace" referent="A"><Properties>{workspace}</Properties></Item></roblox>"#)).unwrap();
    app.call("place", json!({ "op": "open", "file": file }));
    act(&app, "create", "New");
    assert_eq!(
        app.call("collision", json!({})).text,
        "name | mask | passesThrough\nDefault | 5 | Doors\nDoors | 6 | Default\nNew | -1 |"
    );
}

#[test]
fn assign_reaches_every_part_of_a_container_in_one_undo_step() {
    let app = App::demo();
    act(&app, "create", "Ghosts");
    let mut assign = json!({ "action": "assign", "group": "Ghosts", "paths": ["Workspace.Map.Hut", "Workspace.Map.Hut.Roof"], "dryRun": true });
    app.call("collision", assign.clone());
    assert!(!group_of(&app, "Workspace.Map.Hut.Roof"));

    assign["dryRun"] = false.into();
    assert_eq!(
        app.call("collision", assign.clone()).output,
        json!({ "assigned": "Ghosts", "parts": 5, "changed": 5, "undoable": true })
    );
    assert!(group_of(&app, "Workspace.Map.Hut.Roof"));
    undo(&app);
    assert!(!group_of(&app, "Workspace.Map.Hut.Roof") && !group_of(&app, "Workspace.Map.Hut.Floor"));

    app.call("collision", assign);
    assert_eq!(act(&app, "remove", "Ghosts")["partsLeftInIt"], 5);
    assert_eq!(app.call("collision", json!({})).output["groups"].as_array().unwrap().len(), 1);
}

#[test]
fn unknown_groups_and_the_engines_limits_are_refused() {
    let (app, _studio) = studio_with("part('A', 0, 0, 0)");
    act(&app, "create", "Ghosts");
    for arguments in [
        json!({ "action": "assign", "group": "Gosts", "paths": ["Workspace.A"] }),
        json!({ "action": "remove", "group": "Gosts" }),
        json!({ "action": "collidable", "group": "Default", "with": "Gosts" }),
    ] {
        assert!(app.fail("collision", arguments, "COLLISION_FAILED").message.contains("did you mean Ghosts"));
    }
    app.fail("collision", json!({ "action": "remove", "group": "Default" }), "COLLISION_FAILED");
    app.fail("collision", json!({ "action": "create" }), "BAD_PARAMS");
    app.fail("collision", json!({ "action": "assign", "group": "Ghosts", "paths": ["Lighting"] }), "NOT_A_PART");

    (3..=32).for_each(|number| drop(act(&app, "create", &format!("Group{number}"))));
    app.call(
        "collision",
        json!({ "action": "collidable", "group": "Group32", "with": "Group32", "collidable": false }),
    );
    assert!(app.call("collision", json!({})).text.ends_with("Group32 | 2147483647 | Group32"));
    assert!(
        app.fail("collision", json!({ "action": "create", "group": "More" }), "COLLISION_FAILED")
            .message
            .contains("32")
    );
}

#[test]
fn workspaces_methods_are_preferred_where_studio_has_them() {
    let (app, _studio) = studio_with(
        "host.method('WorldRoot:GetRegisteredCollisionGroups() -> Array', function() return { { name = 'Newer', mask \
         = 1 } } end)
        host.method('WorldRoot:CollisionGroupsAreCollidable(name1: string, name2: string) -> bool', function() return \
         true end)",
    );
    assert_eq!(app.call("collision", json!({})).output["groups"][0]["name"], "Newer");
}

#[test]
fn a_studio_whose_workspace_lacks_the_methods_has_groups_too() {
    let (app, _studio) = studio_with("host.hide('WorldRoot.GetRegisteredCollisionGroups', true)");
    assert_eq!(app.call("collision", json!({})).output["groups"][0]["name"], "Default");
}
