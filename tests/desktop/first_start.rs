//! What a creator needs that would otherwise take a terminal.

use studlink_testkit::{App, Client, json};

use crate::user::User;

#[test]
fn a_client_that_is_not_installed_is_not_added() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Clients")
        .clicks("Add to Cursor")
        .sees("Cursor is not installed")
        .control("Go to the website of Cursor");
    user.clicks("Cancel").clicks("Access level of Cursor").sees("You approve each change");
    assert!(!app.root().join(".cursor").exists());
}

#[test]
fn the_copied_url_has_a_key_that_works() {
    let app = App::demo();
    let copied = User::at(&app).copies("Copy the MCP URL");
    let (url, token) = copied.split_once("\nAuthorization: Bearer ").unwrap();
    Client::new(url.to_owned(), token.to_owned()).call("tree", json!({})).unwrap();
}

#[test]
fn a_recent_file_goes_back_to_a_backup_and_keeps_what_it_held() {
    let app = App::start();
    app.call("place", json!({ "op": "new", "file": "Obby.rbxl" }));
    for name in ["First", "Second"] {
        app.call("create", json!({ "instances": [{ "className": "Part", "name": name, "parent": "Workspace" }] }));
        app.call("place", json!({ "op": "save", "overwrite": true }));
    }
    app.call("place", json!({ "op": "close" }));
    let parts = || {
        app.call("place", json!({ "op": "open", "file": "Obby.rbxl" }));
        app.call("find", json!({ "className": "Part" })).output["total"].take()
    };

    let mut user = User::at(&app);
    user.clicks("Files").sees("Recent files");
    for left in [1, 2] {
        user.clicks("Backups of Obby.rbxl").clicks("Restore Obby.rbxl.bak").sees("Restored Obby.rbxl").clicks("Files");
        assert_eq!(parts(), left);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn home_tells_of_a_place_host_that_died_and_brings_its_work_back() {
    let app = App::demo();
    app.call("create", json!({ "instances": [{ "className": "Part", "name": "Unsaved", "parent": "Workspace" }] }));
    app.signal("KILL", false);
    let mut user = User::at(&app);
    user.sees("Coin Island.rbxl closed unexpectedly").sees_no("Ready to build").clicks("Open Coin Island.rbxl again");
    user.sees("Recovered the work").sees_no("closed unexpectedly");
    app.call("inspect", json!({ "paths": ["Workspace.Unsaved"] }));
}

#[test]
fn a_report_has_the_faults_and_no_key_or_home_folder() {
    let app = App::start();
    app.fail("tree", json!({}), "NO_STUDIO");
    let mut user = User::at(&app);
    let report = user.clicks("Help").clicks("Report a problem…").copies("Copy");
    assert!(report.contains("| tree | NO_STUDIO") && report.contains("Fault | Plugin"), "{report}");
    assert!(!report.contains("slk_") && !report.contains(app.root().to_str().unwrap()), "{report}");
    assert_eq!(std::fs::read_to_string(app.home().log_folder().join("report.txt")).unwrap(), report);
}
