//! A patch as the plugin takes it, and what came of it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PropertyLists;
use crate::op::ops;
use crate::{Bytes, Path, Value};

const SECONDS_PER_WRITE: f64 = 0.002;
const MAX_EXTRA_SECONDS: f64 = 540.0;
const MODEL_BYTES_PER_INSTANCE: usize = 20;

ops! {
    /// Applies every step or none, as one undo step.
    ApplyPatch {
        /// Names the step in Studio's undo history.
        label: String,
        caller: String,
        steps: Vec<Step>,
        /// In place of steps: the id of an earlier patch to take back.
        revert: Option<String>,
        dry_run: bool,
        /// The fingerprint of a dry run, which the plan must still have.
        expect: Option<String>,
        /// The revision, by handle, that a script must have for its text to be replaced.
        revisions: BTreeMap<String, String>,
        /// Write even to what Script Sync makes from files.
        force: bool,
        /// No person can edit the place meanwhile.
        alone: bool,
        /// How long the engine's thread may be held between pauses.
        hold_seconds: f64,
        lists: PropertyLists,
    } -> Outcome {
        name: "patch",
        seconds: 60,
        extra_seconds: ApplyPatch::extra_seconds,
        gate: Write,
        writes: |patch| !patch.dry_run,
        fails: [
            BadClass, BadMove, EditFailed, ImportFailed, NotCopyable, Protected, RefusedValue, ReportTooLarge,
            RevertConflict, RevertExpired, RollbackFailed, StalePlan, StaleScript, SyncedFromFile, UnfitProperty,
            UnlistedClasses,
        ],
    }
}

impl ApplyPatch {
    fn extra_seconds(&self) -> f64 {
        let writes: usize = self.steps.iter().map(Step::writes).sum();
        // The size of a revert is not known.
        if self.revert.is_some() { MAX_EXTRA_SECONDS } else { MAX_EXTRA_SECONDS.min(writes as f64 * SECONDS_PER_WRITE) }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Step {
    Create { parent: Path, node: Node },
    Insert { parent: Path, model: String },
    Unpack { model: String, labels: Vec<Label> },
    Attach { parent: Path, held: Path, name: Option<String> },
    Set { targets: Vec<Path>, edits: Edits },
    Delete { target: Path },
    Move { target: Path, to: Path, name: Option<String>, clone: bool },
    Order { target: Path, parent: Path, index: usize, previous: Option<Path> },
}

impl Step {
    /// Roughly how many values and instances it writes.
    fn writes(&self) -> usize {
        match self {
            Self::Create { node, .. } => node.writes(),
            Self::Insert { model, .. } | Self::Unpack { model, .. } => model.len() / MODEL_BYTES_PER_INSTANCE,
            Self::Set { targets, edits } => targets.len() * edits.writes(),
            Self::Attach { .. } | Self::Delete { .. } | Self::Move { .. } | Self::Order { .. } => 1,
        }
    }
}

/// The `@new:` handle of one instance in a model.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    /// Depth first, from 1.
    pub position: usize,
    /// Shows that the engine has read the model in that order.
    pub class_name: String,
    pub id: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub class_name: String,
    pub name: Option<String>,
    /// The `@new:` handle by which the rest of the patch names it.
    pub id: Option<String>,
    pub edits: Edits,
    pub children: Vec<Node>,
}

impl Node {
    fn writes(&self) -> usize {
        self.edits.writes() + self.children.iter().map(Self::writes).sum::<usize>()
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edits {
    /// Where in the call's arguments they came from, like `targets[2]`.
    pub origin: String,
    pub properties: Vec<PropertyEdit>,
    pub attributes: Vec<AttributeEdit>,
    pub tags: Vec<TagEdit>,
    /// A part that is within rounding of its CFrame counts as there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_carried: bool,
}

impl Edits {
    fn writes(&self) -> usize {
        1 + self.properties.len() + self.attributes.len() + self.tags.len()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PropertyEdit {
    pub name: String,
    /// The plugin picks the one for the instance's class.
    pub options: Vec<Reading>,
}

/// What a value means to one class that has a property of its name.
#[derive(Default, Serialize, JsonSchema)]
pub struct Reading {
    pub owner: String,
    /// Absent if the property cannot take what was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// The properties that a write to this one also changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backing: Vec<String>,
    /// The value depends on the parent, so it is set once the instance is in place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// The engine rounds the value, or shares it with another property.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub probed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct AttributeEdit {
    pub name: String,
    pub value: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct TagEdit {
    pub name: Bytes,
    pub present: bool,
}

/// What a patch did, or in a dry run would do.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Outcome {
    /// In the order of the steps, parents before children, deletions last.
    pub touched: Vec<Touched>,
    /// The parts that joints moved along. In a dry run, those that they may move, with no changes listed.
    pub joined: Vec<Touched>,
    /// One undo takes it back.
    #[serde(default)]
    pub recorded: bool,
    /// What a later patch can `revert`. Absent if nothing was changed.
    pub id: Option<String>,
    /// A dry run's summary of the instances and values that it saw.
    pub fingerprint: Option<String>,
}

impl Outcome {
    pub fn changed(&self) -> impl Iterator<Item = &Touched> {
        self.touched.iter().filter(|touched| touched.changes_anything()).chain(&self.joined)
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Touched {
    pub action: Action,
    /// Which step of the patch, from 1. It is 0 for a part that a joint moves.
    pub step: usize,
    /// After the patch; for a deletion, before it.
    pub path: String,
    /// For a clone, the original's.
    pub path_before: Option<String>,
    pub class_name: String,
    /// Absent for what a dry run would create.
    pub handle: Option<String>,
    pub descendants: Option<usize>,
    /// For a clone, how many of the original's descendants it lacks.
    pub uncopied: Option<isize>,
    /// For a tree that enters the place whole, the revisions of its scripts that have text.
    #[serde(default)]
    pub scripts: Vec<String>,
    /// Only those that made a difference. Of a new instance, only its script text.
    pub changes: Vec<Change>,
}

impl Touched {
    pub fn changes_anything(&self) -> bool {
        self.action != Action::Modified || !self.changes.is_empty()
    }

    /// The script's text before and after, if that changed.
    pub fn texts(&self) -> Option<(&[u8], &[u8])> {
        let mut edits = self.changes.iter().filter(|change| change.kind == Kind::Source);
        let first = edits.next()?;
        match (&first.before, &edits.next_back().unwrap_or(first).after) {
            (Value::Text(before), Value::Text(after)) => Some((&before.0, &after.0)),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Created,
    Cloned,
    Modified,
    Moved,
    Deleted,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub key: String,
    pub before: Value,
    pub after: Value,
    /// What was asked for, if the engine stored something else.
    pub asked: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Property,
    Attribute,
    /// Before and after are whether the instance has the tag.
    Tag,
    Source,
}
