use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;

use studlink_core::hosts::recovery;
use studlink_testkit::{App, Json, Sandbox, json, wait_until};

fn place_with(properties: &str) -> String {
    format!(
        r#"<roblox version="4"><Item class="Workspace" referent="a"><Properties><string name="Name">Workspace</string></Properties>
<Item class="Part" referent="b"><Properties><string name="Name">Part</string>{properties}</Properties></Item></Item></roblox>"#
    )
}

fn open(text: &str) -> (App, PathBuf) {
    let app = App::start();
    let file = app.files().join("Game.rbxlx");
    fs::write(&file, text).unwrap();
    app.call("place", json!({ "op": "open", "file": file }));
    (app, file)
}

fn run(app: &App, source: &str) {
    app.call("execute_luau", json!({ "source": source }));
}

#[test]
fn a_file_with_something_unknown_is_not_overwritten_and_a_copy_says_what_it_lacks() {
    let text = place_with(r#"<Hologram name="Glow">1</Hologram><float name="Newer">2.5</float>"#);
    let (app, file) = open(&text);
    let refusal = app.fail("place", json!({ "op": "save", "overwrite": true }), "WOULD_LOSE_DATA");
    assert!(refusal.message.contains("Part.Glow"));
    assert_eq!(fs::read_to_string(file).unwrap(), text);

    assert!(app.call("place", json!({ "op": "save", "file": "Copy.rbxlx" })).text.contains("Part.Glow"));
    assert!(fs::read_to_string(app.files().join("Copy.rbxlx")).unwrap().contains(r#"<float name="Newer">2.5<"#));
}

#[test]
fn bytes_that_xml_cannot_hold_stop_an_overwrite_and_survive_in_binary() {
    let (app, _) = open(&place_with(""));
    run(&app, r#"workspace.Part.Name = "a\xE2\xFFb""#);
    app.fail("place", json!({ "op": "save", "overwrite": true }), "WOULD_LOSE_DATA");
    app.call("place", json!({ "op": "save", "file": "Game.rbxl" }));
    app.call("place", json!({ "op": "close" }));
    app.call("place", json!({ "op": "open", "file": "Game.rbxl" }));
    run(&app, r#"assert(workspace["a\xE2\xFFb"])"#);
}

#[test]
fn a_save_adds_nothing_of_the_hosts_own_and_names_what_it_leaves_out() {
    let (app, file) = open(&place_with(""));
    run(&app, "Instance.new('Folder', workspace).Archivable = false workspace.Part.LocalTransparencyModifier = 1");
    let saved = app.call("place", json!({ "op": "save", "overwrite": true })).text;
    assert!(saved.contains("Workspace.Folder") && saved.contains("Part.LocalTransparencyModifier"), "{saved}");
    assert_eq!(fs::read_to_string(file).unwrap().matches("<Item ").count(), 2);
}

#[test]
fn a_host_that_is_killed_leaves_its_last_checkpoint() {
    let sandbox = Sandbox::new();
    let file = sandbox.files().join("Game.rbxlx");
    fs::write(&file, place_with("")).unwrap();
    let mut host = sandbox.command(&["host"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let plugin = r#"<roblox version="4"><Item class="Script"><Properties>
        <string name="Source">workspace.Part.Name = "Edited"</string></Properties></Item></roblox>"#;
    let folder = sandbox.home().recovery_folder();
    let open = json!({ "id": 1, "op": "open", "file": file, "plugin": plugin, "port": 0, "recoveryDir": folder, "checkpointSeconds": 0.05 });
    writeln!(host.stdin.as_ref().unwrap(), "{open}").unwrap();
    let reply = BufReader::new(host.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(reply.parse::<Json>().unwrap()["ok"], true);

    let is_note = |entry: fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "json");
    wait_until("a checkpoint", || fs::read_dir(&folder).into_iter().flatten().flatten().any(is_note));
    assert_eq!(recovery::list(&sandbox.home()).0, []);
    host.kill().unwrap();
    host.wait().unwrap();
    let offered = recovery::list(&sandbox.home()).0;
    let recovered = studlink_formats::read(&fs::read(&offered[0].file).unwrap()).unwrap();
    assert!(recovered.dom.descendants().any(|instance| instance.name == "Edited"));
}
