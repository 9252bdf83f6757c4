#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use studlink_core::control::Command;
use studlink_testkit::{Access, App, Sandbox, json, wait_for};

use crate::write;

#[test]
fn a_saved_file_is_handed_to_studio_once_the_user_approves() {
    let sandbox = Sandbox::new();
    let (program, arguments) = (sandbox.root().join("studio"), sandbox.root().join("arguments"));
    write(&program, format!("#!/bin/sh\nprintf '%s|' \"$@\" > {}", arguments.display()));
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let app = sandbox.env("STUDLINK_STUDIO", program).serve(&[]);
    let (launch, file) = (json!({ "op": "launch" }), app.files().join("Castle.rbxl"));
    app.call("place", json!({ "op": "new", "file": file }));
    app.call("create", json!({ "instances": [{ "parent": "Workspace", "className": "Part" }] }));
    app.fail("place", launch.clone(), "UNSAVED_CHANGES");
    app.call("place", json!({ "op": "save" }));

    let agent = app.client("codex", Access::Edit);
    let call = std::thread::spawn(move || agent.call("place", launch));
    let id = wait_for("the question", || app.status().approvals.pop()).id;
    assert!(!arguments.exists());
    app.control().execute::<()>(&Command::Approve { id, remember: false }).unwrap();
    let given = wait_for("Studio", || std::fs::read_to_string(&arguments).ok().filter(|it| it.ends_with('|')));
    assert_eq!(given, format!("--task|EditFile|--localPlaceFile|{}|", file.display()));
    wait_for("the file to close", || app.status().places.is_empty().then_some(()));
    app.fail("place", json!({ "op": "open", "file": file }), "FILE_LOCKED");
    let add_part = "Instance.new('Part', workspace)";
    let _another_place = app.studio();
    let _published_copy = app.studio_after(&format!("{add_part} host.set(game, 'PlaceId', 1818)"));
    let _saved_copy = app.studio_after(&format!("{add_part} game.Name = 'Castle 2.rbxl'"));
    let launched = app.studio_after(&format!("{add_part} Instance.new('Folder', game.ServerStorage)"));
    assert_eq!(call.join().unwrap().unwrap().output["studioId"], launched.id);
}

#[test]
fn with_no_studio_the_file_stays_open() {
    let app = App::demo();
    app.fail("place", json!({ "op": "launch" }), "NO_STUDIO");
    assert_eq!(app.status().places.len(), 1);
}
