//! The counters of the `Stats` service.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::hundredths;
use crate::Result;
use crate::tools::{Answer, Call, USUAL_TIMEOUT};

const MOST_CATEGORIES: usize = 15;
const MILLISECONDS: f64 = 1000.0;

/// The group and name in our answer, the engine's name, and the factor between the two.
const COUNTERS: [(&str, &str, &str, f64); 13] = [
    ("frame", "frameTimeMs", "FrameTime", MILLISECONDS),
    ("frame", "heartbeatTimeMs", "HeartbeatTime", MILLISECONDS),
    ("frame", "physicsStepTimeMs", "PhysicsStepTime", MILLISECONDS),
    ("frame", "renderCpuMs", "RenderCPUFrameTime", MILLISECONDS),
    ("frame", "renderGpuMs", "RenderGPUFrameTime", MILLISECONDS),
    ("scene", "instances", "InstanceCount", 1.0),
    ("scene", "parts", "PrimitivesCount", 1.0),
    ("scene", "movingParts", "MovingPrimitivesCount", 1.0),
    ("scene", "contacts", "ContactsCount", 1.0),
    ("scene", "drawcalls", "SceneDrawcallCount", 1.0),
    ("scene", "triangles", "SceneTriangleCount", 1.0),
    ("network", "receiveKbps", "DataReceiveKbps", 1.0),
    ("network", "sendKbps", "DataSendKbps", 1.0),
];
/// A server reads zero for these, which is no measurement.
const NEED_RENDERING: [&str; 5] = ["frameTimeMs", "renderCpuMs", "renderGpuMs", "drawcalls", "triangles"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    /// By the engine's name; one that cannot be read is absent.
    counters: Json,
    total_memory: f64,
    memory: Vec<(String, f64)>,
    renders: bool,
}

pub async fn take(call: &Call) -> Result<Answer> {
    let names = COUNTERS.map(|(_, _, name, _)| name);
    let mut stats: Stats = call.request("stats", json!({ "names": names }), USUAL_TIMEOUT).await?;
    let mut output = json!({});
    for (group, name, engine_name, factor) in COUNTERS {
        let value = stats.counters[engine_name]
            .as_f64()
            .filter(|value| *value != 0.0 || stats.renders || !NEED_RENDERING.contains(&name));
        output[group][name] = match value.map(|value| hundredths(value * factor)) {
            Some(value) if value.fract() == 0.0 => json!(value as i64),
            Some(value) => json!(value),
            None => Json::Null,
        };
    }
    stats.memory.retain(|(_, megabytes)| *megabytes > 0.0);
    stats.memory.sort_by(|left, right| right.1.total_cmp(&left.1));
    output["totalMemoryMb"] = hundredths(stats.total_memory).into();
    output["memoryMb"] =
        stats.memory.iter().take(MOST_CATEGORIES).map(|(name, megabytes)| (name, hundredths(*megabytes))).collect();
    let mut answer = Answer::json("Measured performance", output);
    if !stats.renders {
        answer =
            answer.note("A server does not render, so null marks what it cannot measure. Use target client for that");
    }
    if stats.memory.is_empty() {
        answer = answer.note("Studio is not tracking memory by category");
    }
    Ok(answer)
}
