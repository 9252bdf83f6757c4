//! Seeing what an agent did to a place, and taking it back.

use studlink_testkit::{Access, App, Json, Studio, json, wait_until};

use crate::user::User;

const GAME: &str = r#"
    local function make(class, name, parent)
        local made = Instance.new(class) made.Name, made.Parent = name, parent return made
    end
    local castle, floor = make("Model", "Castle", workspace), make("Folder", "Floor", workspace)
    for index = 1, 6 do make("Part", `Wall{index}`, castle) end
    for index = 1, 2000 do make("Part", "Tile", floor).Position = Vector3.new(index, 0, 0) end
    make("Part", "Lamp", make("Model", "Hut", workspace))
    for _, name in { "Shop", "Doors" } do
        make("Script", name, game:GetService("ServerScriptService")).Source = "local price = 0\nprint(price)\n"
    end"#;

fn state(studio: &Studio) -> Json {
    studio.place.eval_unrecorded(include_str!("../tools/snapshot.luau")).unwrap()
}

fn edit(app: &App, script: &str, find: &str, replace: &str) {
    let path = format!("ServerScriptService.{script}");
    app.call("script_edit", json!({ "edits": [{ "path": path, "find": find, "replace": replace }] }));
}

fn set(app: &App, path: &str, properties: Json) {
    app.call("modify", json!({ "targets": [{ "paths": [path], "properties": properties }] }));
}

#[test]
fn forty_edits_are_told_at_a_glance_and_taken_back_after_a_restart_by_keyboard() {
    let mut app = App::start();
    let mut studio = app.studio_after(GAME);
    let original = state(&studio);
    for step in 0..11 {
        edit(&app, "Shop", &format!("= {step}\n"), &format!("= {}\n", step + 1));
        set(&app, "Workspace.Castle.Wall1", json!({ "Position": [0, step, 0] }));
        app.call("create", json!({ "instances": [{ "className": "Part", "name": "Coin", "parent": "Workspace" }] }));
    }
    let red = json!({ "selector": "Part", "under": "Workspace.Floor", "properties": { "Color": "#FF3300" } });
    app.call("modify", json!({ "targets": [red] }));
    set(&app, "Workspace.Castle", json!({ "Name": "Fortress" }));
    app.call("move", json!({ "items": [{ "path": "Workspace.Hut.Lamp", "to": "Workspace.Fortress" }] }));
    app.call("delete", json!({ "paths": ["Workspace.Hut"] }));
    edit(&app, "Doors", "print(price)", "print(workspace.Gravty)\nlocal oops =");
    for source in ["workspace.Fortress.Wall2:Destroy()", "game:GetService('Lighting').Brightness = 5"] {
        app.call("execute_luau", json!({ "source": source }));
    }

    let mut user = User::at(&app);
    user.sees("Last session").keys_to("See the changes");
    for told in
        ["2,000 parts: grey → red", "red (255, 51, 0)", "Renamed Castle to Fortress", "Added 11 parts", "4, 1.2, 2"]
    {
        user.sees(told);
    }
    for told in
        ["Moved Lamp to Workspace.Fortress", "Removed Wall2", "moved by 0, 10, 0", "Adds an error", "+local price = 11"]
    {
        user.sees(told);
    }
    user.keys_to("Open script: Edited Shop");
    let shown = "local open = game:GetService('ScriptEditorService'):FindScriptDocument(game.ServerScriptService.Shop)
        return open ~= nil and game:GetService('Selection'):Get()[1] == game.ServerScriptService.Shop";
    wait_until("the script to open", || studio.eval(shown) == true);
    user.keys_to("Take back: Edited Shop").sees_no("Edited Shop").sees("Edited Doors");
    assert_eq!(studio.eval("return game.ServerScriptService.Shop.Source"), "local price = 0\nprint(price)\n");
    drop(user);

    studio.restart_with(&mut app);
    let mut user = User::at(&app);
    user.keys_to("Changes").keys_to("Take back all…").sees("you can change your mind").keys_to("Take back");
    user.sees("Nothing has changed");
    assert_eq!(state(&studio), original);
}

#[test]
fn what_is_kept_stays_when_the_rest_is_taken_back_and_the_users_own_work_is_asked_about() {
    let app = App::start();
    let studio = app.studio_after(GAME);
    set(&app, "Workspace.Castle", json!({ "Name": "Fortress" }));
    set(&app, "Workspace.Fortress.Wall1", json!({ "Anchored": true }));
    studio.eval("workspace.Hut.Lamp.Transparency = 0.5");

    let mut user = User::at(&app);
    user.clicks("Changes")
        .clicks("Take back: Changed Lamp")
        .sees("no agent made, to Workspace.Hut.Lamp")
        .clicks("Cancel");
    user.clicks("Keep: Changed Lamp").sees("2 changes to look at").clicks("Keep: Renamed Castle to Fortress");
    user.sees("1 change to look at").clicks("Take back the rest…").sees("Take back 1 change?").sees_no("no agent made");
    user.clicks("Take back").sees("All kept");
    assert_eq!(
        studio.eval("return { workspace.Fortress.Wall1.Anchored, workspace.Hut.Lamp.Transparency }"),
        json!([false, 0.5])
    );

    // A further change to what was kept is shown again.
    set(&app, "Workspace.Hut.Lamp", json!({ "Transparency": 1 }));
    user.sees("1 change to look at");
}

#[test]
fn a_named_checkpoint_is_saved_as_a_place_file() {
    let app = App::start();
    let _studio = app.studio_after(GAME);
    let mut user = User::at(&app);
    user.clicks("Changes").sees("No checkpoint yet").clicks("New checkpoint…");
    user.types("Name of the checkpoint", "Release").clicks("Make it").sees("Nothing has changed");
    let file = app.files().join("Release");
    user.clicks("Save the checkpoint as a place file").types("Path", file.to_str().unwrap()).clicks("Use this path");
    user.sees("Saved Release.rbxl").sees("It lacks: terrain");

    app.call("place", json!({ "op": "open", "file": "Release.rbxl" }));
    assert_eq!(app.call("inspect", json!({ "paths": ["Workspace.Floor"] })).output["items"][0]["childCount"], 2000);
}

#[test]
fn a_revert_that_later_edits_rest_on_offers_to_take_them_too() {
    let app = App::start();
    let studio = app.studio_after(GAME);
    set(&app, "Workspace.Hut.Lamp", json!({ "Transparency": 0.5 }));
    set(&app, "Workspace.Castle.Wall1", json!({ "Anchored": true }));
    app.call("delete", json!({ "paths": ["Workspace.Hut"] }));

    let mut user = User::at(&app);
    user.clicks("Activity")
        .sees("test, from")
        .sees("3 calls, 3 changes")
        .clicks("Details of Changed Workspace.Hut.Lamp");
    user.clicks("Revert").sees("Later edits are in the way").clicks("Show Deleted Workspace.Hut");
    user.sees("with 1 instance inside").sees_no("Changed Workspace.Hut.Lamp").clicks("Show all calls");
    user.clicks("Details of Changed Workspace.Hut.Lamp").clicks("Revert").clicks("Revert it with 1 later edit");
    user.sees("Reverted 2 edits");
    assert_eq!(
        studio.eval("return { workspace.Hut.Lamp.Transparency, workspace.Castle.Wall1.Anchored }"),
        json!([0, true])
    );
}

#[test]
fn a_folder_is_protected_by_clicking_and_stays_so_through_a_restart() {
    let mut app = App::start();
    let mut studio = app.studio_after(GAME);
    let mut user = User::at(&app);
    user.clicks("Details of Place1")
        .clicks("Choose what to protect")
        .clicks("Look in Workspace")
        .clicks("Protect Castle");
    user.clicks("Done").control("Release Workspace.Castle");
    drop(user);
    studio.restart_with(&mut app);

    let agent = app.client("agent", Access::Full);
    let delete = |path: &str| agent.call("delete", json!({ "paths": [path], "studioId": studio.id }));
    assert!(
        delete("Workspace.Castle.Wall1").unwrap_err().to_string().contains("The user has protected Workspace.Castle")
    );
    delete("Workspace.Hut").unwrap();
    let mut user = User::at(&app);
    std::thread::scope(|scope| {
        let code = scope.spawn(|| agent.call("execute_luau", json!({ "source": "workspace.Castle:Destroy()" })));
        user.sees("Waits for you").clicks("Review").sees("which you have protected");
        let id = app.status().approvals[0].id.clone();
        app.control().execute::<Json>(&studlink_core::control::Command::Deny { id, reason: None }).unwrap();
        assert_eq!(code.join().unwrap().unwrap_err().code, "ACCESS_DENIED");
    });
    user.clicks("Home").clicks("Details of Place1").clicks("Release Workspace.Castle").sees_no("Release Workspace");
    delete("Workspace.Castle").unwrap();
}
