//! Applies a patch to a survey of the place, so that its effect on scripts is known before it is sent.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;
use studlink_analysis::{Code, Game, Id, RunContext, Script};
use studlink_dom::Tree;
use studlink_formats::Contents;

use super::Call;
use super::survey::{Survey, analyse, read_code};
use crate::Result;
use crate::place::patch::{Edits, Node, Step};
use crate::place::path::NEW;
use crate::place::value::{ParseValue, Type};
use crate::place::{Path, Value, reflection};
use crate::protocol::ops::Label;

/// The properties that bear on what scripts find, or on where they run.
const TELLING: [&str; 5] = ["Name", "Source", "RunContext", "Enabled", "Disabled"];

/// A place before a patch, and as it would be after.
pub struct Rehearsal {
    pub survey: Survey,
    pub after: Game,
    /// What it moves, renames or deletes.
    pub(super) displaced: Vec<Id>,
}

/// One thing that a patch does, with its instances as positions among the marks or among what it adds.
enum Deed {
    Add { parent: Option<Spot>, name: String, class: String },
    Move(Spot, Option<Spot>),
    Rename(Spot, String),
    Write(Spot, Arc<Code>),
    RunIn(Spot, RunContext),
    Enable(Spot, bool),
}

#[derive(Clone, Copy)]
enum Spot {
    Mark(usize),
    Added(usize),
}

#[derive(Default)]
struct Deeds {
    list: Vec<Deed>,
    marks: Vec<Path>,
    added: usize,
    /// What it adds, by the paths that later steps may give.
    labels: HashMap<String, Spot>,
    /// Without this, the patch only adds instances that no script is in.
    touches_scripts: bool,
}

fn text_of(input: &Json) -> Option<Vec<u8>> {
    match Value::parse(&Type::String, input) {
        Ok(Value::Text(text)) => Some(text.0),
        _ => None,
    }
}

impl Deeds {
    fn of(steps: &[Step]) -> Self {
        let mut deeds = Self::default();
        for step in steps {
            match step {
                Step::Create { parent, node } => {
                    let spot = deeds.spot(parent);
                    deeds.create(spot, parent.text(), node);
                }
                Step::Set { targets, edits } if TELLING.iter().any(|name| edits.properties.contains_key(*name)) => {
                    let spots: Vec<Spot> = targets.iter().map(|target| deeds.spot(target)).collect();
                    deeds.set(&spots, edits);
                    deeds.touches_scripts |=
                        ["Name", "Source", "RunContext"].iter().any(|it| edits.properties.contains_key(*it));
                }
                Step::Unpack { model, labels } => deeds.unpack(model, labels),
                Step::Attach { parent, held, .. } if deeds.labels.contains_key(held.text()) => {
                    deeds.displace(held, Some(parent), None);
                }
                Step::Delete { target } => deeds.displace(target, None, None),
                Step::Move { target, to, name, clone: false } => deeds.displace(target, Some(to), name.as_ref()),
                _ => {}
            }
        }
        deeds
    }

    fn spot(&mut self, path: &Path) -> Spot {
        self.labels.get(path.text()).copied().unwrap_or_else(|| {
            self.marks.push(path.clone());
            Spot::Mark(self.marks.len() - 1)
        })
    }

    fn displace(&mut self, target: &Path, to: Option<&Path>, name: Option<&String>) {
        let (target, to) = (self.spot(target), to.map(|to| self.spot(to)));
        self.list.push(Deed::Move(target, to));
        self.list.extend(name.map(|name| Deed::Rename(target, name.clone())));
        self.touches_scripts = true;
    }

    fn create(&mut self, parent: Spot, parent_path: &str, node: &Node) {
        let (spot, class) = (Spot::Added(self.added), node.class_name.clone());
        self.added += 1;
        self.touches_scripts |= node.edits.properties.contains_key("Source");
        let name = node.name.clone().unwrap_or_else(|| class.clone());
        let path = format!("{parent_path}.{name}");
        self.list.push(Deed::Add { parent: Some(parent), name, class });
        self.labels.insert(path.clone(), spot);
        self.labels.extend(node.id.as_ref().map(|id| (format!("{NEW}{id}"), spot)));
        self.set(&[spot], &node.edits);
        node.children.iter().for_each(|child| self.create(spot, &path, child));
    }

    /// Its instances stay outside the place until they are attached.
    fn unpack(&mut self, model: &str, labels: &[Label]) {
        let Some(contents) = BASE64_STANDARD.decode(model).ok().and_then(|bytes| Contents::read(&bytes).ok()) else {
            return;
        };
        let (tree, first) = (Tree::of_place(contents.items, ""), self.added);
        let spot = |id: studlink_dom::Id| Spot::Added(first + id.0 as usize - 1);
        for id in tree.subtree(Tree::ROOT).skip(1) {
            let (node, own) = (&tree[id], spot(id));
            let parent = node.parent.filter(|parent| *parent != Tree::ROOT).map(spot);
            let (name, class) = (String::from_utf8_lossy(&node.name).into_owned(), node.class.name.to_string());
            self.list.push(Deed::Add { parent, name, class });
            self.added += 1;
            if tree.is_a(id, "LuaSourceContainer") {
                let mut edits = Edits::default();
                ["Source", "RunContext", "Disabled"].iter().for_each(|name| _ = edits.copy_property(&tree, id, name));
                self.set(&[own], &edits);
            }
        }
        self.labels.extend(labels.iter().map(|it| (it.id.clone(), Spot::Added(first + it.position - 1))));
    }

    fn set(&mut self, spots: &[Spot], edits: &Edits) {
        for (name, input) in edits.properties.iter().filter(|(name, _)| TELLING.contains(&name.as_str())) {
            let Some(text) = text_of(input) else { continue };
            let (code, word) = ((name == "Source").then(|| read_code(&text)), String::from_utf8_lossy(&text));
            self.list.extend(spots.iter().map(|&spot| match (name.as_str(), &code) {
                (_, Some(code)) => Deed::Write(spot, code.clone()),
                ("Name", _) => Deed::Rename(spot, word.to_string()),
                ("RunContext", _) => Deed::RunIn(spot, RunContext::named(&word)),
                _ => Deed::Enable(spot, (word == "true") == (name == "Enabled")),
            }));
        }
    }

    /// The names that the place must be searched for, beyond those that its scripts have now.
    fn names(&self) -> Vec<String> {
        let names = self.list.iter().flat_map(|deed| match deed {
            Deed::Write(_, code) => code.names().collect(),
            Deed::Rename(_, name) => vec![name.as_str()],
            _ => Vec::new(),
        });
        names.map(str::to_owned).collect()
    }

    fn rehearse(self, survey: Survey) -> Rehearsal {
        let (mut after, mut displaced) = (survey.game.clone(), Vec::new());
        let first_added = after.tree.ids().end;
        let id = |spot| match spot {
            Spot::Mark(position) => survey.marks[position],
            Spot::Added(position) => first_added + position,
        };
        for deed in self.list {
            if let Deed::Move(spot @ Spot::Mark(_), _) | Deed::Rename(spot @ Spot::Mark(_), _) = deed {
                displaced.push(id(spot));
            }
            match deed {
                Deed::Add { parent, name, class } => {
                    let is_script = reflection::is_a(&class, "Script") || class == "ModuleScript";
                    let added = after.tree.add(parent.map_or(studlink_analysis::Tree::ROOT, id), name, class, None);
                    if parent.is_none() {
                        after.tree.set_parent(added, None);
                    }
                    let script = Script { code: Arc::default(), context: RunContext::Legacy, is_enabled: true };
                    after.scripts.extend(is_script.then_some((added, script)));
                }
                Deed::Move(spot, to) => after.tree.set_parent(id(spot), to.map(id)),
                Deed::Rename(spot, name) => after.tree.rename(id(spot), name),
                Deed::Write(spot, code) => {
                    after.scripts.get_mut(&id(spot)).into_iter().for_each(|it| it.code = code.clone())
                }
                Deed::RunIn(spot, context) => {
                    after.scripts.get_mut(&id(spot)).into_iter().for_each(|it| it.context = context)
                }
                Deed::Enable(spot, is_on) => {
                    after.scripts.get_mut(&id(spot)).into_iter().for_each(|it| it.is_enabled = is_on)
                }
            }
        }
        displaced.dedup();
        Rehearsal { survey, after, displaced }
    }
}

impl Call {
    /// `None` if the steps cannot bear on any script.
    pub async fn rehearse(&self, steps: &[Step]) -> Result<Option<Rehearsal>> {
        let steps = steps.to_vec();
        let deeds = analyse(move || Deeds::of(&steps)).await?;
        if !deeds.touches_scripts {
            return Ok(None);
        }
        let survey = self.survey(deeds.marks.clone(), true, deeds.names()).await?;
        analyse(move || Some(deeds.rehearse(survey))).await
    }
}
