//! The outcome of a self-test. It holds no secret, and nothing of the place: no name, path or text.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bridge::Context;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub studlink_version: String,
    pub plugin_version: String,
    pub system: String,
    pub context: Context,
    pub studio_version: String,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// What Studlink relies on.
    pub claim: String,
    pub verdict: Verdict,
    /// What was measured, what went wrong, or why it was skipped. May be empty.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.checks.iter().filter(|check| check.verdict == verdict).count()
    }

    pub fn failed(&self) -> usize {
        self.count(Verdict::Failed)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Studlink {} self-test on {}", self.studlink_version, self.system)?;
        match self.context {
            Context::File => write!(out, "A place file, with no Studio")?,
            _ => write!(out, "Roblox Studio {}", self.studio_version)?,
        }
        writeln!(out, "; plugin {}\n", self.plugin_version)?;
        for Check { name, claim, verdict, detail } in &self.checks {
            let mark = match verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAIL",
                Verdict::Skipped => "skip",
            };
            write!(out, "{mark:<5}{name:<17}{claim}")?;
            if !detail.is_empty() {
                write!(out, " ({detail})")?;
            }
            writeln!(out)?;
        }
        let (passed, skipped) = (self.count(Verdict::Passed), self.count(Verdict::Skipped));
        write!(out, "\n{passed} passed, {} failed, {skipped} skipped", self.failed())
    }
}
