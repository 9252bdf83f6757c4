use studlink_testkit::{Meta, json, wait_until};

use crate::{names, refuse, studio_with, undo};

#[test]
fn a_model_is_scaled_placed_and_anchored_in_one_undo_step() {
    let (app, studio) = studio_with("");
    let arguments = json!({ "prompt": "a boat", "size": "2, 1, 4", "scaleTo": 12, "position": "5, 6, 7", "name": "Boat", "maxTriangles": 500 });
    assert_eq!(app.call("generate", arguments).output, json!({ "path": "Workspace.Boat", "size": "6, 3, 12" }));
    assert_eq!(
        studio.eval(
            "local mesh, asked = workspace.Boat.body.body_geom, host.lastGeneration
            return { tostring(mesh.Position), mesh.Anchored, asked.TextPrompt, asked.MaxTriangles, \
             asked.GenerateTextures }"
        ),
        json!(["5, 6, 7", true, "a boat", 500, true])
    );
    undo(&app);
    assert_eq!(names(&studio), "");
}

#[test]
fn groups_take_the_place_of_the_schema_and_an_image_of_the_prompt() {
    let (app, studio) = studio_with("");
    app.call("generate", json!({ "prompt": "a car", "schema": "Car5", "name": "Car", "anchor": false }));
    app.call("generate", json!({ "imageAssetId": 42, "schema": "Car5", "groups": ["lid", "box"], "name": "Chest", "parent": "ServerStorage" }));
    assert_eq!(
        studio.eval(
            "return { #workspace.Car:GetChildren(), workspace.Car.body.body_geom.Anchored, \
             #game.ServerStorage.Chest:GetChildren(), host.lastGeneration.Image.Uri }"
        ),
        json!([5, false, 2, "rbxassetid://42"])
    );
}

#[test]
fn no_prompt_leaves_for_a_call_that_cannot_finish() {
    let (app, studio) = studio_with("");
    app.fail("generate", json!({ "prompt": "" }), "BAD_PARAMS");
    app.fail("generate", json!({ "prompt": "a boat", "parent": "Workspace.Gone" }), "NOT_FOUND");
    let dry = app.client.clone().with(Meta { dry_run: true, ..Meta::default() });
    dry.call("generate", json!({ "prompt": "a boat" })).unwrap();
    assert_eq!(studio.eval("return host.lastGeneration == nil"), true);

    refuse(&studio, "GenerationService.GenerateModelAsync", "Moderation failed");
    assert!(
        app.fail("generate", json!({ "prompt": "a boat" }), "GENERATE_FAILED").message.contains("Moderation failed")
    );
    assert_eq!(names(&studio), "");
}

#[test]
fn other_writes_go_on_while_roblox_works() {
    let (app, studio) = studio_with(
        "host.override('GenerationService.GenerateModelAsync', function(original, ...)
            host.generating = true
            repeat task.wait() until workspace:FindFirstChild('Meanwhile')
            return original(...)
        end)",
    );
    let client = app.client.clone();
    let generating = std::thread::spawn(move || client.call("generate", json!({ "prompt": "a boat", "name": "Boat" })));
    wait_until("generation to start", || studio.eval("return host.generating") == true);
    app.call("create", json!({ "instances": [{ "parent": "Workspace", "className": "Folder", "name": "Meanwhile" }] }));
    generating.join().unwrap().unwrap();
    undo(&app);
    assert_eq!(names(&studio), "Meanwhile");
}
