//! Works out the one patch that makes a scene match a definition.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::definition::{Node, ROOT};
use super::{ID_ATTRIBUTE, MANAGED_ATTRIBUTE, MANAGED_TAG, Scene, TRASH, scene_id};
use crate::Result;
use crate::place::bytes::visible;
use crate::place::item::Item;
use crate::place::patch::{self, Edits, Step};
use crate::place::path::NEW;
use crate::place::{Outcome, Patch, Path};

/// In a property's value, names another node.
const NODE_REFERENCE: &str = "@scene:";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Create,
    Update,
    Replace,
    Delete,
    Noop,
    Error,
}

impl Op {
    pub const ALL: [Self; 6] = [Self::Create, Self::Update, Self::Replace, Self::Delete, Self::Noop, Self::Error];

    pub fn risk(self) -> &'static str {
        match self {
            Self::Noop => "none",
            Self::Update => "low",
            Self::Create => "medium",
            Self::Replace | Self::Delete | Self::Error => "high",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Planned {
    pub op: Op,
    pub id: String,
    /// For an error: its reason and its message.
    pub problem: Option<(&'static str, String)>,
    /// The steps of the patch, from 1, that bring an existing instance into line.
    updates: std::ops::Range<usize>,
}

pub struct Reconciled {
    pub patch: Patch,
    /// By id, deletions last. Every existing node is an update until `settle`.
    pub planned: Vec<Planned>,
}

impl Reconciled {
    /// Marks the updates that a dry run of the patch shows to change nothing.
    pub fn settle(&mut self, outcome: &Outcome) {
        let effective: HashSet<usize> = outcome.changed().map(|touched| touched.step).collect();
        for planned in self.planned.iter_mut().filter(|planned| planned.op == Op::Update) {
            if !planned.updates.clone().any(|step| effective.contains(&step)) {
                planned.op = Op::Noop;
            }
        }
    }
}

struct Reconciler<'a> {
    scene: &'a Scene,
    nodes: &'a [Node],
    /// Positions in the scene, by scene id.
    marked: BTreeMap<String, Vec<usize>>,
    /// What each id means in the patch: a handle, or the name of what it creates.
    addresses: HashMap<String, String>,
    steps: Vec<Step>,
    planned: Vec<Planned>,
}

/// `nodes` are flat and sorted by id.
pub fn reconcile(scene: &Scene, nodes: &[Node], allow_delete: bool) -> Result<Reconciled> {
    let mut marked: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (position, item) in scene.items.iter().enumerate().skip(1) {
        if let Some(id) = scene_id(item) {
            marked.entry(id).or_default().push(position);
        }
    }
    let listed: HashSet<&str> = nodes.iter().map(|node| node.id.as_str()).collect();
    let unlisted = marked.iter().filter(|(id, _)| !listed.contains(id.as_str()));
    let (mut doomed, mut anchors) = (Vec::new(), vec![(ROOT.to_owned(), 0)]);
    for (id, positions) in unlisted {
        match allow_delete {
            true => doomed.push((id.clone(), positions.clone())),
            false => anchors.push((id.clone(), positions[0])),
        }
    }

    let addresses = anchors.iter().map(|(id, position)| (id.clone(), scene.items[*position].handle.clone())).collect();
    let mut work = Reconciler { scene, nodes, marked, addresses, steps: Vec::new(), planned: Vec::new() };
    let order = work.parents_first(anchors.into_iter().map(|(id, _)| id).collect());
    let mut replaced = Vec::new();
    for position in order {
        replaced.extend(work.bring_into_line(position)?);
    }
    work.planned.sort_by(|a, b| a.id.cmp(&b.id));
    work.clear_away(&doomed, &replaced, &listed)?;
    Ok(Reconciled { patch: Patch::new("Apply scene", work.steps), planned: work.planned })
}

impl Reconciler<'_> {
    fn existing(&self, node: &Node) -> &[usize] {
        self.marked.get(&node.id).map_or(&[], Vec::as_slice)
    }

    fn plan(&mut self, op: Op, id: &str, problem: Option<(&'static str, String)>, first_step: usize) {
        self.planned.push(Planned { op, id: id.to_owned(), problem, updates: first_step + 1..self.steps.len() + 1 });
    }

    /// Gives an address to each node that hangs from one of `reached`, and an error to each other.
    fn parents_first(&mut self, mut reached: Vec<String>) -> Vec<usize> {
        let (nodes, scene) = (self.nodes, self.scene);
        let mut by_parent: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, node) in nodes.iter().enumerate() {
            by_parent.entry(node.parent()).or_default().push(position);
        }
        let mut order = Vec::new();
        while let Some(parent) = reached.pop() {
            for position in by_parent.remove(parent.as_str()).unwrap_or_default() {
                let node = &nodes[position];
                let address = match *self.existing(node) {
                    [only] if scene.items[only].class_name == node.class_name => scene.items[only].handle.clone(),
                    [] | [_] => format!("{NEW}{position}"),
                    _ => continue,
                };
                self.addresses.insert(node.id.clone(), address);
                reached.push(node.id.clone());
                order.push(position);
            }
        }
        for node in nodes {
            let problem = match *self.existing(node) {
                _ if self.addresses.contains_key(&node.id) => continue,
                [first, second, ..] => {
                    let (first, second) = (&scene.items[first].path, &scene.items[second].path);
                    ("duplicate_id", format!("{first} and {second} both have the {ID_ATTRIBUTE} \"{}\"", node.id))
                }
                _ => (
                    "parent_missing",
                    format!("the parent \"{}\" of \"{}\" does not lead to the root", node.parent(), node.id),
                ),
            };
            self.plan(Op::Error, &node.id, Some(problem), 0);
        }
        order
    }

    fn edits(&self, node: &Node, current: Option<&Item>) -> Edits {
        let mut edits = Edits { origin: format!("definition.nodes[id={}]", node.id), ..Edits::default() };
        edits.properties.insert("Name".to_owned(), node.name.clone().into());
        for (name, value) in &node.properties {
            let named = value.as_str().and_then(|text| self.addresses.get(text.strip_prefix(NODE_REFERENCE)?));
            edits
                .properties
                .insert(name.clone(), named.map_or_else(|| value.clone(), |address| address.as_str().into()));
        }
        if let (Some(current), Some(_)) = (current, &node.attributes) {
            // Roblox's own attributes are closed to plugins.
            let removable = current.attributes.iter().filter(|(name, _)| !name.starts_with("RBX"));
            edits.attributes.extend(removable.map(|(name, _)| (name.clone(), Json::Null)));
        }
        edits.attributes.extend(node.attributes.clone().unwrap_or_default());
        edits.attributes.insert(ID_ATTRIBUTE.to_owned(), node.id.as_str().into());
        edits.attributes.insert(MANAGED_ATTRIBUTE.to_owned(), true.into());
        edits.add_tags = node.tags.iter().flatten().cloned().chain([MANAGED_TAG.to_owned()]).collect();
        if let (Some(current), Some(_)) = (current, &node.tags) {
            edits.remove_tags =
                current.tags.iter().map(|tag| visible(&tag.0)).filter(|tag| !edits.add_tags.contains(tag)).collect();
        }
        edits
    }

    fn move_to(&mut self, item: usize, parent: &str) -> Result<()> {
        let (target, to) = (Path::parse(&self.scene.items[item].handle)?, Path::parse(parent)?);
        self.steps.push(Step::Move { target, to, name: None, clone: false });
        Ok(())
    }

    /// Returns the instance that the node replaces and the address of its successor, if its class changed.
    fn bring_into_line(&mut self, position: usize) -> Result<Option<(usize, String)>> {
        let (node, scene, first_step) = (&self.nodes[position], self.scene, self.steps.len());
        let (address, parent) = (self.addresses[&node.id].clone(), self.addresses[node.parent()].clone());
        let current = self.existing(node).first().copied();
        if let Some(current) = current.filter(|current| scene.items[*current].handle == address) {
            if scene.parents[current].is_none_or(|own| scene.items[own].handle != parent) {
                self.move_to(current, &parent)?;
            }
            self.steps.push(Step::Set {
                targets: vec![Path::parse(&address)?],
                edits: self.edits(node, Some(&scene.items[current])),
            });
            self.plan(Op::Update, &node.id, None, first_step);
            return Ok(None);
        }
        let (class_name, edits) = (node.class_name.clone(), self.edits(node, None));
        let made = patch::Node { class_name, id: Some(position.to_string()), edits, ..patch::Node::default() };
        self.steps.push(Step::Create { parent: Path::parse(&parent)?, node: made });
        self.plan(if current.is_some() { Op::Replace } else { Op::Create }, &node.id, None, first_step);
        Ok(current.map(|current| (current, address)))
    }

    /// Moves what is replaced or no longer listed to the trash.
    fn clear_away(
        &mut self,
        doomed: &[(String, Vec<usize>)],
        replaced: &[(usize, String)],
        listed: &HashSet<&str>,
    ) -> Result<()> {
        let scene = self.scene;
        let mut leaving: Vec<usize> = doomed.iter().flat_map(|(_, positions)| positions).copied().collect();
        leaving.extend(replaced.iter().map(|(old, _)| old));
        let is_leaving: HashSet<usize> = leaving.iter().copied().collect();
        for (old, successor) in replaced {
            // What someone else put into a replaced instance passes to its successor.
            for child in scene.children[*old].iter().filter(|child| !is_leaving.contains(child)) {
                if scene_id(&scene.items[*child]).is_none_or(|id| !listed.contains(id.as_str())) {
                    self.move_to(*child, successor)?;
                }
            }
        }
        if scene.trash.is_none() && !leaving.is_empty() {
            let folder = patch::Node {
                class_name: "Folder".to_owned(),
                name: Some(TRASH.to_owned()),
                id: Some(TRASH.to_owned()),
                ..patch::Node::default()
            };
            self.steps.push(Step::Create { parent: Path::parse(&scene.root().handle)?, node: folder });
        }
        let trash = scene.trash.as_ref().map_or_else(|| format!("{NEW}{TRASH}"), |trash| trash.handle.clone());
        for item in leaving {
            if scene.parents[item].is_none_or(|parent| !is_leaving.contains(&parent)) {
                self.move_to(item, &trash)?;
            }
        }
        for (id, _) in doomed {
            self.plan(Op::Delete, id, None, 0);
        }
        Ok(())
    }
}
