//! The window's flows, against the real service.

use std::fs;
use std::net::TcpListener;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use studlink_core::control::{self, Options, PortSource, Service};
use studlink_core::hosts::HostCommand;
use studlink_core::setup::Limits;
use studlink_testkit::{Access, App, Client, Sandbox, Studio, json, wait_until};

use crate::files::{ok, read, read_json, spare_port, write};
use crate::user::User;

const PLUGIN: &str = "AppData/Local/Roblox/Plugins/Studlink.rbxmx";
const CURSOR: &str = ".cursor/mcp.json";

fn client_from(config: &serde_json::Value) -> Client {
    let entry = &config["mcpServers"]["roblox-studio"];
    Client::new(
        entry["url"].as_str().unwrap(),
        &entry["headers"]["Authorization"].as_str().unwrap()[7..],
    )
}

pub fn add_part(client: &Client, name: &str) {
    client
        .call(
            "create",
            json!({ "instances": [{ "className": "Part", "name": name, "parent": "Workspace" }] }),
        )
        .unwrap();
}

/// A copy of the sample place in the sandbox's files, opened by the user.
fn open_place(app: &App, user: &mut User, name: &str) -> std::path::PathBuf {
    let file = app.files().join(name);
    fs::write(&file, studlink::demo::place().unwrap()).unwrap();
    user.clicks("Files")
        .clicks("Open a place file…")
        .types("Path", &format!("\"{}\"", file.display()))
        .clicks("Use this path");
    user.control(&format!("Close {name}"));
    file
}

fn closes(user: &mut User) {
    let is_close = |command: &ViewportCommand| *command == ViewportCommand::Close;
    user.waits("the window to close", |window| {
        window.output().viewport_output[&ViewportId::ROOT]
            .commands
            .iter()
            .any(is_close)
    });
}

#[test]
fn from_the_first_start_to_the_first_call() {
    let app = App::start();
    app.settings().revoke_client("test").unwrap();
    fs::create_dir(app.root().join(".cursor")).unwrap();
    // The token that this makes is not an AI client.
    ok(&app, &["token", "--client", "cli"]);
    let mut user = User::at(&app);
    user.sees("Waiting for Studio")
        .clicks("Install plugin")
        .sees("Plugin installed");
    user.clicks("Add to Cursor")
        .sees("Client added")
        .sees("Restart Cursor");

    let studio = Studio::new(app.port);
    studio
        .place
        .load_plugin(read(&app.root().join(PLUGIN)))
        .unwrap();
    user.sees("Studio connected")
        .sees("no client works here yet");
    add_part(&client_from(&read_json(&app.root().join(CURSOR))), "Door");
    user.sees("First call made").sees("Studio · Cursor");
    assert_eq!(user.copies("Copy the MCP URL"), app.url());

    user.clicks("Activity").sees("Created").sees("· Cursor ·");
    user.clicks("Clients").sees("Last seen just now");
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
    write(
        &config,
        r#"{"mcpServers": {"roblox-studio": {"command": "npx"}}}"#,
    );
    let mut user = User::at(&app);
    user.clicks("Clients")
        .clicks("Details of Cursor")
        .clicks("Change path…")
        .types("Path", config.to_str().unwrap());
    user.clicks("Use this path")
        .sees("Uses another Roblox Studio server");

    user.clicks("Access level of Cursor")
        .clicks("Read only")
        .clicks("Add to Cursor")
        .clicks("Cancel");
    assert!(read(&config).contains("npx"));
    user.clicks("Add to Cursor")
        .clicks("Replace")
        .sees("Added to Cursor");
    let level = || app.settings().load().unwrap().clients["cursor"].access;
    assert_eq!(level(), Access::ReadOnly);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&user.copies("Copy snippet")).unwrap(),
        read_json(&config)
    );

    user.clicks("Access level of Cursor")
        .clicks("Full access")
        .waits("the level", |_| level() == Access::Full);
    let cursor = client_from(&read_json(&config));
    user.clicks("Remove Cursor").sees("no longer works");
    assert_eq!(
        cursor.call("list_studios", json!({})).unwrap_err().code,
        "ACCESS_DENIED"
    );
}

#[test]
fn another_client_gets_a_key_and_a_snippet() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Clients")
        .types("Name of the other client", "Мой бот")
        .clicks("Make a key")
        .sees("Connect Мой бот");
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
    user.clicks("Clients")
        .sees("cannot be read")
        .clicks("Add to Cursor")
        .sees("line 2")
        .clicks("OK");

    write(&app.root().join(CURSOR), "");
    ok(&app, &["client", "add", "cursor"]);
    write(&app.root().join(CURSOR), "{}");
    user.clicks("Doctor")
        .sees("taken out")
        .clicks("Add to Cursor")
        .sees("Its entry is up to date");
}

#[test]
fn b5_with_its_port_taken_the_app_stays_up_and_moves_everything() {
    let port = spare_port();
    let _squatter = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let sandbox = Sandbox::new().env("ROBLOX_STUDIO_MCP_PORT", port.to_string());
    ok(&sandbox, &["client", "add", "cursor"]);
    ok(&sandbox, &["plugin", "install", "--dir", "plugins"]);
    // As the tray starts it, which needs a display; `serve` gives up instead.
    let options = Options {
        home: sandbox.home(),
        port: Some((port, PortSource::Environment)),
        host_command: HostCommand {
            program: sandbox.command(&[]).get_program().into(),
            arguments: vec!["host".into()],
        },
        limits: Limits::from_environment().unwrap(),
        policy: None,
    };
    let runtime = studlink::cli::serve::runtime().unwrap();
    let service = runtime.block_on(Service::start(options)).unwrap();

    User::at(&sandbox)
        .sees(&format!("Port {port} is in use"))
        .clicks("Use a free port")
        .sees("now uses port")
        .sees_no("is in use");
    let moved = service.endpoint().port;
    assert!(
        read(&sandbox.files().join("plugins/Studlink.rbxmx")).contains(&format!("port = {moved},"))
    );
    client_from(&read_json(&sandbox.root().join(CURSOR)))
        .call("list_studios", json!({}))
        .unwrap();
    runtime.block_on(service.stop());
}

#[test]
fn settings_change_the_port_the_folders_and_the_theme() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Settings")
        .types("Port number", "80")
        .clicks("Apply the port")
        .sees("from 1024")
        .clicks("OK");
    let port = spare_port();
    user.types("Port number", &port.to_string())
        .clicks("Apply the port")
        .sees("now uses port");
    assert_eq!(app.settings().load().unwrap().port(), port);

    let elsewhere = app.root().join("elsewhere");
    user.clicks("Install plugin")
        .sees("up to date")
        .clicks("Change the plugins folder");
    user.types("Path", elsewhere.to_str().unwrap())
        .clicks("Use this path")
        .control("Use Studio's");
    assert!(elsewhere.join("Studlink.rbxmx").exists() && !app.root().join(PLUGIN).exists());
    user.clicks("Uninstall the plugin")
        .sees("It is not installed");

    user.clicks("Add a folder…")
        .types("Path", elsewhere.to_str().unwrap())
        .clicks("Use this path");
    user.clicks(&format!("Revoke {}", elsewhere.display()))
        .sees_no(&format!("Revoke {}", elsewhere.display()));

    user.clicks("Theme").clicks("Light");
    assert_eq!(
        User::at(&app).sees("Home").harness.ctx.theme(),
        eframe::egui::Theme::Light
    );
}

#[test]
fn pausing_refuses_calls_until_resumed() {
    let app = App::start();
    let mut user = User::at(&app);
    user.clicks("Pause all agents")
        .sees("Their calls are refused");
    app.fail("list_studios", json!({}), "PAUSED");
    user.clicks("Resume").sees_no("Their calls are refused");
    app.call("list_studios", json!({}));
}

#[test]
fn a_file_is_opened_saved_copied_and_closed() {
    let app = App::start();
    let mut user = User::at(&app);
    let file = open_place(&app, &mut user, "冒険の島.rbxl");
    let before = fs::read(&file).unwrap();
    add_part(&app.client, "Door");
    user.clicks("Save 冒険の島.rbxl")
        .sees("kept as a backup")
        .sees_no("Not saved");
    let saved = fs::read(&file).unwrap();
    assert_ne!(saved, before);

    add_part(&app.client, "Window");
    let copy = app.files().join("copy.rbxlx");
    user.clicks("Save a copy of 冒険の島.rbxl")
        .types("Path", copy.to_str().unwrap())
        .clicks("Use this path")
        .sees("Saved copy.rbxlx");
    assert!(read(&copy).contains(">Window<"));
    add_part(&app.client, "Roof");
    user.sees("Not saved")
        .clicks("Close 冒険の島.rbxl")
        .clicks("Don't save")
        .sees("No file is open");
    assert_eq!(fs::read(&file).unwrap(), saved);
}

#[test]
fn a_dropped_file_opens_and_a_wrong_one_is_explained() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl eframe::egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            fs::read(&self.0).map_err(|cause| cause.to_string())
        }
    }
    let app = App::start();
    let mut user = User::at(&app);
    for name in ["Island.rbxl", "notes.txt"] {
        fs::write(app.files().join(name), studlink::demo::place().unwrap()).unwrap();
        user.harness
            .input_mut()
            .dropped_files
            .push(std::sync::Arc::new(Dropped(app.files().join(name))));
    }
    user.sees("notes.txt")
        .clicks("OK")
        .control("Close Island.rbxl");
}

#[test]
fn after_a_crash_the_window_says_so_and_recovers_the_work() {
    let mut app = App::start();
    let mut user = User::at(&app);
    open_place(&app, &mut user, "Island.rbxl");
    add_part(&app.client, "Precious");
    app.kill();
    user.sees("stopped unexpectedly");
    wait_until("the recovery file", || {
        !studlink_core::hosts::recovery::list(&app.home())
            .0
            .is_empty()
    });

    app.restart();
    user.clicks("Recover Island.rbxl")
        .sees("Island (recovered).rbxl")
        .sees_no("stopped unexpectedly");
    let found = app
        .client("other", Access::Full)
        .call("inspect", json!({ "paths": ["Workspace.Precious"] }));
    assert!(found.unwrap().text.contains("Precious"));
}

#[test]
fn quitting_with_unsaved_files_asks_first() {
    let app = App::start();
    let mut user = User::at(&app);
    let file = open_place(&app, &mut user, "Island.rbxl");
    let before = fs::read(&file).unwrap();
    add_part(&app.client, "Door");
    user.sees("Not saved")
        .clicks("Settings")
        .clicks("Quit Studlink")
        .sees("Not saved yet: Island.rbxl")
        .clicks("Cancel");
    assert!(control::is_running(&app.home()));

    user.clicks("Quit Studlink").clicks("Save and quit");
    closes(&mut user);
    assert_ne!(fs::read(&file).unwrap(), before);
}

#[test]
fn with_no_tray_closing_the_window_asks_what_becomes_of_the_app() {
    let app = App::start();
    let mut user = User::with_tray(&app, || false);
    user.harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    user.sees("no tray icon").clicks("Quit");
    closes(&mut user);
    wait_until("the service to stop", || !control::is_running(&app.home()));
}
