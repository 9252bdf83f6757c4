//! The session itself: what the user is looking at, the log, and the self-test's experiments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Emulated;
use crate::Path;
use crate::frames::Transport;
use crate::op::ops;

ops! {
    ReadStatus {} -> Status {
        name: "status",
        seconds: 15,
        gate: Read,
    }

    ListOpenScripts {} -> Vec<OpenScript> {
        name: "openScripts",
        seconds: 15,
        gate: Read,
    }

    /// Shows a script in Studio's editor.
    OpenScriptTab { path: Path, line: usize } -> () {
        name: "openScript",
        seconds: 15,
    }

    /// The lines after the serial number `since`, or all of them if `load` is another log's.
    ReadLog { load: String, since: u64 } -> Log {
        name: "log",
        seconds: 15,
    }

    /// Reports what the engine did, for the self-test to judge.
    Probe { experiment: Experiment } -> Json {
        name: "probe",
        seconds: 60,
    }

    /// Moves the link to a transport. If that cannot connect, the other stays in use.
    UseTransport { transport: Transport } -> HandshakeOutcome {
        name: "useTransport",
        seconds: 30,
    }
}

/// Its fields are in the order of `studio_status`'s answer.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub data_model_name: String,
    pub is_running: bool,
    pub is_edit: bool,
    pub is_run_mode: bool,
    pub is_server_view: bool,
    pub descendant_count: usize,
    pub script_count: usize,
    pub selection_count: usize,
    /// The first few.
    pub selection: Vec<Named>,
    pub open_scripts: Vec<OpenScript>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emulated_device: Option<Emulated>,
    pub studio_version: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub path: String,
    pub class_name: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OpenScript {
    pub path: String,
    pub class_name: String,
    pub line_count: i64,
    pub cursor_line: i64,
    pub cursor_column: i64,
    /// The first and the last.
    pub visible_lines: Vec<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_lines: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Log {
    pub entries: Vec<LogLine>,
    pub last: u64,
    /// How long the plugin has been listening.
    pub seconds: f64,
    /// Names this load of the plugin, whose serial numbers start from 1.
    pub load: String,
}

/// A run of equal lines, which covers the serial numbers `first` to `last`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct LogLine {
    pub first: u64,
    pub last: u64,
    /// "print", "info", "warning", "error", or "trace" for what `ScriptContext` said of the error with this text.
    pub level: String,
    pub text: String,
    pub trace: Option<String>,
    pub script: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "name", content = "given", rename_all = "camelCase")]
pub enum Experiment {
    Echo(Json),
    Json,
    SourceLimit,
    ColourBytes,
    Serialise,
    Camera,
    /// A script's text in the editor and in its Source.
    Draft(Path),
    /// Does what Ctrl+Z does, but only to a step of this caller's.
    UserUndo(String),
    /// Clears the redo stack in this caller's name.
    ClearRedo(String),
    /// The steps of loading that failed.
    Startup,
    UnansweredWrites,
    /// What makes an undo step, and whether `GetCanUndo` answers while a recording is open.
    Recording,
    /// In this caller's name.
    OpensRecording(String),
    /// Whether a click at this point throws while CoreGui covers it.
    ClickOnCoreGui([u32; 2]),
    HasRelay,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HandshakeOutcome {
    Welcome,
    Stranger,
    Unreachable,
}
