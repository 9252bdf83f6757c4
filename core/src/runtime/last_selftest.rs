//! What the last self-test of Studio found, so that the tools that rest on a failed check can say so.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::setup::{Home, storage};
use crate::sync::lock;

const VERSION: u32 = 1;

const PATCHING: &[&str] = &[
    "assets",
    "collision",
    "create",
    "delete",
    "execute_luau",
    "generate",
    "geometry",
    "modify",
    "move",
    "scene",
    "script_create",
    "script_edit",
    "undo",
];
const WRITING_TEXT: &[&str] = &["script_create", "script_edit"];

/// For a check, the tools whose answers may be wrong if it fails.
fn tools_resting_on(check: &str) -> &'static [&'static str] {
    match check {
        "undo" | "rollback" => PATCHING,
        "undo-delete" => &["delete", "geometry", "scene", "undo"],
        "undo-text" | "ctrl-z-text" => &["execute_luau", "script_edit", "undo"],
        "drafts" | "long-script" | "source-limit" => WRITING_TEXT,
        "json" | "json-values" | "colours" => &["create", "inspect", "modify"],
        "serialise" => &["checkpoint", "place"],
        "checkpoint" => &["checkpoint", "history"],
        "camera" | "raycast" => &["viewport"],
        "reflection" => &["api"],
        "code" | "time-limit" | "play-server" => &["execute_luau"],
        "collision" => &["collision"],
        "geometry" => &["geometry"],
        "terrain" => &["terrain"],
        "devices" | "network" => &["device"],
        "capture" | "play-capture" => &["screenshot"],
        "play" | "play-stop" => &["playtest"],
        "play-client" => &["console", "debug", "execute_luau", "input", "screenshot"],
        "play-input" => &["input"],
        "startup" => &["console", "studio_status"],
        _ => &[],
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// What each failed check claims, by its name.
    failed: BTreeMap<String, String>,
}

pub struct LastSelftest {
    file: PathBuf,
    stored: Mutex<Option<Stored>>,
}

impl LastSelftest {
    /// A file that cannot be read counts as no test, which the user can run again.
    pub fn load(home: &Home) -> Self {
        let file = home.folder().join("selftest.json");
        let stored = storage::read(&file, VERSION).inspect_err(|error| tracing::warn!("{error}"));
        Self { file, stored: Mutex::new(stored.ok().flatten()) }
    }

    /// `None` if no Studio has been tested.
    pub fn failures(&self) -> Option<usize> {
        lock(&self.stored).as_ref().map(|stored| stored.failed.len())
    }

    /// Takes the checks that ran, each with its claim if it failed. The others stay as they were.
    pub fn update<'a>(&self, checks: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Result<()> {
        let mut stored = lock(&self.stored);
        let stored = stored.get_or_insert_with(|| Stored { version: VERSION, failed: BTreeMap::new() });
        for (name, failed_claim) in checks {
            match failed_claim {
                Some(claim) => stored.failed.insert(name.to_owned(), claim.to_owned()),
                None => stored.failed.remove(name),
            };
        }
        storage::write(&self.file, stored)
    }

    pub(super) fn warning_for(&self, tool: &str) -> Option<String> {
        let stored = lock(&self.stored);
        let failed = stored.iter().flat_map(|stored| &stored.failed);
        let claims: Vec<String> = failed
            .filter(|(name, _)| tools_resting_on(name).contains(&tool))
            .map(|(_, claim)| format!("{claim:?}"))
            .collect();
        (!claims.is_empty()).then(|| {
            format!(
                "This Studio failed the self-test of {}, which {tool} rests on. Check the result",
                claims.join(" and ")
            )
        })
    }
}
