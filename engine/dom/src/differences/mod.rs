//! The net difference between two trees, however one became the other. The order of siblings does not count.

mod digest;
mod pairing;
mod values;

pub use pairing::{Counterparts, Guess};
pub use values::{Changed, Field};

use crate::{Id, Tree};
use pairing::Pairing;

/// An instance of the old tree, and the same one in the new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair {
    pub old: Id,
    pub new: Id,
}

/// Each list is in the order of its tree.
#[derive(Debug, Default, Clone)]
pub struct Differences {
    /// In the new tree, each with how many more came inside it.
    pub added: Vec<(Id, usize)>,
    /// In the old tree, likewise.
    pub removed: Vec<(Id, usize)>,
    pub moved: Vec<Pair>,
    pub renamed: Vec<Pair>,
    pub changed: Vec<(Pair, Vec<Changed>)>,
    pub counterparts: Counterparts,
}

impl Differences {
    pub fn between(old: &Tree, new: &Tree) -> Self {
        Self::knowing(old, new, [], Guess::Anything)
    }

    /// For a caller that knows of some instances which is which. Of two pairs that disagree, the first holds.
    pub fn knowing(old: &Tree, new: &Tree, known: impl IntoIterator<Item = Pair>, guess: Guess) -> Self {
        let pairing =
            Pairing::of(old, new, known.into_iter().map(|pair| [pair.old, pair.new]).collect(), guess).finish();
        let mut found = Self {
            added: unpaired(new, |id| pairing.old_of(id).is_some()),
            removed: unpaired(old, |id| pairing.new_of(id).is_some()),
            ..Self::default()
        };
        for pair in new.subtree(Tree::ROOT).skip(1).filter_map(|id| Some(Pair { old: pairing.old_of(id)?, new: id })) {
            if old[pair.old].parent.and_then(|parent| pairing.new_of(parent)) != new[pair.new].parent {
                found.moved.push(pair);
            }
            if old[pair.old].name != new[pair.new].name {
                found.renamed.push(pair);
            }
            let changes = values::changes(old, new, pair, &pairing);
            found.changed.extend((!changes.is_empty()).then_some((pair, changes)));
        }
        Self { counterparts: pairing, ..found }
    }

    /// Those that concern an instance which one of the two tests picks, in the old tree or in the new.
    #[must_use]
    pub fn among(&self, [old, new]: [&Tree; 2], in_old: impl Fn(Id) -> bool, in_new: impl Fn(Id) -> bool) -> Self {
        let (is_picked, pairs) = (|pair: &Pair| in_old(pair.old) || in_new(pair.new), &self.counterparts);
        Self {
            added: unpaired(new, |id| pairs.old_of(id).is_some() || !in_new(id)),
            removed: unpaired(old, |id| pairs.new_of(id).is_some() || !in_old(id)),
            moved: self.moved.iter().copied().filter(is_picked).collect(),
            renamed: self.renamed.iter().copied().filter(is_picked).collect(),
            changed: self.changed.iter().filter(|(pair, _)| is_picked(pair)).cloned().collect(),
            counterparts: pairs.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        let Self { added, removed, moved, renamed, changed, .. } = self;
        added.len() + removed.len() + moved.len() + renamed.len() + changed.len() == 0
    }
}

/// The topmost of what has no counterpart.
fn unpaired(tree: &Tree, is_paired: impl Fn(Id) -> bool) -> Vec<(Id, usize)> {
    let (mut tops, mut top_of) = (Vec::<(Id, usize)>::new(), vec![None; tree.capacity()]);
    for id in tree.subtree(Tree::ROOT).filter(|id| !is_paired(*id)) {
        let top: Option<usize> = tree[id].parent.and_then(|parent| top_of[parent.0 as usize]);
        top_of[id.0 as usize] = top.or(Some(tops.len()));
        match top {
            Some(top) => tops[top].1 += 1,
            None => tops.push((id, 0)),
        }
    }
    // Studio adds services as it pleases.
    tops.retain(|(id, _)| !tree.is_service(*id) || tree.children(*id).next().is_some());
    tops
}
