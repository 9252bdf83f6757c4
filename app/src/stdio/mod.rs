//! `studlink stdio`: MCP on standard input and output, relayed to the service.
//!
//! A client keeps one of these for each of its windows, so it does as little as it can.

mod message;
mod relay;
mod service;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;
use studlink_core::setup::Home;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::task::{AbortHandle, JoinSet};

use self::message::{Message, error_reply};
use self::relay::{Relay, emit};

const PARSE_ERROR: i32 = -32700;
/// How long calls may still answer after the input closes, as it does at once for `echo ... |`.
const LAST_REPLIES: Duration = Duration::from_secs(3);

pub fn run(home: &Home, client: &str) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(relay_all(Arc::new(Relay::new(home, client)?)));
    runtime.shutdown_background();
    outcome
}

async fn relay_all(relay: Arc<Relay>) -> anyhow::Result<()> {
    // A failure is not the end: each request tries again, and tells the client why not.
    if let Err(error) = relay.url().await {
        eprintln!("{error:#}");
    }
    let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
    let mut calls = JoinSet::new();
    let mut by_id: HashMap<Json, AbortHandle> = HashMap::new();
    while let Some(line) = lines.next_segment().await? {
        while calls.try_join_next().is_some() {}
        by_id.retain(|_, call| !call.is_finished());
        if line.trim_ascii().is_empty() {
            continue;
        }
        match Message::parse(&line) {
            Err(cause) => emit(&error_reply(&Json::Null, PARSE_ERROR, &format!("That line is not JSON: {cause}."))),
            Ok(message) => {
                // Closing the request is how both generations cancel over HTTP.
                if let Some(id) = message.cancelled_id() {
                    by_id.remove(id).inspect(AbortHandle::abort);
                    continue;
                }
                let (id, relay) = (message.request_id().cloned(), relay.clone());
                let call = calls.spawn(async move { relay.carry(message).await });
                by_id.extend(id.map(|id| (id, call)));
            }
        }
    }
    let _ = tokio::time::timeout(LAST_REPLIES, async { while calls.join_next().await.is_some() {} }).await;
    Ok(())
}
