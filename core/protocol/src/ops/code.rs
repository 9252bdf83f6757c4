//! Running a client's code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unrestored;
use crate::Value;
use crate::op::ops;

ops! {
    /// The time beyond the code's own is for the plugin to stop it and say so.
    RunCode {
        /// A chunk that takes the functions woven into the code, and returns the code as a function.
        source: String,
        vm: Vm,
        /// The code gets them as `...`.
        arguments: Vec<Value>,
        seconds: f64,
        caller: String,
        /// How long the engine's thread may be held between pauses.
        hold_seconds: f64,
        /// No person can edit the place meanwhile.
        alone: bool,
        /// The engine's undo cannot bring back what `Destroy` has removed.
        destroy_is_final: bool,
    } -> Ran {
        name: "run",
        seconds: 15,
        extra_seconds: |run| run.seconds,
        gate: Code,
        writes: |_| true,
        fails: [CompileError],
    }

    /// As `RunCode`, but what the tests leave running is stopped, and their changes are rolled back if they can be.
    RunTests { tests: Tests, seconds: f64, caller: String, hold_seconds: f64, alone: bool } -> Tested {
        name: "runTests",
        seconds: 15,
        extra_seconds: |run| run.seconds,
        gate: Code,
        writes: |_| true,
    }

    /// Stops the code that runs, and all that earlier code left running. It works while paused too.
    StopCode {} -> () {
        name: "stopCode",
        seconds: 30,
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Vm {
    #[default]
    Plugin,
    Game,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    pub ending: Ending,
    /// Levels and texts.
    pub output: Vec<(String, String)>,
    pub omitted_lines: usize,
    /// It had the plugin's permissions.
    pub privileged: bool,
    /// By its caller or by the user.
    pub cancelled: bool,
    pub could_record: bool,
    pub recorded: bool,
    /// How many scripts' text it changed.
    pub rewritten: usize,
    /// Present if it was rolled back.
    pub rollback: Option<Unrestored>,
}

/// How the code itself ended.
#[derive(Deserialize, JsonSchema)]
pub struct Ending {
    pub milliseconds: f64,
    pub stopped: bool,
    pub yielded: bool,
    /// What it returned, if it did.
    #[serde(default)]
    pub values: Vec<Value>,
    pub thrown: Option<Value>,
    #[serde(default)]
    pub trace: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Tests {
    pub suites: Vec<Suite>,
    pub texts: Vec<WovenText>,
}

/// What one copy of a framework runs at a time.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    pub kind: Framework,
    /// The handle of its main module.
    pub framework: String,
    /// Handles: of TestEZ's specs, or of Jest's config.
    pub scripts: Vec<String>,
    /// In the framework's own kind of pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_pattern: Option<String>,
    pub path_patterns: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    TestEz,
    Jest,
}

/// The text of some modules, as a chunk like `RunCode`'s.
#[derive(Serialize, JsonSchema)]
pub struct WovenText {
    pub handles: Vec<String>,
    pub woven: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Tested {
    pub ran: Ran,
    pub report: TestReport,
}

#[derive(Deserialize, JsonSchema)]
pub struct TestReport {
    pub passed: usize,
    pub skipped: usize,
    pub failures: Vec<TestFailure>,
}

#[derive(Deserialize, JsonSchema)]
pub struct TestFailure {
    /// A handle, or else a path as Jest spells it.
    pub script: String,
    /// Empty if the script as a whole failed.
    pub name: String,
    pub message: String,
}
