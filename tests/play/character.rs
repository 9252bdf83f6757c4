use studlink_testkit::json;

use crate::{editing, play, run_on};

#[test]
fn walking_is_judged_by_where_the_character_ends_up() {
    let (app, studio) = editing();
    studio
        .eval("local goal = Instance.new('Part', workspace) goal.Name, goal.Position = 'Goal', Vector3.new(40, 3, 0)");
    play(&app);
    let walk = |mut arguments: studlink_testkit::Json| {
        arguments["op"] = json!("moveTo");
        app.call("character", arguments)
    };
    let arrived = walk(json!({ "path": "Workspace.Goal" })).output;
    assert_eq!(
        (&arrived["arrived"], &arrived["to"], &arrived["waypointsReached"]),
        (&json!(true), &json!("40, 3, 0"), &json!(3))
    );
    assert_eq!(studio.engine.places()[1].eval("return next(host.serverOwned) == nil"), Ok(json!(true)));
    assert_eq!(walk(json!({ "to": "400, 3, 0", "direct": true })).output["arrived"], true);
    assert!(walk(json!({ "to": "0, 90, 0" })).text.contains("no route"));
    app.fail("character", json!({ "op": "moveTo", "to": "9000, 0, 0" }), "PATH_FAILED");

    run_on(
        &app,
        "server",
        "local wall = Instance.new('Part', workspace) wall.Name, wall.Position = 'Wall', Vector3.new(420, 0, 0)",
    );
    assert_eq!(walk(json!({ "to": "500, 3, 0" })).output["distance"], 80.0);
    run_on(&app, "server", "workspace.Player1.HumanoidRootPart.Anchored = true");
    assert!(walk(json!({ "to": "0, 3, 0" })).text.contains("could not take control"));
}

#[test]
fn each_action_shows_in_the_state() {
    let (app, studio) = editing();
    studio.eval("Instance.new('Tool', game.StarterPack).Name = 'Sword'");
    play(&app);
    let act = |action: &str| app.call("character", json!({ "op": "act", "action": action })).output;
    assert_eq!(act("sit")["sitting"], true);
    assert_eq!(act("stand")["sitting"], false);
    assert_eq!(act("jump")["state"], "Jumping");
    assert_eq!(
        app.call("character", json!({ "op": "act", "action": "teleport", "to": "5, 6, 7" })).output["position"],
        "5, 6, 7"
    );
    assert_eq!(act("stop")["position"], "5, 6, 7");

    app.fail("character", json!({ "op": "act", "action": "activate" }), "NO_TOOL");
    app.fail("character", json!({ "op": "act", "action": "equip", "tool": "Bow" }), "NO_TOOL");
    assert_eq!(
        app.call("character", json!({ "op": "act", "action": "equip", "tool": "Sword" })).output["tool"],
        "Sword"
    );
    run_on(&app, "server", "workspace.Player1.Sword.Activated:Connect(function() print('swung') end)");
    act("activate");
    assert!(app.call("console", json!({ "target": "server" })).text.contains("swung"));
    assert!(act("unequip")["tool"].is_null());

    assert_eq!(act("kill")["state"], "Dead");
    assert_eq!(act("respawn")["health"], 100);
    run_on(&app, "server", "workspace.Player1.Humanoid.MaxHealth = math.huge");
    assert_eq!(app.call("character", json!({ "op": "state" })).output["maxHealth"], "inf");
    run_on(&app, "server", "workspace.Player1.Humanoid:Destroy()");
    app.fail("character", json!({ "op": "state" }), "NO_HUMANOID");
}
