//! Plans the patch that takes back some of the differences between a snapshot and the present.
//!
//! What is gone is made again from the snapshot. So is an instance with a changed value that no plugin can write,
//! such as a mesh: its children then move over, and whatever referred to it is mended.

mod edits;
mod joints;
mod revert;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

pub use revert::reverting;
use studlink_dom::differences::{Changed, Differences, Pair};
use studlink_dom::{Id, Tree};
use studlink_formats::target_of;

use super::Patch;
use super::comparison::{Deed, Entry};
use super::failure::some_of;
use super::snapshot::Comparison;
use crate::Result;

/// Whether the engine can be given instances that only it creates, such as a package's link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uncreatable {
    Included,
    LeftOut,
}

/// An instance as the patch leaves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    /// In the present tree.
    Present(Id),
    /// In the snapshot's.
    Made(Id),
}

struct Plan<'a> {
    comparison: &'a Comparison,
    uncreatable: Uncreatable,
    /// In the snapshot's tree.
    made: BTreeSet<Id>,
    /// These and the following are in the present tree.
    doomed: BTreeSet<Id>,
    moved: BTreeSet<Id>,
    renamed: BTreeSet<Id>,
    /// Each with what takes its place.
    remade: BTreeMap<Id, Id>,
    changed: BTreeMap<Id, Vec<&'a Changed>>,
    /// By handle, what only seems to have come or gone, with its old `Archivable`.
    archivable: BTreeMap<String, bool>,
    unrestorable: BTreeSet<String>,
}

/// The differences that these entries tell of.
pub fn told_by(comparison: &Comparison, entries: &[Entry]) -> Differences {
    let members: BTreeSet<(Deed, Id)> =
        entries.iter().flat_map(|entry| entry.members.iter().map(|id| (entry.deed, *id))).collect();
    let mut wanted = comparison.differences.clone();
    wanted.added.retain(|(id, _)| members.contains(&(Deed::Added, *id)));
    wanted.removed.retain(|(id, _)| members.contains(&(Deed::Removed, *id)));
    wanted.moved.retain(|pair| members.contains(&(Deed::Moved, pair.old)));
    wanted.renamed.retain(|pair| members.contains(&(Deed::Renamed, pair.old)));
    wanted.changed.retain(|(pair, _)| members.contains(&(Deed::Changed, pair.new)));
    wanted
}

/// The comparison must be of whole places. The patch's warnings say what it cannot restore.
pub fn patch(label: &str, comparison: &Comparison, wanted: &Differences, uncreatable: Uncreatable) -> Result<Patch> {
    let mut plan = Plan {
        comparison,
        uncreatable,
        made: BTreeSet::new(),
        doomed: BTreeSet::new(),
        moved: wanted.moved.iter().map(|pair| pair.new).collect(),
        renamed: wanted.renamed.iter().map(|pair| pair.new).collect(),
        remade: BTreeMap::new(),
        changed: BTreeMap::new(),
        archivable: BTreeMap::new(),
        unrestorable: BTreeSet::new(),
    };
    wanted.removed.iter().for_each(|(top, _)| plan.bring_back(*top));
    wanted.added.iter().for_each(|(top, _)| plan.remove(*top));
    wanted.changed.iter().for_each(|(pair, changes)| plan.change_back(*pair, changes));
    plan.bring_back_homes();
    plan.mend_references();
    plan.leave_lost_references();

    let mut patch = plan.make_patch(label)?;
    let unrestorable = Vec::from_iter(plan.unrestorable);
    patch.warnings.extend((!unrestorable.is_empty()).then(|| format!("Cannot be restored: {}", some_of(unrestorable))));
    Ok(patch)
}

impl<'a> Plan<'a> {
    fn old(&self) -> &'a Tree {
        &self.comparison.old.tree
    }

    fn present(&self) -> &'a Tree {
        &self.comparison.new.tree
    }

    fn old_of(&self, present: Id) -> Option<Id> {
        self.comparison.differences.counterparts.old_of(present)
    }

    fn present_of(&self, old: Id) -> Option<Id> {
        self.comparison.differences.counterparts.new_of(old)
    }

    fn stays(&self, present: Id) -> bool {
        !self.doomed.contains(&present) && !self.remade.contains_key(&present)
    }

    fn can_make(&self, old: Id) -> bool {
        let is_taken = self.uncreatable == Uncreatable::Included || self.old()[old].class.is_creatable();
        is_taken && !self.comparison.old.is_fixed(old)
    }

    fn bring_back(&mut self, top: Id) {
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            if let Some(handle) = self.comparison.old.unsaved_in(&self.comparison.new, id) {
                self.archivable.insert(handle, true);
            } else if self.can_make(id) {
                self.made.insert(id);
                pending.extend(self.old().children(id).filter(|child| self.present_of(*child).is_none()));
            } else {
                self.unrestorable.insert(format!("{}, which only Studio can make", self.old().path(id)));
            }
        }
    }

    /// What was there before and has been put inside it goes home first.
    fn remove(&mut self, top: Id) {
        if self.comparison.new.is_fixed(top) {
            self.unrestorable
                .insert(format!("the absence of {}, which only Studio can remove", self.present().path(top)));
            return;
        }
        if let Some(handle) = self.comparison.new.unsaved_in(&self.comparison.old, top) {
            self.archivable.insert(handle, false);
            return;
        }
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            if self.old_of(id).is_some() {
                self.moved.insert(id);
            } else {
                self.doomed.insert(id);
                pending.extend(self.present().children(id));
            }
        }
    }

    fn change_back(&mut self, pair: Pair, changes: &'a [Changed]) {
        let (writable, others): (Vec<_>, Vec<_>) =
            changes.iter().partition(|change| edits::is_writable(self.old(), pair.old, change));
        if !others.is_empty() && self.can_make(pair.old) {
            self.made.insert(pair.old);
            self.remade.insert(pair.new, pair.old);
            return;
        }
        let path = self.present().path(pair.new);
        self.unrestorable.extend(others.iter().map(|it| format!("{} of {path}, which no plugin can set", it.field)));
        self.changed.insert(pair.new, writable);
    }

    /// What comes back needs its ancestors, though not all that they held.
    fn bring_back_homes(&mut self) {
        let returning = self.made.iter().copied().filter(|id| self.present_of(*id).is_none());
        for id in Vec::from_iter(returning.chain(self.moved.iter().filter_map(|id| self.old_of(*id)))) {
            for ancestor in self.old().lineage(id).skip(1) {
                if self.present_of(ancestor).is_some() || !self.can_make(ancestor) || !self.made.insert(ancestor) {
                    break;
                }
            }
        }
    }

    /// Also takes back each reference that was to something which comes back, or is to something which goes.
    fn mend_references(&mut self) {
        for (pair, changes) in &self.comparison.differences.changed {
            for change in changes {
                let was = edits::target_before(self.old(), change);
                let is = change.after.as_ref().and_then(target_of).and_then(|it| self.present().find(it));
                let is_cut = match is {
                    Some(is) => self.doomed.contains(&is),
                    None => was.is_some_and(|was| self.made.contains(&was) && self.present_of(was).is_none()),
                };
                if is_cut && !self.remade.contains_key(&pair.new) && edits::is_writable(self.old(), pair.old, change) {
                    let own = self.changed.entry(pair.new).or_default();
                    own.retain(|other| other.field != change.field);
                    own.push(change);
                }
            }
        }
    }

    /// A reference stays as it is if what it led to is gone and does not come back.
    fn leave_lost_references(&mut self) {
        for (id, mut changes) in std::mem::take(&mut self.changed) {
            changes.retain(|change| {
                let lost = edits::target_before(self.old(), change).filter(|it| self.spot_of_old(*it).is_none());
                let told = |to| format!("the reference from {} to {}", self.present().path(id), self.old().path(to));
                let told = lost.map(told);
                self.unrestorable.extend(told);
                lost.is_none()
            });
            self.changed.insert(id, changes);
        }
    }

    fn spot_of_old(&self, id: Id) -> Option<Spot> {
        if self.made.contains(&id) { Some(Spot::Made(id)) } else { self.present_of(id).map(Spot::Present) }
    }

    fn spot_of_present(&self, id: Id) -> Spot {
        self.remade.get(&id).map_or(Spot::Present(id), |old| Spot::Made(*old))
    }

    /// Where it is in the end.
    fn parent_of(&self, spot: Spot) -> Option<Spot> {
        let (old, present) = match spot {
            Spot::Made(id) => (Some(id), self.present_of(id)),
            Spot::Present(id) => (self.old_of(id), Some(id)),
        };
        match present.filter(|id| !self.moved.contains(id)) {
            Some(staying) => self.present()[staying].parent.map(|parent| self.spot_of_present(parent)),
            None => self.spot_of_old(self.old()[old?].parent?),
        }
    }
}
