use studlink_testkit::{Access, App, json};

use crate::studio_with;

#[test]
fn the_selection_is_set_added_to_and_cleared_on_a_file() {
    let app = App::demo();
    let select =
        |mode: &str, paths: &[&str]| app.call("viewport", json!({ "op": "select", "mode": mode, "paths": paths }));
    select("set", &["Workspace.Map.Tower", "Workspace.Map.Hut"]);
    select("add", &["Workspace.Coins"]);
    let left = select("remove", &["Workspace.Map.Tower"]);
    assert_eq!(
        left.text,
        "path | className\nWorkspace.Map.Hut | Model\nWorkspace.Coins | Folder\n[2 instances selected]"
    );

    app.fail("viewport", json!({ "op": "select", "paths": ["Workspace.Map.Sea", "Workspace.Gone"] }), "NOT_FOUND");
    assert_eq!(app.call("studio_status", json!({})).output["selectionCount"], 2);
    assert_eq!(select("set", &[]).text, "Nothing is selected.");
}

#[test]
fn the_camera_moves_on_a_file_and_is_saved() {
    let app = App::demo();
    let moved =
        app.call("viewport", json!({ "op": "camera", "position": "10, 5, 0", "lookAt": "0, 5, 0", "fieldOfView": 40 }));
    assert_eq!(moved.output, json!({ "position": "10, 5, 0", "lookVector": "-1, 0, 0", "fieldOfView": 40.0 }));

    let file = app.files().join("copy.rbxl");
    app.call("place", json!({ "op": "save", "file": file }));
    app.call("place", json!({ "op": "close", "discard": true }));
    app.call("place", json!({ "op": "open", "file": file }));
    let reader = app.client("reader", Access::ReadOnly);
    assert_eq!(reader.call("viewport", json!({ "op": "camera" })).unwrap().output, moved.output);
    assert!(reader.call("viewport", json!({ "op": "camera", "fieldOfView": 50 })).is_err());
}

#[test]
fn either_half_of_an_aim_keeps_the_other() {
    let (app, studio) = studio_with("");
    let camera = |mut arguments: studlink_testkit::Json| {
        arguments["op"] = "camera".into();
        app.call("viewport", arguments).output
    };
    camera(json!({ "position": "0, 10, 0", "lookAt": "0, 10, 5" }));
    assert_eq!(camera(json!({ "position": "3, 20, 0" }))["lookVector"], "0, 0, 1");
    let down = camera(json!({ "lookAt": "3, 0, 0" }));
    assert_eq!((&down["position"], &down["lookVector"]), (&json!("3, 20, 0"), &json!("0, -1, 0")));
    assert_eq!(studio.eval("return tostring(workspace.CurrentCamera.Focus.Position)"), "3, 0, 0");

    app.fail("viewport", json!({ "op": "camera", "lookAt": "3, 20, 0" }), "BAD_PARAMS");
    app.fail("viewport", json!({ "op": "camera", "position": "1, 2" }), "BAD_PARAMS");
    assert_eq!(app.call("undo", json!({})).output["canUndo"], false);
}

#[test]
fn focus_frames_all_the_parts_of_a_folder() {
    let (app, _studio) = studio_with(
        "local row = Instance.new('Folder', workspace) row.Name = 'Row'
        part('A', -2, 0, 10, row) part('B', 2, 0, 10, row).Size = Vector3.new(4, 8, 4)
        Instance.new('Attachment', row.A)
        Instance.new('Folder', workspace).Name = 'Empty'
        workspace.CurrentCamera.FieldOfView = 90",
    );
    // Half the diagonal of 8 by 8 by 4 is 6.
    let framed =
        app.call("viewport", json!({ "op": "focus", "path": "Workspace.Row", "from": "0, 0, 5", "padding": 2 }));
    assert_eq!(
        framed.output,
        json!({ "focused": "Workspace.Row", "cameraPosition": "0, 0, 22", "lookingAt": "0, 0, 10", "distance": 12.0, "subjectSize": "8, 8, 4" })
    );
    let point = app.call("viewport", json!({ "op": "focus", "at": "1, 2, 3" })).output;
    assert_eq!((&point["lookingAt"], &point["subjectSize"]), (&json!("1, 2, 3"), &json!("10, 10, 10")));
    let attachment = app.call("viewport", json!({ "op": "focus", "path": "Workspace.Row.A.Attachment" }));
    assert_eq!(attachment.output["lookingAt"], "-2, 0, 10");

    app.fail("viewport", json!({ "op": "focus", "path": "Workspace.Empty" }), "NOT_POSITIONED");
    app.fail("viewport", json!({ "op": "focus" }), "BAD_PARAMS");
    app.fail("viewport", json!({ "op": "focus", "at": "0, 0, 0", "from": "0, 0, 0" }), "BAD_PARAMS");
}

#[test]
fn a_ray_reaches_max_distance_whatever_the_length_of_its_direction() {
    let (app, _studio) = studio_with("part('Roof', 0, 10, 0) part('Floor', 0, 0, 0).Material = Enum.Material.Wood");
    let ray = |ignore: &[&str], reach: u32| {
        app.call("viewport", json!({ "op": "raycast", "origin": "0, 20, 0", "direction": "0, -0.1, 0", "ignore": ignore, "maxDistance": reach }))
    };
    assert_eq!(ray(&[], 100).output["path"], "Workspace.Roof");
    assert_eq!(
        ray(&["Workspace.Roof"], 100).output,
        json!({ "hit": true, "path": "Workspace.Floor", "className": "Part", "position": "0, 2, 0", "normal": "0, 1, 0", "distance": 18.0, "material": "Wood" })
    );
    assert_eq!(ray(&[], 5).text, "The ray hit nothing within 5 studs.");
    app.fail("viewport", json!({ "op": "raycast", "origin": "0, 0, 0" }), "BAD_PARAMS");
}
