//! What Rojo or Script Sync makes from files.

use studlink_core::control::Command;
use studlink_testkit::{Json, Sandbox, json};

use crate::bench::{Bench, assert_mentions, setting};

const PLACE: &str = r#"local server = make("Folder", "Server", game.ServerScriptService)
make("Script", "Main", server, { Source = "print(1)" }) make("Script", "Loose", game.ServerScriptService)
make("Part", "Wheel", make("Model", "Car"))"#;
const MAIN: &str = "ServerScriptService.Server.Main";

fn sourcemap(script: &str) -> String {
    let main =
        json!({ "name": script, "className": "Script", "filePaths": ["src/Main.meta.json", "src/Main.server.luau"] });
    let server = json!({ "name": "Server", "className": "Folder", "children": [main] });
    let map = json!({ "name": "Game", "className": "DataModel", "filePaths": ["default.project.json"], "children": [
        { "name": "ServerScriptService", "className": "ServerScriptService", "children": [server] },
        { "name": "Workspace", "className": "Workspace", "children": [{ "name": "Car", "className": "Model", "filePaths": ["Car.rbxm"] }] },
    ] });
    map.to_string()
}

fn edit(path: &str) -> Json {
    json!({ "edits": [{ "path": path, "source": "print(2)" }] })
}

fn forced(mut arguments: Json) -> Json {
    arguments["force"] = json!(true);
    arguments
}

#[test]
fn a_write_to_what_rojo_maps_names_the_file_unless_forced() {
    let sandbox = Sandbox::new();
    let file = sandbox.files().join("sourcemap.json");
    std::fs::write(&file, sourcemap("Main")).unwrap();
    let bench = Bench::on(sandbox.serve(&["--sourcemap", "sourcemap.json"]), PLACE);

    let handle = bench.inspect(MAIN)["handle"].take();
    let refused = [
        ("script_edit", edit(handle.as_str().unwrap()), "src/Main.server.luau"),
        ("delete", json!({ "paths": ["ServerScriptService.Server"] }), "src/Main.server.luau"),
        ("modify", setting("ServerScriptService.Server", json!({ "Name": "Old" })), "src/Main.server.luau"),
        ("modify", setting("Workspace.Car.Wheel", json!({ "Anchored": true })), "Car.rbxm"),
    ];
    for (tool, arguments, file) in refused {
        assert_mentions(bench.refuse(tool, arguments, "SYNCED_FROM_FILE"), &[file, "force"]);
    }
    bench.call("script_edit", edit("ServerScriptService.Loose"));
    bench.call("move", json!({ "items": [{ "path": MAIN, "to": "ServerStorage", "mode": "clone" }] }));
    bench.call("script_edit", forced(edit(MAIN)));

    std::fs::write(&file, sourcemap("Renamed")).unwrap();
    bench.set(MAIN, json!({ "Enabled": false }));
    std::fs::write(&file, "{").unwrap();
    bench.refuse("delete", json!({ "paths": [MAIN] }), "BAD_SOURCEMAP");
}

#[test]
fn a_sourcemap_is_linked_to_one_place_as_powershell_saves_it() {
    let bench = Bench::new(PLACE);
    let file = bench.files().join("sourcemap.json");
    let utf16 =
        format!("\u{FEFF}{}\r\n", sourcemap("Main")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    std::fs::write(&file, utf16).unwrap();
    let link = |file| {
        bench.control().execute::<Json>(&Command::LinkSourcemap { studio_id: Some(bench.studio.id.clone()), file })
    };

    assert_eq!(link(Some(bench.files().join("absent.json"))).unwrap_err().code, "BAD_SOURCEMAP");
    link(Some(file.clone())).unwrap();
    assert_eq!(bench.status().places[0].sourcemap, Some(file));
    bench.refuse("script_edit", edit(MAIN), "SYNCED_FROM_FILE");
    link(None).unwrap();
    bench.call("script_edit", edit(MAIN));
}

#[test]
fn a_write_to_what_script_sync_owns_is_refused_unless_forced() {
    let bench = Bench::new(PLACE);
    bench.eval(r#"host.method("plugin InstanceFileSyncService:GetAllInstances() -> Instances", function() return { game.ServerScriptService.Server.Main } end)"#);
    assert_mentions(bench.refuse("script_edit", edit(MAIN), "SYNCED_FROM_FILE"), &["Script Sync", "Main.*.luau"]);
    bench.refuse("delete", json!({ "paths": ["ServerScriptService.Server"] }), "SYNCED_FROM_FILE");
    bench.call("script_edit", edit("ServerScriptService.Loose"));
    bench.call("script_edit", forced(edit(MAIN)));
}
