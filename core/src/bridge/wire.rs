//! The frames that travel between service and plugin, each one line of JSON.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::Sha256;

use super::Context;
pub use studlink_plugin::PROTOCOL;

/// Sent with every request of a place host. Its value is the ticket for the host's file.
pub const HOST_HEADER: &str = "x-studlink-host";

/// The most that one frame may hold, in either direction.
pub const LARGEST_FRAME: usize = 64 << 20;

/// Every frame from the plugin but a reply.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FromPlugin {
    Hello {
        nonce: String,
    },
    Proof {
        proof: String,
        plugin: PluginInfo,
        place: PlaceInfo,
    },
    /// The place was published, renamed, paused or resumed.
    Place {
        place: PlaceInfo,
    },
    Pong,
    /// The plugin is unloading and will not be back.
    Bye,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginInfo {
    /// New at each load of the plugin, and the same at each reconnect.
    pub studio_id: String,
    pub version: String,
    pub build: String,
    pub protocol: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlaceInfo {
    pub name: String,
    pub place_id: u64,
    pub context: Context,
    #[serde(default)]
    pub paused: bool,
}

/// Every frame from the service but a command.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FromService {
    Challenge {
        nonce: String,
        proof: String,
    },
    Welcome {
        version: String,
        /// What to show the user when plugin and service do not match.
        #[serde(skip_serializing_if = "Option::is_none")]
        warning: Option<String>,
    },
    Cancel {
        id: String,
    },
    Ping,
}

impl FromService {
    pub fn encode(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "command")]
pub struct Command<'a, P> {
    pub id: &'a str,
    pub op: &'a str,
    pub params: P,
    /// Milliseconds since 1970. Both ends read the same machine's clock.
    pub deadline: i64,
    /// Who asked for what, for the plugin's panel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Commands whose replies have arrived, and which the plugin need no longer remember.
    pub forget: Vec<String>,
}

/// Just enough of a frame to route it. Only replies have an id.
#[derive(Debug, Deserialize)]
pub struct Head {
    pub id: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Reply<T> {
    pub result: Option<T>,
    pub error: Option<Failure>,
}

#[derive(Debug, Deserialize)]
pub struct Failure {
    pub code: String,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub data: Json,
}

/// What `role` (`service` or `plugin`) sends to show that it knows the secret. The port stops a
/// program on another port from relaying the exchange.
pub fn proof(secret: &str, role: &str, port: u16, plugin_nonce: &str, service_nonce: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes any key");
    mac.update(format!("{role}\n{port}\n{plugin_nonce}\n{service_nonce}").as_bytes());
    hex::encode(mac.finalize().into_bytes())
}
