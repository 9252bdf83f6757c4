//! What a save would drop of a patch, for those who must know before it is applied, and for Studio.
//! Of an edit that was made on a file the host says so itself, since it sees the whole place.

use std::collections::BTreeSet;

use super::Call;
use crate::Result;
use crate::place::outcome::{Action, DescribeOutcome, Diff, Kind};
use crate::place::patch::{Node, Step};
use crate::place::{Outcome, Patch, Value};

const ARCHIVABLE: &str = "Archivable";
/// They hold Studio's own interface.
const UNSAVED_SERVICES: [&str; 3] = ["CoreGui", "PluginGuiService", "PluginDebugService"];

impl Call {
    /// The outcome's diff with its omissions.
    pub(crate) async fn diff_of(&self, patch: &Patch, outcome: &Outcome) -> Result<Diff> {
        let (mut diff, host) = (Diff { warnings: patch.warnings.clone(), ..outcome.diff() }, self.host());
        let is_applied = outcome.id.is_some();
        if is_applied && host.is_some() || self.session()?.info().context.is_playtest() {
            return Ok(diff);
        }
        let mut properties = BTreeSet::new();
        for touched in outcome.changed().filter(|touched| touched.action != Action::Deleted) {
            if is_in_unsaved_service(&touched.path) {
                diff.omissions.push(format!("{}, which is in a service that is not saved", touched.path));
            }
            for change in touched.changes.iter().filter(|change| change.kind == Kind::Property) {
                properties.insert((touched.class_name.as_str(), change.key.as_str()));
                if change.key == ARCHIVABLE && matches!(change.after, Value::Bool(false)) {
                    diff.omissions.push(format!("{} and all inside it, which is not Archivable", touched.path));
                }
            }
        }
        // An outcome does not list the values of new instances.
        for node in new_nodes(patch) {
            properties.extend(node.edits.properties.keys().map(|name| (node.class_name.as_str(), name.as_str())));
            if node.edits.properties.get(ARCHIVABLE).is_some_and(|value| *value == false) {
                let name = node.name.as_ref().unwrap_or(&node.class_name);
                diff.omissions.push(format!("the new {name} and all inside it, which is not Archivable"));
            }
        }
        if let Some(host) = host.filter(|_| !properties.is_empty()) {
            for (class, name) in host.unstored(properties).await? {
                diff.omissions.push(format!("changes to {class}.{name}, which only Studio can keep"));
            }
        }
        Ok(diff)
    }
}

fn is_in_unsaved_service(path: &str) -> bool {
    let is_inside = |service: &&str| path.strip_prefix(service).is_some_and(|rest| rest.starts_with(['.', '[']));
    UNSAVED_SERVICES.iter().any(is_inside)
}

fn new_nodes(patch: &Patch) -> Vec<&Node> {
    let (mut pending, mut nodes) = (Vec::new(), Vec::new());
    for step in &patch.steps {
        if let Step::Create { node, .. } = step {
            pending.push(node);
        }
    }
    while let Some(node) = pending.pop() {
        pending.extend(&node.children);
        nodes.push(node);
    }
    nodes
}
