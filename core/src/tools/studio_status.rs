//! `studio_status`: what the target is, and what the user is doing in it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::{Answer, Call, Hints, Plan, Tool, USUAL_TIMEOUT};
use crate::Result;

/// What the plugin reports, in the order of the answer. Its JSON has no order of its own.
const REPORTED: [&str; 12] = [
    "dataModelName",
    "isRunning",
    "isEdit",
    "isRunMode",
    "isServerView",
    "descendantCount",
    "scriptCount",
    "selectionCount",
    "selection",
    "openScripts",
    "emulatedDevice",
    "studioVersion",
];

pub struct StudioStatus;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

impl Tool for StudioStatus {
    const NAME: &str = "studio_status";
    const DESCRIPTION: &str =
        "Start here: the target place, its size, the user's selection and open scripts, and whether it is running.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn plan(_: &Args) -> Plan {
        Plan::READ
    }

    async fn run(call: &Call, _: Args) -> Result<Answer> {
        let mut reported: Map<String, Json> = call.request("status", json!({}), USUAL_TIMEOUT).await?;
        let info = call.session()?.info();
        if reported.get("dataModelName").is_some_and(|name| *name == info.place_name) {
            reported.remove("dataModelName");
        }
        let mut status = json!({ "studioId": info.studio_id, "placeName": info.place_name, "placeId": info.place_id, "context": info.context });
        if let Some(file) = &info.file {
            status["file"] = file.to_string_lossy().into();
        }
        for name in REPORTED {
            if let Some(mut value) = reported.remove(name) {
                value.sort_all_objects();
                status[name] = value;
            }
        }
        let answer = Answer::json(format!("Checked the status of {}", info.place_name), status);
        Ok(info.mismatch().into_iter().fold(answer, Answer::note))
    }
}
