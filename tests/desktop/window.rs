//! The window's flows, against the real service.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;

use eframe::egui::Key;
use studlink::login::LoginItem;
use studlink_core::control::{Options, PortSource, Service};
use studlink_core::setup::{Limits, System};
use studlink_testkit::{Access, App, Client, Sandbox, Studio, json};

use crate::files::{ok, read, read_json, spare_port, write};
use crate::user::{LoginFile, User};

const PLUGIN: &str = "AppData/Local/Roblox/Plugins/Studlink.rbxmx";
const CURSOR: &str = ".cursor/mcp.json";

fn client_from(config: &serde_json::Value) -> Client {
    let entry = &config["mcpServers"]["roblox-studio"];
    Client::new(entry["url"].as_str().unwrap(), &entry["headers"]["Authorization"].as_str().unwrap()[7..])
}

pub fn add_part(client: &Client, name: &str) {
    client
        .call("create", json!({ "instances": [{ "className": "Part", "name": name, "parent": "Workspace" }] }))
        .unwrap();
}

#[test]
fn from_the_first_start_to_the_first_call() {
    let app = App::start();
    app.settings().revoke_client("test").unwrap();
    fs::create_dir(app.root().join(".cursor")).unwrap();
    // The token that this makes is not an AI client.
    ok(&app, &["token", "--client", "cli"]);
    let mut user = User::at(&app);
    user.sees("Waiting for Studio").clicks("Install plugin").sees("Plugin installed");
    user.clicks("Add to Cursor").sees("Client added").sees("Restart Cursor").sees("Starts at login");
    assert!(LoginFile::of(&app).is_enabled());

    let studio = Studio::new(app.port);
    studio.place.load_plugin(read(&app.root().join(PLUGIN))).unwrap();
    user.sees("Studio connected").sees("no client works here yet");
    add_part(&client_from(&read_json(&app.root().join(CURSOR))), "Door");
    user.sees("First call made").sees("Studio · Cursor").sees("Added Door");
    assert!(user.copies("Copy the MCP URL").starts_with(&app.url()));
    user.clicks("Test in Place1").sees("Studio passed the self-test").sees_no("Run the self-test");
    assert!(app.status().calls.iter().all(|call| call.name != "playtest" || call.summary.starts_with("Read")));

    user.clicks("Activity").sees("Created").sees("· Cursor ·");
    user.clicks("Clients").sees("Last seen just now");
}

#[test]
fn a_user_who_declines_a_start_at_login_does_not_get_one() {
    let app = App::start();
    app.settings().revoke_client("test").unwrap();
    fs::create_dir(app.root().join(".cursor")).unwrap();
    User::at(&app).clicks("Start at login").sees("Does not start at login");
    User::at(&app).clicks("Add to Cursor").sees("Restart Cursor");
    assert!(!LoginFile::of(&app).is_enabled());
}

#[test]
fn it_can_be_worked_by_keyboard_alone() {
    let app = App::start();
    let mut user = User::at(&app);
    for _ in 0..20 {
        if !user.control("Install plugin").is_focused() {
            user.harness.key_press(Key::Tab);
        }
    }
    user.harness.key_press(Key::Enter);
    user.sees("Plugin installed");
}

#[test]
fn a_client_is_added_at_a_chosen_path_and_level_then_removed() {
    let app = App::start();
    let config = app.root().join("portable/mcp.json");
    write(&config, r#"{"mcpServers": {"roblox-studio": {"command": "npx"}}}"#);
    let mut user = User::at(&app);
    user.clicks("Clients").clicks("Details of Cursor").clicks("Change path…").types("Path", config.to_str().unwrap());
    user.clicks("Use this path").sees("Uses another Roblox Studio server");

    user.clicks("Access level of Cursor").clicks("Read only").clicks("Add to Cursor").clicks("Cancel");
    assert!(read(&config).contains("npx"));
    user.clicks("Add to Cursor").clicks("Replace").sees("Added to Cursor");
    let level = || app.settings().load().unwrap().clients["cursor"].access;
    assert_eq!(level(), Access::ReadOnly);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&user.copies("Copy snippet")).unwrap(), read_json(&config));

    user.clicks("Access level of Cursor").clicks("Full access").waits("the level", |_| level() == Access::Full);
    let cursor = client_from(&read_json(&config));
    user.clicks("Remove Cursor").sees("no longer works");
    assert_eq!(cursor.call("list_studios", json!({})).unwrap_err().code, "ACCESS_DENIED");
}

#[test]
fn a_dialog_focuses_its_field_and_keeps_what_was_typed_after_an_error() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Clients").clicks("Details of Cursor").clicks("Change path…");
    assert!(user.control("Path").is_focused());
    user.types("Path", "mcp.json").clicks("Use this path").sees("is not a full path");
    assert_eq!(user.control("Path").value().as_deref(), Some("mcp.json"));
}

#[test]
fn the_window_remembers_its_zoom_beside_what_an_earlier_release_saved() {
    let app = App::start();
    let file = app.home().folder().join("window.json");
    write(&file, r#"{"version": 1, "appearance": "dark"}"#);
    let mut user = User::at(&app);
    user.sees("Home").harness.ctx.set_zoom_factor(1.25);
    user.waits("the save", |_| read_json(&file)["shape"]["zoom"] == 1.25);
    assert_eq!(read_json(&file)["appearance"], "dark");
    assert_eq!(User::at(&app).sees("Home").harness.ctx.zoom_factor(), 1.25);
}

#[test]
fn another_client_gets_a_key_and_a_snippet() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Clients").types("Name of the other client", "Мой бот").clicks("Make a key").sees("Connect Мой бот");
    let bot = client_from(&serde_json::from_str(&user.copies("Copy")).unwrap());
    bot.call("list_studios", json!({})).unwrap();
    user.clicks("Remove Мой бот").sees("no longer works");
    assert!(bot.call("list_studios", json!({})).is_err());
}

#[test]
fn a_broken_config_is_explained_and_doctor_mends_a_lost_entry() {
    let app = App::start();
    write(&app.root().join(CURSOR), "{\n oops");
    let mut user = User::at(&app);
    user.clicks("Clients").sees("cannot be read").clicks("Add to Cursor").sees("line 2").clicks("OK");

    write(&app.root().join(CURSOR), "");
    ok(&app, &["client", "add", "cursor"]);
    write(&app.root().join(CURSOR), "{}");
    user.clicks("Doctor").sees("taken out").clicks("Add to Cursor").sees("Its entry is up to date");
}

#[test]
fn with_its_port_taken_the_app_stays_up_and_moves_everything() {
    let port = spare_port();
    let _squatter = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let sandbox = Sandbox::new().env("ROBLOX_STUDIO_MCP_PORT", port.to_string());
    ok(&sandbox, &["client", "add", "cursor"]);
    ok(&sandbox, &["plugin", "install", "--dir", "plugins"]);
    // As the tray starts it, which needs a display; `serve` gives up instead.
    let options = Options {
        home: sandbox.home(),
        port: Some((port, PortSource::Environment)),
        program: sandbox.command(&[]).get_program().into(),
        limits: Limits::from_environment().unwrap(),
        system: Some(System { home: sandbox.root(), variables: BTreeMap::new(), ..System::current().unwrap() }),
        policy: None,
    };
    let runtime = studlink::cli::start::runtime().unwrap();
    let service = runtime.block_on(Service::start(options)).unwrap();

    User::at(&sandbox)
        .sees(&format!("Port {port} is in use"))
        .clicks("Use a free port")
        .sees("now uses port")
        .sees_no("is in use");
    let moved = service.endpoint().port;
    assert!(read(&sandbox.files().join("plugins/Studlink.rbxmx")).contains(&format!("port = {moved},")));
    client_from(&read_json(&sandbox.root().join(CURSOR))).call("list_studios", json!({})).unwrap();
    runtime.block_on(service.stop());
}

#[test]
fn settings_change_the_port_the_folders_and_the_theme() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Settings").types("Port number", "80").clicks("Apply the port").sees("from 1024").clicks("OK");
    let port = spare_port();
    user.types("Port number", &port.to_string()).clicks("Apply the port").sees("now uses port");
    assert_eq!(app.settings().load().unwrap().port(), port);

    let elsewhere = app.root().join("elsewhere");
    user.clicks("Install plugin").sees("up to date").clicks("Change the plugins folder");
    user.types("Path", elsewhere.to_str().unwrap()).clicks("Use this path").control("Use Studio's");
    assert!(elsewhere.join("Studlink.rbxmx").exists() && !app.root().join(PLUGIN).exists());
    user.clicks("Uninstall the plugin").sees("It is not installed");

    user.clicks("Add a folder…").types("Path", elsewhere.to_str().unwrap()).clicks("Use this path");
    user.clicks(&format!("Revoke {}", elsewhere.display())).sees_no(&format!("Revoke {}", elsewhere.display()));

    user.clicks("Theme").clicks("Light");
    assert_eq!(User::at(&app).sees("Home").harness.ctx.theme(), eframe::egui::Theme::Light);
}

#[test]
fn pausing_refuses_calls_until_resumed() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Pause all agents").sees("Their calls are refused");
    app.fail("list_studios", json!({}), "PAUSED");
    user.clicks("Resume").sees_no("Their calls are refused");
    app.call("list_studios", json!({}));
}

#[test]
fn the_self_test_asks_before_a_playtest_and_gives_a_report_to_copy() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Doctor").sees("Open a place in Studio to run it");
    let _studio = app.studio();
    user.clicks("Run self-test").sees("Start a playtest too?").clicks("Skip those");
    let report = user.copies("Copy report");
    assert!(report.contains("self-test on") && report.contains("\nskip "), "{report}");
    user.sees(report.lines().last().unwrap());
}

#[test]
fn a_place_can_be_had_with_no_studio_and_no_terminal() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Open the sample place").sees("Coin Island.rbxl").clicks("Home");
    let prompt = "Add coins that give 5 points when touched, with a leaderboard.";
    assert_eq!(user.copies(&format!("Copy: {prompt}")), prompt);

    let taken = app.files().join("Taken.rbxl");
    write(&taken, "months of work");
    user.clicks("Files").clicks("New place…").types("Path", taken.to_str().unwrap()).clicks("Use this path");
    user.sees("never replaces a file").types("Path", app.files().join("Fresh").to_str().unwrap());
    user.clicks("Use this path").sees("Show Fresh.rbxl in its folder");
    assert_eq!((read(&taken), app.status().places.len()), ("months of work".to_owned(), 2));
}

#[test]
fn activity_is_searched_and_filtered_to_failures_and_holds_still_under_the_pointer() {
    let app = App::start();
    let _studio = app.studio();
    ["Door", "100%_Gate"].iter().for_each(|name| add_part(&app.client, name));
    app.fail("delete", json!({ "paths": ["Workspace.Gone"] }), "NOT_FOUND");
    let mut user = User::at(&app);
    user.clicks("Activity").sees("Workspace.Door").types("Search the calls", "%_gate");
    user.sees_no("Workspace.Door").sees("100%_Gate").types("Search the calls", " ").sees("Workspace.Door");
    user.clicks("Filter by kind").clicks("Failures only").sees_no("Created").sees("delete failed");

    user.clicks("Filter by kind").clicks("All calls").control("Details of Created Workspace.Door").hover();
    user.harness.run_steps(2);
    add_part(&app.client, "Late");
    // The oldest row is marked in the same answer that brings the new one.
    let first = app.status().calls.into_iter().find(|call| call.summary.contains("Door")).unwrap();
    ok(&app, &["history", &first.run_id, "--revert"]);
    user.sees("Reverted").sees_no("Workspace.Late").control("Home").hover();
    user.sees("Workspace.Late");
}
