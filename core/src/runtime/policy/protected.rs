//! The folders and scripts that the user has protected, as a pack.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Facts, Pack};
use crate::{Error, Result};

/// These change no instance that can be protected.
const HARMLESS: [&str; 2] = ["terrain", "playtest"];

/// An edit that touches one of `paths` is refused. What a call that is no patch touches is not known, so a person
/// decides.
pub(super) fn pack(paths: &BTreeSet<String>, facts: &Facts) -> Result<Option<Pack>> {
    let is_harmless = facts.names.tools.iter().any(|tool| HARMLESS.contains(&tool.as_str()));
    let is_in_playtest = facts.place.as_ref().is_some_and(|place| place.context.is_playtest());
    if paths.is_empty() || is_harmless || is_in_playtest || !facts.plan.touches_instances() {
        return Ok(None);
    }
    let is_edit = facts.plan.patches && !facts.plan.runs_code;
    let rule = |path: &String| match is_edit {
        true => json!({
            "match": { "pathPrefix": path },
            "effect": "deny",
            "reason": format!("The user has protected {path}."),
        }),
        false => json!({
            "match": { "pathPrefix": path, "dryRun": false },
            "effect": "allow",
            "requiresApproval": true,
            "approver": "human",
            "reason": format!("This could change {path}, which you have protected."),
        }),
    };
    let pack = json!({ "version": "v1", "mode": "allow-all", "rules": Vec::from_iter(paths.iter().map(rule)) });
    Pack::parse(&pack.to_string()).map(Some).map_err(|cause| Error::client("BAD_PATH", cause))
}
