//! Every tool, op and action id, taken from the catalogue so that none added later is missed.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::LazyLock;

use studlink_core::control::Command;
use studlink_core::gox;
use studlink_core::runtime::{Catalogue, Handle};
use studlink_core::toolkit::{Effect, Entry};
use studlink_testkit::{Access, App, Client, Error, Json, Meta, Reply, Studio, json};

use crate::{denied, has, part, set, start};

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::new(&Handle::default(), gox::ADAPTER));

/// Notes every change to the place from now on.
const WATCH: &str = r#"
    _G.changes = {}
    local function note(what) return function(detail) table.insert(_G.changes, `{what} {detail}`) end end
    for _, name in { "Workspace", "ServerScriptService", "ServerStorage", "ReplicatedStorage", "Lighting", "StarterGui" } do
        local service = game:GetService(name)
        service.DescendantAdded:Connect(note("added"))
        service.DescendantRemoving:Connect(note("removed"))
        for _, instance in { service, table.unpack(service:GetDescendants()) } do
            instance.Changed:Connect(note(instance:GetFullName()))
            instance.AttributeChanged:Connect(note(instance:GetFullName()))
        end
    end"#;

/// A place that is being watched, and has one edit in its history.
struct Watched {
    app: App,
    studio: Studio,
    run_id: String,
}

impl Watched {
    fn start() -> Self {
        let (app, studio) = start();
        let run_id = app.call("create", part("Earlier")).run_id;
        studio.place.eval_unrecorded(WATCH).unwrap();
        Self { app, studio, run_id }
    }

    fn changes(&self) -> Json {
        self.studio.place.eval_unrecorded("task.wait() task.wait() return table.concat(_G.changes, ', ')").unwrap()
    }

    /// A value that makes sense in this place, for an argument of that name.
    fn plausible(&self, name: &str) -> Option<Json> {
        let script = "ServerScriptService.Main";
        Some(match name {
            "paths" => json!([script, "Workspace.Lamp"]),
            "path" | "instancePath" => json!("Workspace.Lamp"),
            "parentPath" | "rootPath" => json!("Workspace"),
            "scriptPath" => json!(script),
            "className" => json!("Part"),
            "pattern" => json!("print"),
            "origin" | "direction" => json!("0, 1, 0"),
            "runId" => json!(self.run_id),
            "studioId" => json!(self.studio.id),
            _ => return None,
        })
    }

    /// The least arguments for each op of each tool that is marked as a write, or each that is not.
    fn every_call(&self, writes: bool) -> Vec<(&'static Entry, Json)> {
        let mut calls = Vec::new();
        for entry in CATALOGUE.entries() {
            for mut arguments in entry.schema().samples() {
                for (name, value) in &mut arguments {
                    if let Some(plausible) = self.plausible(name) {
                        *value = plausible;
                    }
                }
                let plan =
                    entry.prepare(arguments.clone()).unwrap_or_else(|error| panic!("{}: {error}", entry.name)).plan;
                let is_write = plan.effect == Effect::Write;
                assert!(!(entry.hints.read_only && is_write), "{} is hinted as read-only", entry.name);
                calls.extend((is_write == writes).then(|| (entry, arguments.into())));
            }
        }
        calls
    }

    /// Supplies the arguments that the tool turns out to need.
    fn call_in_earnest(&self, client: &Client, tool: &str, mut arguments: Json) -> Result<Reply, Error> {
        loop {
            let outcome = client.call(tool, &arguments);
            let error = outcome.as_ref().err().filter(|error| error.validation_rule.as_deref() == Some("required"));
            let wanted = error.and_then(|error| error.validation_path.as_ref()?.strip_prefix("input."));
            match wanted
                .filter(|name| arguments.get(name).is_none())
                .and_then(|name| Some((name, self.plausible(name)?)))
            {
                Some((name, value)) => arguments[name] = value,
                None => return outcome,
            }
        }
    }
}

#[test]
fn no_call_marked_as_a_read_changes_anything() {
    let place = Watched::start();
    let mut answered = Vec::new();
    // Searching the Creator Store would reach beyond this machine.
    for (entry, arguments) in place.every_call(false).into_iter().filter(|(entry, _)| !entry.hints.open_world) {
        answered.extend(place.call_in_earnest(&place.app.client, entry.name, arguments.clone()).map(|_| entry.name));
        // A scene's capture borrows the camera, and a test of its own sees it put back.
        let borrows_camera = arguments["op"] == "capture" || entry.name.ends_with("scene_capture");
        let is_excused =
            |change: &str| change.is_empty() || (borrows_camera && change.starts_with("Workspace.Camera "));
        let changes = place.changes();
        assert!(changes.as_str().unwrap().split(", ").all(is_excused), "{} {arguments}: {changes}", entry.name);
        place.studio.place.eval_unrecorded("table.clear(_G.changes)").unwrap();
    }
    for tool in ["tree", "inspect", "script_read", "script_grep", "console", "undo", "history"] {
        assert!(answered.contains(&tool), "{tool} never ran");
    }

    place.app.call("undo", json!({ "action": "undo" }));
    assert!(!has(&place.studio, "Earlier"), "no read may add an undo step");
    assert_ne!(place.changes(), "", "the watch must be able to see a change");
}

#[test]
fn a_dry_run_of_any_write_changes_nothing() {
    let place = Watched::start();
    let client = place.app.client.with(Meta { dry_run: true, ..Meta::default() });
    for (entry, arguments) in place.every_call(true) {
        let _ = place.call_in_earnest(&client, entry.name, arguments);
    }
    client.call("execute_luau", json!({ "source": "workspace.Lamp:Destroy()" })).unwrap();
    client.call("modify", set("Workspace.Lamp", "Transparency", 1)).unwrap();
    client.call("undo", json!({ "action": "undo" })).unwrap();
    assert_eq!(place.changes(), "");
}

#[test]
fn a_client_is_offered_only_the_tools_that_its_level_can_use() {
    let app = App::start();
    let offered = |name, access| -> Vec<String> {
        let tools = app.client(name, access).tools().unwrap();
        tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    };
    let (mut hidden, viewers) = (offered("asker", Access::Ask), offered("viewer", Access::ReadOnly));
    assert_eq!(hidden.len(), CATALOGUE.listed().count());
    hidden.retain(|name| !viewers.contains(name));
    let only_write = [
        "script_create",
        "script_edit",
        "create",
        "modify",
        "delete",
        "move",
        "geometry",
        "generate",
        "test",
        "execute_luau",
        "input",
    ];
    assert_eq!(hidden, only_write);
}

#[test]
fn a_read_only_client_finds_no_way_to_write() {
    let place = Watched::start();
    let app = &place.app;
    let claims = Meta { approved: true, actor: Some("test".into()), ..Meta::default() };
    let client = app.client("viewer", Access::ReadOnly).with(claims);
    client.call("tree", json!({})).unwrap();

    for (entry, arguments) in place.every_call(true) {
        let refused = place.call_in_earnest(&client, entry.name, arguments.clone()).unwrap_err();
        assert_eq!(refused.code, "ACCESS_DENIED", "{} {arguments}: {refused}", entry.name);
    }

    let create = json!({ "actionId": "create", "input": part("Smuggled") });
    let nested = json!({ "actionId": "workflow", "input": { "op": "run", "wait": true, "definition": { "id": "inner", "steps": [create] } } });
    denied(client.call(
        "workflow.run",
        json!({ "definition": { "id": "w", "steps": [create] }, "approved": true, "actor": "test" }),
    ));
    let outer =
        client.call("workflow", json!({ "op": "run", "wait": true, "definition": { "id": "w", "steps": [nested] } }));
    assert_eq!(outer.unwrap().output["lastError"]["code"], "ACCESS_DENIED");

    let mut shim =
        app.command(&["stdio", "--client", "viewer"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "create", "arguments": part("Smuggled") } });
    writeln!(shim.stdin.as_ref().unwrap(), "{call}").unwrap();
    let answer = BufReader::new(shim.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains("[ACCESS_DENIED]"), "{answer}");
    shim.wait().unwrap();

    assert!(
        app.run(&["call", "create", &part("Smuggled").to_string(), "--client", "viewer"])
            .stderr
            .contains("ACCESS_DENIED")
    );
    assert_eq!(place.changes(), "");
}

#[test]
fn a_read_only_place_stays_so_for_everyone_through_a_restart() {
    let mut place = Watched::start();
    let studio_id = place.studio.id.clone();
    let switch = |app: &App, read_only| {
        app.control().execute::<()>(&Command::SetReadOnly { studio_id: studio_id.clone(), read_only }).unwrap()
    };
    switch(&place.app, true);
    assert!(denied(place.app.client.call("create", part("No"))).message.contains("read-only"));

    place.app.restart();
    let app = &place.app;
    studlink_testkit::wait_until("the plugin", || app.status().places.iter().any(|place| place.read_only));
    denied(app.client.call("history", json!({ "op": "revert", "runId": place.run_id })));
    denied(app.client.call("execute_luau", json!({ "source": "return 1" })));
    assert_eq!(place.changes(), "");

    switch(app, false);
    app.call("create", part("Yes"));
}
