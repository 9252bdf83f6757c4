//! `studlink uninstall`

// On Windows the login item is in the registry, which no sandbox replaces. installer/windows/check covers it.
#![cfg(unix)]

use studlink_core::control;
use studlink_testkit::{App, Sandbox, json};

use crate::files::{ok, read, read_json, refused, write};

#[test]
fn all_that_was_added_goes_and_unsaved_work_stays() {
    let app = App::demo();
    let (plugin, cursor) = (app.files().join("plugins/Studlink.rbxmx"), app.root().join(".cursor/mcp.json"));
    let others = json!({ "mcpServers": { "other": { "command": "other" } } });
    write(&cursor, &others.to_string());
    ok(&app, &["plugin", "install", "--dir", "plugins"]);
    ok(&app, &["client", "add", "cursor"]);
    let part = json!({ "parent": "Workspace", "className": "Part" });
    app.call("create", json!({ "instances": [part] }));

    let said = ok(&app, &["uninstall"]);

    assert!(!control::is_running(&app.home()));
    assert!(!plugin.exists());
    assert_eq!(read_json(&cursor), others);
    assert!(said.contains("Unsaved changes to"), "{said}");
    let (recoverable, _) = studlink_core::hosts::recovery::list(&app.home());
    assert_eq!(recoverable.len(), 1);
}

#[test]
fn a_broken_config_is_named_and_holds_nothing_else_up() {
    let sandbox = Sandbox::new();
    for client in ["codex", "cursor", "gemini"] {
        ok(&sandbox, &["client", "add", client]);
    }
    let [codex, cursor, gemini, never_added] =
        [".codex/config.toml", ".cursor/mcp.json", ".gemini/settings.json", ".claude.json"]
            .map(|file| sandbox.root().join(file));
    write(&cursor, "{ oops");
    write(&never_added, "{ oops");

    let said = refused(&sandbox, &["uninstall"]);

    assert!(said.contains("mcp.json has a mistake"), "{said}");
    assert!(!said.contains(".claude.json"), "{said}");
    assert_eq!(read(&cursor), "{ oops");
    for config in [codex, gemini] {
        assert!(!read(&config).contains("roblox-studio"));
    }
}
