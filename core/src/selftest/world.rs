//! The editor's services for the 3D world. Generation and the Creator Store are left alone.

use serde_json::json;

use super::bench::{Bench, Finding, Trouble, expect};

/// Far above anything that a game is likely to hold.
const REMOTE_SPOT: &str = "0, 90000, 0";

pub async fn run(bench: &Bench) {
    bench.check("collision", "Collision groups can be listed", collision(bench)).await;
    bench.check("raycast", "A ray hits a part in the editor", raycast(bench)).await;
    bench.check("geometry", "Two parts make a union", geometry(bench)).await;
    bench.check("terrain", "Undo takes back a terrain fill", terrain(bench)).await;
    bench.check("devices", "The device emulator lists its devices", devices(bench)).await;
    bench.check("network", "Network conditions can be read", network(bench)).await;
    bench.check("capture", "The editor's view can be captured", super::play::capture(bench)).await;
}

async fn collision(bench: &Bench) -> Finding {
    let listed = bench.tool("collision", json!({})).await?;
    let has_default = listed["groups"].as_array().into_iter().flatten().any(|group| group["name"] == "Default");
    expect("Default is listed", &json!(has_default), true)
}

async fn raycast(bench: &Bench) -> Finding {
    let properties = json!({ "Position": REMOTE_SPOT, "Anchored": true });
    let part = json!({ "parent": "Workspace", "className": "Part", "name": bench.scratch, "properties": properties });
    bench.tool("create", json!({ "instances": [part] })).await?;
    let ray = json!({ "op": "raycast", "origin": "0, 90010, 0", "direction": "0, -1, 0", "maxDistance": 20 });
    let hit = bench.tool("viewport", ray).await?;
    expect("the part was hit", &json!(hit["path"] == format!("Workspace.{}", bench.scratch)), true)
}

async fn geometry(bench: &Bench) -> Finding {
    let union = bench
        .tool("geometry", json!({ "op": "union", "path": bench.own("Left"), "with": [bench.own("Right")] }))
        .await?;
    expect("the number of results", &json!(union["created"].as_array().map(Vec::len)), 1)
}

async fn terrain(bench: &Bench) -> Finding {
    let cube = json!({ "position": REMOTE_SPOT, "size": "8, 8, 8" });
    let filled = bench.tool("terrain", json!({ "op": "fill", "shapes": [cube] })).await?;
    if filled["undoable"] == true {
        bench.step("undo").await?;
        if bench.tool("terrain", json!({})).await?["cells"] == filled["cellsBefore"] {
            return Ok(String::new());
        }
    }
    bench.tool("terrain", json!({ "op": "clear", "position": REMOTE_SPOT, "size": "16, 16, 16" })).await?;
    Err(Trouble::Failed("the fill stayed, so it was cleared".into()))
}

async fn devices(bench: &Bench) -> Finding {
    let listed = bench.tool("device", json!({ "op": "list" })).await?;
    match listed["devices"].as_array().map_or(0, Vec::len) {
        0 => Err(Trouble::Failed("none".into())),
        count => Ok(format!("{count} devices")),
    }
}

async fn network(bench: &Bench) -> Finding {
    let conditions = bench.tool("device", json!({ "op": "network" })).await?;
    Ok(format!("{} ms added", conditions["inbound"]["latency"]))
}
