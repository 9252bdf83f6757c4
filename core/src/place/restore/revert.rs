//! Picks, from all that differs since before one call, what that call did.

use std::collections::{BTreeSet, HashMap, HashSet};

use studlink_dom::Id;
use studlink_dom::differences::{Differences, Field, Guess, Pair};

use super::edits::{is_writable, reference_field, target_before};
use crate::Result;
use crate::place::failure::revert_conflict;
use crate::place::snapshot::{Comparison, Extent, Snapshot};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Aspect {
    Parent,
    Name,
    Value(Field),
}

impl Aspect {
    fn conflict(&self) -> String {
        match self {
            Self::Parent => "was moved".to_owned(),
            Self::Name => "Name changed".to_owned(),
            Self::Value(field) => format!("{field} changed"),
        }
    }
}

/// What has changed about each instance that both places have, by the id that `side` picks.
fn aspects(differences: &Differences, side: fn(&Pair) -> Id) -> HashMap<Id, HashSet<Aspect>> {
    let values = differences
        .changed
        .iter()
        .flat_map(|(pair, changes)| changes.iter().map(move |change| (pair, Aspect::Value(change.field.clone()))));
    let moves = differences.moved.iter().map(|pair| (pair, Aspect::Parent));
    let mut aspects = HashMap::<Id, HashSet<Aspect>>::new();
    for (pair, aspect) in moves.chain(differences.renamed.iter().map(|pair| (pair, Aspect::Name))).chain(values) {
        aspects.entry(side(pair)).or_default().insert(aspect);
    }
    aspects
}

/// The comparison of `before` with `now`, and those of its differences that came about by `after`. It fails if any
/// of those has changed again since.
pub fn reverting(before: &Snapshot, after: &Snapshot, now: &Snapshot) -> Result<(Comparison, Differences)> {
    // A snapshot's instances get the same ids each time that it is put together whole.
    let compare = |old, new| Comparison::of(old, new, Extent::Whole).map(|it| (it.serials(), it.differences));
    let ((through_call, call), (through_since, since)) = (compare(before, after)?, compare(after, now)?);
    // An instance is the same only if it lasted through both, so a later namesake is not taken for it.
    let known = Vec::from_iter(through_call.iter().filter_map(|(old, then)| Some((*old, *through_since.get(then)?))));
    let comparison = Comparison::knowing(before, now, Extent::Whole, &known, Guess::Copies)?;
    let (old, present, pairs) = (&comparison.old, &comparison.new, &comparison.differences.counterparts);
    let (by_call, by_others) = (aspects(&call, |pair| pair.old), aspects(&since, |pair| pair.new));

    let was_removed = |id: Id| !old.is_fixed(id) && call.counterparts.new_of(id).is_none();
    let was_added = |id: Id| {
        let then = Some(id).filter(|id| !present.is_fixed(*id)).and_then(|id| since.counterparts.old_of(id));
        then.is_some_and(|then| call.counterparts.old_of(then).is_none())
    };
    let did = |pair: &Pair, aspect: Aspect| by_call.get(&pair.old).is_some_and(|aspects| aspects.contains(&aspect));
    let mut wanted = comparison.differences.among([&old.tree, &present.tree], was_removed, was_added);
    wanted.moved = comparison.differences.moved.iter().copied().filter(|pair| did(pair, Aspect::Parent)).collect();
    wanted.renamed = comparison.differences.renamed.iter().copied().filter(|pair| did(pair, Aspect::Name)).collect();
    wanted.changed.clone_from(&comparison.differences.changed);
    wanted.changed.retain_mut(|(pair, changes)| {
        changes.retain(|change| did(pair, Aspect::Value(change.field.clone())));
        !changes.is_empty()
    });

    let (places, mut conflicts) = (comparison.places(), BTreeSet::new());
    let later = |id: Id| by_others.get(&id).into_iter().flatten();
    for (id, own) in aspects(&wanted, |pair| pair.new) {
        conflicts.extend(later(id).filter(|it| own.contains(it)).map(|it| (places.new.of(id), it.conflict())));
    }
    // What is made anew or removed would take all later work on it along.
    let remade = wanted.changed.iter().filter(|(pair, it)| !it.iter().all(|it| is_writable(&old.tree, pair.old, it)));
    let doomed = || wanted.added.iter().flat_map(|(top, _)| present.tree.subtree(*top));
    for id in remade.map(|(pair, _)| pair.new).chain(doomed().filter(|id| was_added(*id))) {
        conflicts.extend(later(id).map(|aspect| (places.new.of(id), aspect.conflict())));
    }
    let is_moved_out: HashSet<Id> = wanted.moved.iter().map(|pair| pair.new).collect();
    let strangers = doomed().filter(|id| present.tree[*id].parent.is_some_and(was_added) && !was_added(*id));
    conflicts
        .extend(strangers.filter(|id| !is_moved_out.contains(id)).map(|id| (places.new.of(id), "was added".into())));
    let going: HashSet<Id> = doomed().filter(|id| was_added(*id)).collect();
    for id in present.tree.instances().filter(|id| !going.is_empty() && !going.contains(id)) {
        let references = present.tree[id].values.references();
        let cut = references.filter(|(_, it)| present.tree.find(*it).is_some_and(|target| going.contains(&target)));
        let is_later = |it: &Aspect| since.counterparts.old_of(id).is_none() || later(id).any(|other| other == it);
        let cut = cut.filter_map(|(name, _)| reference_field(&present.tree, id, name.as_str())).map(Aspect::Value);
        conflicts.extend(cut.filter(is_later).map(|_| (places.new.of(id), "refers to what the edit made".into())));
    }
    let targets = wanted.changed.iter().flat_map(|(_, it)| it).filter_map(|change| target_before(&old.tree, change));
    let homes = wanted.removed.iter().map(|(top, _)| *top).chain(wanted.moved.iter().map(|pair| pair.old));
    let needed = homes.filter_map(|id| old.tree[id].parent).chain(by_call.keys().copied()).chain(targets);
    let missing = needed.filter(|id| !old.is_fixed(*id) && pairs.new_of(*id).is_none() && !was_removed(*id));
    conflicts.extend(missing.map(|id| (places.old.of(id), "was deleted".to_owned())));

    if !conflicts.is_empty() {
        return Err(revert_conflict(conflicts));
    }
    Ok((comparison, wanted))
}
