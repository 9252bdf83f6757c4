//! Undo, rollback and script text, tried in a scratch folder that is taken away afterwards.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::bench::{Bench, Finding, Trouble, either, expect};
use crate::Result;
use crate::place::Path;
use crate::protocol::ops::Experiment;

const FIRST_TEXT: &str = "return 1\n";
/// The most that one call of `undo` takes, and more than a run makes.
const MAX_STEPS: u32 = 25;

impl Bench {
    /// A path in the scratch folder.
    pub fn own(&self, name: &str) -> String {
        format!("ServerStorage.{}.{name}", self.scratch)
    }

    pub async fn exists(&self, path: &str) -> Result<bool> {
        match self.tool("tree", json!({ "path": path, "depth": 1 })).await {
            Err(error) if error.code == "NOT_FOUND" => Ok(false),
            listed => listed.map(|_| true),
        }
    }

    pub async fn step(&self, action: &str) -> Result<Json> {
        self.tool("undo", json!({ "action": action })).await
    }

    /// The scratch script's text in the editor and in its Source.
    async fn texts(&self) -> Result<Json> {
        self.probe(Experiment::Draft(Path::parse(&self.own("Module"))?)).await
    }

    async fn write(&self, source: &str) -> Result<Json> {
        let path = self.own("Module");
        self.tool("script_read", json!({ "paths": [path], "endLine": 1 })).await?;
        self.tool("script_edit", json!({ "edits": [{ "path": path, "source": source }] })).await
    }
}

pub async fn run(bench: &Bench) {
    bench.check("undo", "One undo takes back a batch, and one redo repeats it", batch(bench)).await;
    let recording = bench.probe(Experiment::Recording).await.unwrap_or_default();
    let counts = async { either(&recording["countsWrites"], "any write does", "only a net change does") };
    bench.check("undo-marker", "What makes an undo step is known", counts).await;
    let answers = async { either(&recording["answers"], "it answers", "it does not") };
    bench.check("undo-open", "Whether GetCanUndo answers during a recording is known", answers).await;
    bench.check("undo-delete", "Undo brings back what was deleted", deletion(bench)).await;
    bench.check("rollback", "A batch that fails leaves nothing, even after a redo", rollback(bench)).await;
    bench.check("undo-text", "An edit to script text alone makes a step that undo takes back", text(bench)).await;
    bench.check("ctrl-z-text", "So does the user's own Ctrl+Z", users_undo(bench)).await;
    bench.check("drafts", "An edit reaches the editor's text", drafts(bench)).await;
    bench.check("long-script", "A script can be longer than Source allows", long_script(bench)).await;
    bench.check("checkpoint", "A model keeps the order of siblings, and a change is announced", twins(bench)).await;
    bench.check("editor-returns", "Whether UpdateSourceAsync returns is known", returns(bench)).await;
}

async fn batch(bench: &Bench) -> Finding {
    let part =
        |name, x| json!({ "className": "Part", "name": name, "properties": { "Position": format!("{x}, 0, 0") } });
    let module = json!({ "className": "ModuleScript", "name": "Module", "properties": { "Source": FIRST_TEXT } });
    let children = [part("Left", 0), part("Right", 1), module];
    let folder =
        json!({ "parent": "ServerStorage", "className": "Folder", "name": bench.scratch, "children": children });
    let created = bench.tool("create", json!({ "instances": [folder] })).await?;
    expect("a recording opened", &created["recorded"], true)?;
    bench.step("undo").await?;
    expect("still there after undo", &json!(bench.exists(&bench.own("Left")).await?), false)?;
    bench.step("redo").await?;
    expect("back after redo", &json!(bench.exists(&bench.own("Right")).await?), true)
}

async fn deletion(bench: &Bench) -> Finding {
    bench.tool("delete", json!({ "paths": [bench.own("Left")] })).await?;
    bench.step("undo").await?;
    expect("back after undo", &json!(bench.exists(&bench.own("Left")).await?), true)
}

async fn rollback(bench: &Bench) -> Finding {
    // The rename is written before the engine refuses a value that is too long.
    let targets = json!([
        { "paths": [bench.own("Left")], "properties": { "Name": "Renamed" } },
        { "paths": [bench.own("Value")], "properties": { "Value": "x".repeat(200_001) } },
    ]);
    let value =
        json!({ "parent": format!("ServerStorage.{}", bench.scratch), "className": "StringValue", "name": "Value" });
    bench.tool("create", json!({ "instances": [value] })).await?;
    match bench.tool("modify", json!({ "targets": targets })).await {
        Ok(_) => {
            bench.step("undo").await?;
            return Err(Trouble::Skipped("the engine took the value that was meant to fail".into()));
        }
        Err(error) if error.code != "BAD_PROPERTY" => return Err(error.into()),
        Err(_) => bench.step("redo").await?,
    };
    expect("the first change was taken back", &json!(bench.exists(&bench.own("Left")).await?), true)
}

async fn text(bench: &Bench) -> Finding {
    expect("a recording opened", &bench.write("return 2\n").await?["recorded"], true)?;
    bench.step("undo").await?;
    expect("the text after undo", &bench.texts().await?["editor"], FIRST_TEXT)
}

async fn users_undo(bench: &Bench) -> Finding {
    bench.write("return 3\n").await?;
    expect("the edit is the newest step", &bench.probe(Experiment::UserUndo(bench.caller.key())).await?, true)?;
    // The text goes back on an event, some frames later.
    for _ in 0..50 {
        if bench.texts().await?["editor"] == FIRST_TEXT {
            return Ok(String::new());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Err(Trouble::Failed("the text stayed as edited".into()))
}

async fn drafts(bench: &Bench) -> Finding {
    bench.write("return 4\n").await?;
    let texts = bench.texts().await?;
    expect("the editor's text", &texts["editor"], "return 4\n")?;
    Ok(match texts["source"] == texts["editor"] {
        true => "Source follows it, so Team Create drafts were not tried".into(),
        false => "it is held as a draft".into(),
    })
}

async fn long_script(bench: &Bench) -> Finding {
    let source = "-- One of many lines\n".repeat(12_000);
    bench.write(&source).await?;
    expect("the text came back whole", &json!(bench.texts().await?["editor"] == source), true)
}

/// Code is reverted from the place before and after it, which must tell two parts of one name apart.
async fn twins(bench: &Bench) -> Finding {
    let twin = json!({ "parent": format!("ServerStorage.{}", bench.scratch), "className": "Part", "name": "Twin" });
    bench.tool("create", json!({ "instances": [twin, twin] })).await?;
    let twins = format!("local twins = game.ServerStorage[{}]:GetChildren()", json!(bench.scratch));
    let run = async |code: &str| bench.tool("execute_luau", json!({ "source": format!("{twins} {code}") })).await;
    run("twins[#twins]:SetAttribute('Marked', true)").await?;
    let runs = bench.tool("history", json!({ "client": super::CLIENT, "writesOnly": true, "limit": 1 })).await?;
    bench.tool("history", json!({ "op": "revert", "runId": runs["runs"][0]["runId"] })).await?;
    expect("the mark is gone", &run("return twins[#twins]:GetAttribute('Marked') == nil").await?["values"][0], true)
}

async fn returns(bench: &Bench) -> Finding {
    either(&json!(bench.probe(Experiment::UnansweredWrites).await? == 0), "it has each time", "it has not always")
}

/// `before` is the place's status at the start.
pub async fn tidy(bench: &Bench, before: &Json) {
    let work = async {
        bench.tool("undo", json!({ "action": "undo", "steps": MAX_STEPS })).await?;
        let mut left = false;
        for service in ["ServerStorage", "Workspace"] {
            let path = format!("{service}.{}", bench.scratch);
            if bench.exists(&path).await? {
                left = true;
                bench.tool("delete", json!({ "paths": [path] })).await?;
            }
        }
        let cleared = bench.probe(Experiment::ClearRedo(bench.caller.key())).await?;
        if left {
            return Err(Trouble::Failed(
                "undo left the test's instances, so they were deleted; was the place edited meanwhile?".into(),
            ));
        }
        expect("an empty recording", &cleared, json!({ "madeStep": false, "canRedo": false }))?;
        let after = bench.tool("studio_status", json!({})).await?;
        expect("as many instances as before", &json!(after["descendantCount"] == before["descendantCount"]), true)
    };
    bench.check("tidy", "The place is as it was", work).await;
}
