//! Turns a plan into steps, in an order in which no joint drags a part astray and no parent is missing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter::successors;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rbx_types::Ref;
use serde_json::json;
use studlink_dom::differences::Field;
use studlink_dom::{Id, Tree};
use studlink_formats::{Contents, Encoding, Item, Metadata, values};

use super::{Plan, Spot, edits};
use crate::place::patch::{Edits, Step};
use crate::place::path::NEW;
use crate::place::{Patch, Path, grouped, script};
use crate::protocol::ops::Label;
use crate::{Error, Result};

fn label(made: Id) -> String {
    format!("{NEW}{}", made.0)
}

/// The instances that it makes and that its steps name.
type Named = BTreeSet<Id>;

/// For each instance of the snapshot that ends in its old parent: its index there, and what comes before it.
type Siblings = HashMap<Id, Option<(usize, Option<Spot>)>>;

impl Plan<'_> {
    pub(super) fn make_patch(&mut self, title: &str) -> Result<Patch> {
        let mut named = Named::new();
        let mut writes = self.writes(&mut named);
        self.relink(&mut writes, &mut named);
        let released = self.release_joints(&mut writes);
        // References and joints come last, since a weld takes its offset from where its parts are by then.
        let (late, early) = writes.into_iter().partition(|(spot, _)| match *spot {
            Spot::Made(_) => true,
            Spot::Present(id) => self.present().is_rigid(id),
        });
        let placing = self.placing(&mut named)?;
        let unsaved = self.unsaved(&mut named)?;
        let [released, early, late] = [released, early, late].map(|writes| self.sets(writes, &mut named));
        let gone = self.doomed.iter().chain(self.remade.keys());
        let is_top = |id: &&Id| self.present()[**id].parent.is_none_or(|parent| !self.doomed.contains(&parent));
        let delete = |id: &Id| Ok(Step::Delete { target: Path::parse(&self.comparison.new.handle(*id))? });
        let deletions = gone.filter(is_top).map(delete).collect::<Result<_>>()?;

        let steps = [self.unpacking(&named)?, released?, placing, unsaved, early?, late?, deletions];
        let mut patch = Patch::new(title, steps.concat());
        for (id, changes) in &self.changed {
            for change in changes.iter().filter(|change| change.field == Field::Property("Source")) {
                let (handle, text) = (self.comparison.new.handle(*id), change.after.as_ref().and_then(values::bytes));
                patch.revisions.insert(handle.clone(), script::revision(&text.unwrap_or_default()));
                patch.spliced.insert(handle);
            }
        }
        Ok(patch)
    }

    fn spell(&self, spot: Spot, named: &mut Named) -> String {
        match spot {
            Spot::Present(id) => self.comparison.new.handle(id),
            Spot::Made(id) => {
                named.insert(id);
                label(id)
            }
        }
    }

    /// The old values and names of the instances that stay.
    fn writes(&self, named: &mut Named) -> BTreeMap<Spot, Edits> {
        let mut writes = BTreeMap::<Spot, Edits>::new();
        for (present, old, changes) in self.changed.iter().filter_map(|(id, it)| Some((*id, self.old_of(*id)?, it))) {
            let edits = writes.entry(Spot::Present(present)).or_default();
            for change in changes {
                edits.put_back(self.old(), old, change, &mut |id| Some(self.spell(self.spot_of_old(id)?, named)));
            }
            edits.restore_backing(self.old(), old);
            edits.may_be_carried = true;
        }
        let renamed = self.renamed.iter().filter(|id| !self.remade.contains_key(id));
        for (present, old) in renamed.filter_map(|id| Some((*id, self.old_of(*id)?))) {
            writes.entry(Spot::Present(present)).or_default().rename(&self.old()[old].name);
        }
        writes
    }

    /// Adds the references that lead out of what is made, and those that led to what is made anew.
    fn relink(&mut self, writes: &mut BTreeMap<Spot, Edits>, named: &mut Named) {
        let (old, present) = (self.old(), self.present());
        let references = |tree: &Tree, id: Id| {
            Vec::from_iter(tree[id].values.references().filter_map(|(name, it)| Some((name.as_str(), tree.find(it)?))))
        };
        let mut lost = Vec::new();
        for &id in &self.made {
            for (stored, target) in references(old, id).into_iter().filter(|(_, it)| !self.made.contains(it)) {
                match edits::reference_field(old, id, stored).zip(self.spot_of_old(target)) {
                    Some((field, spot)) => {
                        writes.entry(Spot::Made(id)).or_default().refer(&field, Some(self.spell(spot, named)));
                    }
                    None => lost.push(format!("the reference from {} to {}", old.path(id), old.path(target))),
                }
            }
        }
        for id in present.instances().filter(|id| !self.remade.is_empty() && self.stays(*id)) {
            for (stored, target) in references(present, id).into_iter().filter(|(_, it)| self.remade.contains_key(it)) {
                let is_put_back =
                    |field: &Field| self.changed.get(&id).into_iter().flatten().any(|it| it.field == *field);
                if let Some(field) = edits::reference_field(present, id, stored).filter(|field| !is_put_back(field)) {
                    let path = self.spell(self.spot_of_present(target), named);
                    writes.entry(Spot::Present(id)).or_default().refer(&field, Some(path));
                }
            }
        }
        self.unrestorable.extend(lost);
    }

    fn sets(&self, writes: BTreeMap<Spot, Edits>, named: &mut Named) -> Result<Vec<Step>> {
        let writes = writes.into_iter().filter(|(_, edits)| !edits.is_empty());
        let alike =
            grouped(writes, |(_, it)| json!([it.properties, it.attributes, it.add_tags, it.remove_tags]).to_string());
        let set = |group: Vec<(Spot, Edits)>| {
            let targets: Vec<String> = group.iter().map(|(spot, _)| self.spell(*spot, named)).collect();
            Ok(Step::Set { targets: Path::parse_all(&targets)?, edits: group[0].1.clone() })
        };
        alike.into_iter().map(set).collect()
    }

    /// What is not Archivable is in no snapshot, so it must not go down with a parent that is made anew.
    fn unsaved(&self, named: &mut Named) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for (handle, parent) in self.comparison.new.unsaved.iter().filter(|(_, it)| self.remade.contains_key(it)) {
            let to = Path::parse(&self.spell(self.spot_of_present(*parent), named))?;
            steps.push(Step::Move { target: Path::parse(handle)?, to, name: None, clone: false });
        }
        for (handle, value) in &self.archivable {
            let mut edits = Edits::default();
            edits.properties.insert("Archivable".to_owned(), json!(value));
            steps.push(Step::Set { targets: vec![Path::parse(handle)?], edits });
        }
        Ok(steps)
    }

    fn is_nested(&self, made: Id) -> bool {
        self.old()[made].parent.is_some_and(|parent| self.parent_of(Spot::Made(made)) == Some(Spot::Made(parent)))
    }

    /// From the top down, so that nothing is put inside itself on the way.
    fn placing(&self, named: &mut Named) -> Result<Vec<Step>> {
        let orphans = self.remade.keys().flat_map(|id| self.present().children(*id));
        let moving = self.moved.iter().copied().chain(orphans);
        let moving = moving.filter(|id| self.stays(*id)).map(Spot::Present);
        let tops = self.made.iter().filter(|id| !self.is_nested(**id)).map(|id| Spot::Made(*id));
        let mut spots = Vec::from_iter(BTreeSet::from_iter(moving.chain(tops)));
        let endless = self.old().instances().len() + self.present().instances().len();
        let depth = |spot: &Spot| successors(Some(*spot), |it| self.parent_of(*it)).take(endless).count();
        if spots.iter().any(|spot| depth(spot) == endless) {
            return Err(Error::client("NOT_RESTORABLE", "A later move has put an instance's old parent inside it.")
                .hint("Take that move back first."));
        }
        spots.sort_by_cached_key(depth);

        let (mut steps, mut orders, mut siblings) = (Vec::new(), Vec::new(), Siblings::new());
        for spot in spots {
            let Some(parent) = self.parent_of(spot) else {
                let message = "Something cannot be put back, since only Studio can make what held it.";
                return Err(Error::client("NOT_RESTORABLE", message).hint("Restore other paths."));
            };
            let (own, parent) = (Path::parse(&self.spell(spot, named))?, Path::parse(&self.spell(parent, named))?);
            orders.extend(self.order(spot, own.clone(), parent.clone(), &mut siblings, named)?);
            steps.push(match spot {
                Spot::Made(_) => Step::Attach { parent, held: own, name: None },
                Spot::Present(_) => Step::Move { target: own, to: parent, name: None, clone: false },
            });
        }
        Ok([steps, orders].concat())
    }

    /// Siblings that tie in a layout or in ZIndex go by their order, so what comes home takes its old position.
    fn order(
        &self,
        spot: Spot,
        target: Path,
        parent: Path,
        siblings: &mut Siblings,
        named: &mut Named,
    ) -> Result<Option<Step>> {
        let old = match spot {
            Spot::Made(id) => Some(id),
            Spot::Present(id) => self.old_of(id),
        };
        let Some((old, home)) = old.and_then(|id| Some((id, self.old()[id].parent?))) else { return Ok(None) };
        if !siblings.contains_key(&old) {
            let is_home = |(_, it): &(Id, Spot)| self.parent_of(*it) == self.spot_of_old(home);
            let staying = self.old().children(home).filter_map(|id| Some((id, self.spot_of_old(id)?))).filter(is_home);
            let mut previous = None;
            siblings.extend(self.old().children(home).map(|id| (id, None)));
            siblings.extend(staying.zip(1..).map(|((id, spot), index)| (id, Some((index, previous.replace(spot))))));
        }
        let Some((index, previous)) = siblings[&old] else { return Ok(None) };
        let previous = previous.map(|previous| Path::parse(&self.spell(previous, named))).transpose()?;
        Ok(Some(Step::Order { target, parent, index, previous }))
    }

    /// One model with all that is made, so that the references within it hold.
    fn unpacking(&self, named: &Named) -> Result<Vec<Step>> {
        if self.made.is_empty() {
            return Ok(Vec::new());
        }
        let (old, mut items, mut positions) = (self.old(), Vec::new(), HashMap::new());
        let mut pending: Vec<Id> = self.made.iter().rev().copied().filter(|id| !self.is_nested(*id)).collect();
        while let Some(id) = pending.pop() {
            let node = &old[id];
            let name = match self.present_of(id).filter(|present| !self.renamed.contains(present)) {
                Some(present) => &self.present()[present].name,
                None => &node.name,
            };
            let mut properties = node.values.clone();
            properties
                .retarget(|it| if old.find(it).is_some_and(|id| self.made.contains(&id)) { it } else { Ref::none() });
            let parent = node.parent.filter(|_| self.is_nested(id)).map(|parent| positions[&parent]);
            positions.insert(id, items.len());
            items.push(Item {
                class: node.class.name,
                referent: node.referent,
                name: name.clone(),
                parent,
                properties,
            });
            let children = old.children(id).filter(|child| self.made.contains(child) && self.is_nested(*child));
            pending.extend(Vec::from_iter(children).into_iter().rev());
        }
        let labelled = |id: &Id| Label {
            position: positions[id] + 1,
            class_name: old[*id].class.name.to_string(),
            id: label(*id),
        };
        let contents = Contents { metadata: Metadata::of_new_model(), ..Contents::new(items) };
        let model = BASE64_STANDARD.encode(contents.write(Encoding::Binary).map_err(Error::internal)?.bytes);
        Ok(vec![Step::Unpack { model, labels: named.iter().map(labelled).collect() }])
    }
}
