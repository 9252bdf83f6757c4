//! gox's action ids, with its inputs and outputs.

use studlink_testkit::{App, Json, Meta, json};

use crate::bench::{Bench, column};

/// The `output` of gox's `{runId, output, diff}`.
fn act(app: &App, id: &str, input: Json) -> Json {
    app.call(id, input).output["output"].take()
}

#[test]
fn ping_and_workspace_stats_need_no_studio() {
    let app = App::start();
    std::fs::create_dir_all(app.files().join("a/b")).unwrap();
    std::fs::write(app.files().join("a/b/note.txt"), "").unwrap();
    assert_eq!(act(&app, "core.ping", json!({}))["ok"], true);
    let stats = act(&app, "project.workspace_stats", json!({}));
    assert_eq!([&stats["files"], &stats["directories"]], [1, 2]);
}

#[test]
fn instances_are_made_found_changed_and_deleted() {
    let bench = Bench::new(r#"make("Model", "Lamp")"#);
    assert_eq!(act(&bench, "roblox.bridge_ping", json!({})), json!({ "ok": true, "placeId": 0, "studio": true }));
    let make = |class: &str, name: &str| {
        act(
            &bench,
            "roblox.instance_create",
            json!({ "parentPath": "game.Workspace.Lamp", "className": class, "name": name }),
        )
    };
    let id = make("Part", "LampPost")["instanceId"].take();
    make("WedgePart", "Shade");

    // The id wins over the path, and the path stands in for an id that names nothing.
    let color = json!({ "_type": "Color3", "r": 255, "g": 0, "b": 0 });
    let set = act(
        &bench,
        "roblox.instance_set_property",
        json!({ "instanceId": id, "instancePath": "Workspace", "propertyName": "Color", "value": color }),
    );
    assert_eq!((&set["updated"], &set["path"]), (&json!(true), &json!("Workspace.Lamp.LampPost")));
    assert_eq!(bench.inspect("Workspace.Lamp.LampPost")["properties"]["Color"], "1, 0, 0");
    let got = act(
        &bench,
        "roblox.instance_get",
        json!({ "instanceId": "@mcp:0-0", "instancePath": "Workspace.Lamp.LampPost" }),
    );
    let expected = json!({ "instanceId": id, "name": "LampPost", "className": "Part", "path": "Workspace.Lamp.LampPost", "parentPath": "Workspace.Lamp", "childCount": 0 });
    assert_eq!(got["instance"], expected);

    let listed = act(&bench, "roblox.instance_list_children", json!({ "parentPath": "Workspace.Lamp", "limit": 1 }));
    assert_eq!((&listed["total"], &listed["children"]), (&json!(2), &json!([expected])));
    assert_eq!(listed["page"], json!({ "offset": 0, "limit": 1, "count": 1, "hasMore": true, "nextOffset": 1 }));
    let find = |filter: &str, value: &str| {
        column(
            &act(&bench, "roblox.instance_find", json!({ "rootPath": "Workspace.Lamp", filter: value }))["matches"],
            "name",
        )
    };
    assert_eq!(find("nameContains", "lamp"), ["Lamp", "LampPost"]);
    assert!(find("className", "BasePart").is_empty());

    let dry = bench
        .client
        .with(Meta { dry_run: true, ..Meta::default() })
        .call("roblox.instance_delete", json!({ "instanceId": id }))
        .unwrap();
    assert_eq!(dry.output["output"], json!({ "dryRun": true, "diffSummary": "Deleted Workspace.Lamp.LampPost" }));
    act(
        &bench,
        "roblox.instance_set_property",
        json!({ "instanceId": id, "propertyName": "Parent", "value": { "_type": "Ref", "path": "Lighting" } }),
    );
    assert_eq!(act(&bench, "roblox.instance_delete", json!({ "instanceId": id }))["path"], "Lighting.LampPost");
    bench.fail("roblox.instance_get", json!({ "instanceId": id }), "NOT_FOUND");
    bench.fail("roblox.instance_get", json!({}), "VALIDATION_ERROR");
}

#[test]
fn scripts_are_written_read_run_and_deleted() {
    let bench = Bench::new("");
    let source = "export type T = number\nlocal M, calls = {}, 0\nfunction M.add(a, b) calls += 1 return { a + b.v.Y, \
                  calls, script.Name } end\nfunction M.none() end\nreturn M";
    let script =
        json!({ "parentPath": "ReplicatedStorage", "name": "Sum", "scriptType": "ModuleScript", "source": "return 1" });
    let id = act(&bench, "roblox.script_create", script)["instanceId"].take();
    act(&bench, "roblox.script_update", json!({ "scriptId": id, "source": source }));
    assert_eq!(
        act(&bench, "roblox.script_get_source", json!({ "scriptPath": "ReplicatedStorage.Sum" }))["source"],
        source
    );

    let add = |fresh: bool| {
        let args = json!([1, { "v": { "_type": "Vector3", "x": 0, "y": 2, "z": 0 } }]);
        act(
            &bench,
            "roblox.script_execute",
            json!({ "scriptId": id, "functionName": "add", "args": args, "forceRequire": fresh }),
        )["returnValue"]
            .take()
    };
    assert_eq!([add(false), add(false), add(true)], [json!([3, 1, "Sum"]), json!([3, 2, "Sum"]), json!([3, 1, "Sum"])]);
    bench.fail("roblox.script_execute", json!({ "scriptId": id, "functionName": "') error('" }), "NOT_FOUND");
    bench.fail(
        "roblox.script_execute",
        json!({ "scriptId": id, "functionName": "none", "expectReturn": true }),
        "VALIDATION_ERROR",
    );

    bench.refuse("roblox.script_delete", json!({ "scriptPath": "Workspace" }), "VALIDATION_ERROR");
    assert_eq!(act(&bench, "roblox.script_delete", json!({ "scriptId": id }))["deleted"], true);
}

#[test]
fn scenes_answer_under_their_gox_ids() {
    let bench = Bench::new(r#"make("Folder", "Stage")"#);
    let root = json!({ "rootPath": "Workspace.Stage" });
    let definition = json!({ "nodes": [{ "id": "a", "className": "Part" }] });
    let plan = act(&bench, "roblox.scene_plan", json!({ "rootPath": "Workspace.Stage", "definition": definition }));
    assert_eq!(
        act(&bench, "roblox.scene_apply", json!({ "rootId": plan["rootInstanceId"], "plan": plan }))["applied"],
        true
    );
    assert_eq!(act(&bench, "roblox.scene_snapshot", root.clone())["snapshot"]["children"][0]["sceneId"], "a");
    assert_eq!(act(&bench, "roblox.scene_validate", root)["valid"], true);
}

#[test]
fn arguments_over_a_mebibyte_are_refused_with_their_size() {
    let input = json!({ "scriptPath": "Workspace.S", "source": "-".repeat(1 << 20) });
    let size = input.to_string().len();
    let error = App::start().fail("roblox.script_update", input, "VALIDATION_ERROR");
    assert_eq!(error.details, json!({ "payload_bytes": size, "max_bytes": 1 << 20 }));
}
