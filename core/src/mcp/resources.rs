//! Resources: each is the output of a tool call, so policy and history apply to it too.

use rmcp::ErrorData;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::{Value as Json, json};

use crate::runtime::{Request, Runtime};
use crate::tools::{Caller, Meta, Progress};

const JSON: &str = "application/json";

pub(super) fn list() -> Vec<Resource> {
    [
        (
            "status",
            "The target place: its name, selection and open scripts.",
        ),
        ("tree", "The top two levels of the target place."),
        (
            "console",
            "The newest 100 entries of the target place's log.",
        ),
    ]
    .map(|(name, about)| {
        Resource::new(format!("studio://{name}"), name)
            .with_description(about)
            .with_mime_type(JSON)
    })
    .into()
}

pub(super) fn templates() -> Vec<ResourceTemplate> {
    Vec::new()
}

pub(super) async fn read(
    runtime: &Runtime,
    caller: Caller,
    uri: &str,
) -> Result<ReadResourceResult, ErrorData> {
    let not_found = || {
        ErrorData::resource_not_found(
            format!("There is no resource {uri}."),
            Some(json!({ "uri": uri })),
        )
    };
    let (tool, arguments) = match uri.strip_prefix("studio://").ok_or_else(not_found)? {
        "status" => ("studio_status", json!({})),
        "tree" => ("tree", json!({ "depth": 2, "limit": 150 })),
        "console" => ("console", json!({ "limit": 100 })),
        _ => return Err(not_found()),
    };
    let request = Request {
        caller,
        tool: tool.to_owned(),
        arguments: arguments.as_object().cloned().unwrap_or_default(),
        meta: Meta::default(),
        progress: Progress::default(),
    };
    let content: Json = match runtime.call(request).await.result {
        Ok(answer) => answer.output,
        Err(error) => json!({ "unavailable": error.to_string() }),
    };
    Ok(ReadResourceResult::new(vec![
        ResourceContents::text(content.to_string(), uri).with_mime_type(JSON),
    ]))
}
