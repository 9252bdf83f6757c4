//! An edit to a place: steps that the plugin applies all together or not at all.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json};

use super::bytes::Bytes;
use super::path::NEW;
use super::reflection::{Access, Catalog, Property};
use super::value::Shape;
use super::{Path, Value, excerpt};
use crate::place::value::ParseValue;
use crate::protocol::ops;
use crate::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Patch {
    /// Names the step in Studio's undo history.
    pub label: String,
    /// Every path in them means the place as it was before the first, plus what they create.
    pub steps: Vec<Step>,
    /// In place of steps: the id of an earlier patch to take back.
    pub revert: Option<String>,
    /// The revision, by handle, that a script must still have for its text to be replaced.
    pub revisions: BTreeMap<String, String>,
    /// The handles of the scripts of whose new text the caller gave only a part.
    pub spliced: BTreeSet<String>,
    /// What whoever allows it should know first.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Step {
    Create {
        parent: Path,
        node: Node,
    },
    /// Adds the contents of an .rbxm file, given in base64.
    Insert {
        parent: Path,
        model: String,
    },
    /// Makes the contents of an .rbxm file outside the place, for later steps to name and attach.
    Unpack {
        model: String,
        labels: Vec<ops::Label>,
    },
    /// Adds an instance that the plugin holds outside the place, such as one that the engine has made.
    Attach {
        parent: Path,
        held: Path,
        name: Option<String>,
    },
    Set {
        targets: Vec<Path>,
        edits: Edits,
    },
    Delete {
        target: Path,
    },
    Move {
        target: Path,
        to: Path,
        name: Option<String>,
        clone: bool,
    },
    /// Puts what the patch has brought into `parent` after the sibling `previous`, or first.
    Order {
        target: Path,
        parent: Path,
        /// From 1. It orders those that follow the same sibling.
        index: usize,
        previous: Option<Path>,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub class_name: String,
    pub name: Option<String>,
    /// Lets the rest of the patch name it as `@new:id`.
    pub id: Option<String>,
    pub edits: Edits,
    pub children: Vec<Node>,
}

/// Values as the client wrote them. What they mean depends on the class of each target.
#[derive(Debug, Clone, Default)]
pub struct Edits {
    /// Where in the arguments they came from, like `targets[2]`.
    pub origin: String,
    /// Set in this order.
    pub properties: Map<String, Json>,
    pub attributes: Map<String, Json>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
    /// A part that a joint has carried to within rounding of its CFrame is not written, which would drag the rest again.
    pub may_be_carried: bool,
}

impl Patch {
    pub fn new(label: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { label: label.into(), steps, ..Self::default() }
    }

    /// Takes back the patch whose outcome had this id, unless what it touched has changed since.
    pub fn reverting(id: &str) -> Self {
        Self { revert: Some(id.to_owned()), ..Self::new("Revert", Vec::new()) }
    }

    pub fn gives_whole_text(&self, handle: &str) -> bool {
        self.revert.is_none() && !self.spliced.contains(handle)
    }

    /// Whether it may replace the text of a script whose revision it does not name.
    pub fn replaces_unchecked_text(&self) -> bool {
        let sets_text =
            |step: &Step| matches!(step, Step::Set { edits, .. } if edits.properties.contains_key("Source"));
        self.revisions.is_empty() && self.steps.iter().any(sets_text)
    }

    /// Whether it can put script text in the place.
    pub fn may_write_scripts(&self) -> bool {
        let brings_instances =
            |step: &Step| matches!(step, Step::Insert { .. } | Step::Attach { .. } | Step::Move { clone: true, .. });
        self.revert.is_some()
            || self.steps.iter().any(brings_instances)
            || self.all_edits().iter().any(|edits| edits.properties.contains_key("Source"))
    }

    pub fn all_edits(&self) -> Vec<&Edits> {
        let mut edits = Vec::new();
        let mut nodes = Vec::new();
        for step in &self.steps {
            match step {
                Step::Create { node, .. } => nodes.push(node),
                Step::Set { edits: own, .. } => edits.push(own),
                _ => {}
            }
        }
        while let Some(node) = nodes.pop() {
            edits.push(&node.edits);
            nodes.extend(&node.children);
        }
        edits
    }

    /// The steps as the plugin takes them.
    pub fn wire_steps(&self, catalog: &Catalog) -> Result<Vec<ops::Step>> {
        self.steps.iter().map(|step| step.to_wire(catalog)).collect()
    }
}

impl Step {
    fn to_wire(&self, catalog: &Catalog) -> Result<ops::Step> {
        Ok(match self {
            Self::Create { parent, node } => ops::Step::Create { parent: parent.clone(), node: node.to_wire(catalog)? },
            Self::Insert { parent, model } => ops::Step::Insert { parent: parent.clone(), model: model.clone() },
            Self::Unpack { model, labels } => ops::Step::Unpack { model: model.clone(), labels: labels.clone() },
            Self::Attach { parent, held, name } => {
                ops::Step::Attach { parent: parent.clone(), held: held.clone(), name: name.clone() }
            }
            Self::Set { targets, edits } => {
                ops::Step::Set { targets: targets.clone(), edits: edits.to_wire(catalog, None)? }
            }
            Self::Order { target, parent, index, previous } => ops::Step::Order {
                target: target.clone(),
                parent: parent.clone(),
                index: *index,
                previous: previous.clone(),
            },
            Self::Delete { target } => ops::Step::Delete { target: target.clone() },
            Self::Move { target, to, name, clone } => {
                ops::Step::Move { target: target.clone(), to: to.clone(), name: name.clone(), clone: *clone }
            }
        })
    }
}

impl Node {
    fn to_wire(&self, catalog: &Catalog) -> Result<ops::Node> {
        // Named before any value is set, so that paths in those values can find it.
        let name = self.edits.properties.get("Name").and_then(Json::as_str).or(self.name.as_deref());
        Ok(ops::Node {
            class_name: self.class_name.clone(),
            // The engine's own default is not always the class name: a StringValue's is "Value".
            name: Some(name.unwrap_or(&self.class_name).to_owned()),
            id: self.id.as_ref().map(|id| format!("{NEW}{id}")),
            edits: self.edits.to_wire(catalog, Some(&self.class_name))?,
            children: self.children.iter().map(|child| child.to_wire(catalog)).collect::<Result<_>>()?,
        })
    }
}

impl Edits {
    pub fn of_source(origin: String, text: &Bytes) -> Self {
        Self { origin, properties: Map::from_iter([("Source".to_owned(), text.to_output())]), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.properties.is_empty()
            && self.attributes.is_empty()
            && self.add_tags.is_empty()
            && self.remove_tags.is_empty()
    }

    /// Only the plugin knows the class of an existing target. So each value is read for every class
    /// that has a property of its name, and the plugin picks: one round trip, not two.
    fn to_wire(&self, catalog: &Catalog, class: Option<&str>) -> Result<ops::Edits> {
        let (mut properties, mut clamped) = (Vec::new(), Vec::new());
        for (name, input) in &self.properties {
            if name == "Parent" {
                return Err(Error::client("BAD_PROPERTY", "Parent cannot be set as a property.")
                    .at(&format!("{}.properties.Parent", self.origin), "propertyNames")
                    .hint("Use `parent` in create, or the move tool."));
            }
            let declarations = match class {
                Some(class) => Vec::from_iter(catalog.property(class, name)),
                None => catalog.declarations(name),
            };
            let options = declarations.iter().map(|property| reading(property, input)).collect();
            let list = if declarations.iter().any(Property::is_clamped) { &mut clamped } else { &mut properties };
            list.push(ops::PropertyEdit { name: name.clone(), options });
        }
        properties.append(&mut clamped);

        let mut attributes = Vec::new();
        for (name, input) in &self.attributes {
            let value = Value::parse_attribute(input).map_err(|cause| {
                let (given, stop) = (excerpt(&input.to_string()), if cause.ends_with('?') { "" } else { "." });
                Error::client(
                    "BAD_ATTRIBUTE",
                    format!("The attribute {} cannot be {given}: {cause}{stop}", excerpt(name)),
                )
                .at(&format!("{}.attributes.{name}", self.origin), "type")
                .hint(
                    r#"Give text, a number, a boolean, or a typed value like {"type": "Vector3", "value": "1, 2, 3"}."#,
                )
            })?;
            attributes.push(ops::AttributeEdit { name: name.clone(), value });
        }

        if self.add_tags.iter().any(|tag| tag.is_empty() || tag.contains('\0')) {
            let message = "A tag cannot be empty or contain a null character.";
            return Err(Error::bad_params(&format!("{}.tags", self.origin), "pattern", message).hint("Leave it out."));
        }
        // Adding comes first, so a tag in both lists ends up removed.
        let mut tags = BTreeMap::new();
        tags.extend(self.add_tags.iter().map(|tag| (tag, true)));
        tags.extend(self.remove_tags.iter().map(|tag| (tag, false)));
        let tags =
            tags.into_iter().map(|(name, present)| ops::TagEdit { name: name.as_str().into(), present }).collect();
        Ok(ops::Edits {
            origin: self.origin.clone(),
            properties,
            attributes,
            tags,
            may_be_carried: self.may_be_carried,
        })
    }
}

/// With no `value` if the property cannot take the input; the plugin then says which class it met.
fn reading(property: &Property, input: &Json) -> ops::Reading {
    let owner = property.owner.clone();
    let value = Value::parse(&property.declared, input).ok().filter(|_| property.access == Access::ReadWrite);
    let Some(mut value) = value else {
        return ops::Reading { owner, ..Default::default() };
    };
    if let ("BasePart", Value::Numbers(Shape::Color3, channels)) = (property.owner.as_str(), &mut value) {
        channels.iter_mut().for_each(snap_to_byte);
    }
    ops::Reading {
        owner,
        value: Some(value),
        backing: property.backing(),
        late: property.is_set_late(),
        probed: property.is_probed(),
    }
}

/// A part truncates its colour to bytes, so 0.7686, which is 196/255 to four places, would give 195.
fn snap_to_byte(channel: &mut f64) {
    const FOUR_PLACES_IN_BYTES: f64 = 0.02;
    let byte = (*channel * 255.0).round();
    if (*channel * 255.0 - byte).abs() < FOUR_PLACES_IN_BYTES {
        *channel = f64::from(byte as f32 / 255.0);
    }
}
