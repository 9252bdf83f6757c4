//! One JSON-RPC exchange, in the revision of MCP that needs no handshake.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use super::{Client, http};
use crate::mcp::CALLER_HEADER;
use crate::{Error, Result};

const REVISION: &str = "2026-07-28";

impl Client {
    pub(super) fn request(&self, method: &str, mut params: Json, on_progress: &mut dyn FnMut(&str)) -> Result<Json> {
        static REQUESTS: AtomicU64 = AtomicU64::new(1);
        let id = REQUESTS.fetch_add(1, Ordering::Relaxed);
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = REVISION.into();
        params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        params["_meta"]["progressToken"] = id.into();

        let mut request = self
            .agent
            .post(&self.url)
            .content_type("application/json")
            .header("accept", "application/json, text/event-stream")
            .header("authorization", format!("Bearer {}", self.token))
            .header("mcp-protocol-version", REVISION)
            .header("mcp-method", method);
        if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
            request = request.header("mcp-name", format!("=?base64?{}?=", STANDARD.encode(name)));
        }
        if let Some(caller) = &self.caller {
            request = request.header(CALLER_HEADER, caller);
        }
        let body = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        let response = request.send(body.to_string()).map_err(http::unreachable)?;

        // The body is an event stream, one JSON message, or a refusal in plain words.
        let status = response.status();
        let (mut outcome, mut refusal) = (None, String::new());
        for line in BufReader::new(response.into_body().into_reader()).lines() {
            let line = line.map_err(http::unreachable)?;
            match serde_json::from_str::<Json>(line.strip_prefix("data:").unwrap_or(&line)) {
                Ok(Json::Object(mut message)) => {
                    match (message.remove("result"), message.remove("error"), message.get("params")) {
                        (Some(result), ..) => outcome = Some(Ok(result)),
                        (_, Some(error), _) => outcome = Some(Err(rpc_failure(error))),
                        (.., Some(notice)) => on_progress(notice["message"].as_str().unwrap_or_default()),
                        _ => {}
                    }
                }
                _ => refusal += &line,
            }
        }
        outcome.unwrap_or_else(|| {
            Err(match status.as_u16() {
                200 => http::unreachable("its answer broke off"),
                401 | 403 => Error::policy("ACCESS_DENIED", refusal),
                413 => Error::client("TOO_LARGE", refusal),
                _ => Error::platform("BAD_RESPONSE", format!("HTTP {status}: {refusal}")),
            })
        })
    }
}

fn rpc_failure(mut error: Json) -> Error {
    serde_json::from_value(error["data"].take())
        .unwrap_or_else(|_| Error::client("BAD_REQUEST", error["message"].as_str().unwrap_or_default()))
}

pub(super) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::platform("BAD_RESPONSE", format!("The answer could not be read: {cause}."))
}
