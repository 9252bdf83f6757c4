//! Works out which instance of one tree is which of another.
//!
//! Studio saves an id with each instance, which settles it. Without one it goes by place, name and content, the surest
//! signs first. A wrong guess still gives a true difference, but one that ties unrelated instances together.

use std::{collections::HashSet, hash::Hash};

use rbx_dom_weak::{
    AHashMap, Ustr,
    types::{UniqueId, Variant},
};
use studlink_formats::values;

use super::digest;
use crate::{Id, Tree};

const OLD: usize = 0;
const NEW: usize = 1;

/// Some instances of each tree.
type Group = [Vec<Id>; 2];

/// For each instance of each tree, the one in the other.
#[derive(Debug, Default, Clone)]
pub struct Counterparts([Vec<Option<Id>>; 2]);

impl Counterparts {
    pub fn new_of(&self, old: Id) -> Option<Id> {
        *self.0[OLD].get(old.0 as usize)?
    }

    pub fn old_of(&self, new: Id) -> Option<Id> {
        *self.0[NEW].get(new.0 as usize)?
    }
}

/// What is taken for one instance, among those that are not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// Also what may have been moved or renamed.
    Anything,
    /// What has the other's parent, class and name.
    Replacements,
    /// A replacement with all of the other's values.
    Copies,
}

pub struct Pairing<'a> {
    guess: Guess,
    trees: [&'a Tree; 2],
    digests: [Vec<u64>; 2],
    counterparts: [Vec<Option<Id>>; 2],
}

impl<'a> Pairing<'a> {
    pub fn of(old: &'a Tree, new: &'a Tree, mut known: Vec<[Id; 2]>, guess: Guess) -> Self {
        let trees = [old, new];
        let counterparts = trees.map(|tree| vec![None; tree.capacity()]);
        let mut pairing = Self { guess, trees, digests: trees.map(digest::of_contents), counterparts };
        pairing.join([Tree::ROOT; 2]);
        known.retain(|pair| pairing.join(*pair));
        let mut identified =
            pairing.only_matches(|it, side, id| Some((unique_id(it.trees[side], id)?, it.class(side, id))));
        identified.retain(|pair| pairing.join(*pair));
        pairing.descend([known, identified, vec![[Tree::ROOT; 2]]].concat());
        if guess != Guess::Anything {
            return pairing;
        }

        // Renamed; moved; known by what it holds; both renamed and moved; moved and changed.
        pairing.join_rest(|it, side, id| Some((it.parent_in_new(side, id)?, it.digest(side, id))));
        pairing.join_rest(|it, side, id| Some((it.name(side, id), it.digest(side, id))));
        pairing.join_by_children();
        for pair in pairing.only_matches(|it, side, id| it.is_substantial(side, id).then(|| it.digest(side, id))) {
            pairing.join_with_contents(pair);
        }
        for pair in pairing.only_matches(|it, side, id| Some((it.class(side, id), it.name(side, id)))) {
            if pairing.have_much_in_common(pair) {
                pairing.join_with_contents(pair);
            }
        }
        pairing
    }

    pub fn finish(self) -> Counterparts {
        Counterparts(self.counterparts)
    }

    fn new_of(&self, old: Id) -> Option<Id> {
        self.counterpart(OLD, old)
    }

    fn counterpart(&self, side: usize, id: Id) -> Option<Id> {
        self.counterparts[side][id.0 as usize]
    }

    fn class(&self, side: usize, id: Id) -> Ustr {
        self.trees[side][id].class.name
    }

    fn name(&self, side: usize, id: Id) -> &'a [u8] {
        &self.trees[side][id].name
    }

    fn digest(&self, side: usize, id: Id) -> (Ustr, u64) {
        (self.class(side, id), self.digests[side][id.0 as usize])
    }

    fn parent_in_new(&self, side: usize, id: Id) -> Option<Id> {
        let parent = self.trees[side][id].parent?;
        if side == OLD { self.new_of(parent) } else { Some(parent) }
    }

    /// Two bare parts or empty folders are alike by chance too often.
    fn is_substantial(&self, side: usize, id: Id) -> bool {
        self.trees[side].children(id).next().is_some() || self.trees[side].is_a(id, "LuaSourceContainer")
    }

    /// Whether half of the lines or the children's names of the old one are in the new.
    fn have_much_in_common(&self, pair: [Id; 2]) -> bool {
        let [old, new] = [OLD, NEW].map(|side| {
            let source = self.trees[side][pair[side]].values.get("Source".into()).and_then(values::bytes);
            let lines = source.iter().flat_map(|text| text.split(|byte| *byte == b'\n')).map(<[u8]>::trim_ascii);
            let names = self.trees[side].children(pair[side]).map(|id| self.name(side, id).to_vec());
            HashSet::<Vec<u8>>::from_iter(lines.filter(|line| !line.is_empty()).map(Vec::from).chain(names))
        });
        !old.is_empty() && old.intersection(&new).count() * 2 >= old.len()
    }

    /// Says whether both were free.
    fn join(&mut self, [old, new]: [Id; 2]) -> bool {
        let are_free = self.is_free(OLD, old) && self.is_free(NEW, new);
        if are_free {
            self.counterparts[OLD][old.0 as usize] = Some(new);
            self.counterparts[NEW][new.0 as usize] = Some(old);
        }
        are_free
    }

    fn is_free(&self, side: usize, id: Id) -> bool {
        self.counterpart(side, id).is_none()
    }

    fn all_free(&self) -> Group {
        [OLD, NEW].map(|side| self.trees[side].subtree(Tree::ROOT).filter(|id| self.is_free(side, *id)).collect())
    }

    /// The free ones among these, by their keys. Each group has some of both trees, in their order.
    fn alike<K: Hash + Eq>(&self, among: &Group, key: impl Fn(&Self, usize, Id) -> Option<K>) -> Vec<Group> {
        let (mut groups, mut positions) = (Vec::<Group>::new(), AHashMap::<K, usize>::default());
        for side in [OLD, NEW] {
            let free = among[side].iter().copied().filter(|id| self.is_free(side, *id));
            for (key, id) in free.filter_map(|id| Some((key(self, side, id)?, id))) {
                let position = *positions.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(position + 1), Group::default);
                groups[position][side].push(id);
            }
        }
        groups.retain(|group| !group.iter().any(Vec::is_empty));
        groups
    }

    fn join_in_order(&mut self, [olds, news]: Group) -> Vec<[Id; 2]> {
        olds.into_iter().zip(news).map(<[Id; 2]>::from).filter(|pair| self.join(*pair)).collect()
    }

    /// Where one has come or gone, nothing says which of the others is which, so they are left.
    fn join_even<K: Hash + Eq>(&mut self, among: &Group, key: impl Fn(&Self, usize, Id) -> Option<K>) -> Vec<[Id; 2]> {
        let groups = self.alike(among, key).into_iter().filter(|[olds, news]| olds.len() == news.len());
        groups.flat_map(|group| self.join_in_order(group)).collect()
    }

    /// For a key with a digest in it. Where several share one, all of their values decide, and then their neighbours.
    fn join_twins<K: Hash + Eq>(&mut self, among: &Group, key: impl Fn(&Self, usize, Id) -> Option<K>) -> Vec<[Id; 2]> {
        let (mut joined, may_differ) = (Vec::new(), self.guess != Guess::Copies);
        for group in self.alike(among, key) {
            if may_differ && group.iter().all(|ids| ids.len() == 1) {
                joined.extend(self.join_in_order(group));
                continue;
            }
            for twins in self.alike(&group, |it, side, id| Some(digest::of_everything(it.trees[side], id))) {
                let previous = |it: &Self, side: usize, id| it.trees[side].previous(id).map(|id| it.name(side, id));
                let is_uneven = twins[OLD].len() != twins[NEW].len();
                for neighbours in self.alike(&twins, |it, side, id| is_uneven.then(|| previous(it, side, id))) {
                    joined.extend(self.join_in_order(neighbours));
                }
                joined.extend(self.alike(&twins, |_, _, _| Some(())).into_iter().flat_map(|it| self.join_in_order(it)));
            }
            joined.extend(self.join_even(&group, |_, _, _| may_differ.then_some(())));
        }
        joined
    }

    /// Joins the children of each pair by name, and theirs in turn.
    fn descend(&mut self, mut pending: Vec<[Id; 2]>) {
        while let Some(pair) = pending.pop() {
            let free =
                |side: usize| self.trees[side].children(pair[side]).filter(|id| self.is_free(side, *id)).collect();
            let children: Group = [OLD, NEW].map(free);
            if children.iter().any(Vec::is_empty) {
                continue;
            }
            let named = |it: &Self, side, id| (it.class(side, id), it.name(side, id));
            pending.extend(self.join_twins(&children, |it, side, id| Some((named(it, side, id), it.digest(side, id)))));
            if self.guess != Guess::Copies {
                let position = |it: &Self, side: usize, id| digest::of_position(it.trees[side], id);
                let placed = |it: &Self, side, id| Some((named(it, side, id), position(it, side, id)));
                pending.extend(self.join_even(&children, placed));
                pending.extend(self.join_even(&children, |it, side, id| Some(named(it, side, id))));
            }
            let is_fixture = |tree: &Tree, id| tree.is_service(id) || tree.is_a(id, "StarterPlayerScripts");
            let fixture = |it: &Self, side: usize, id| is_fixture(it.trees[side], id).then(|| it.class(side, id));
            pending.extend(self.join_even(&children, fixture));
        }
    }

    /// From the top down, so that what is inside a pair goes with it.
    fn join_rest<K: Hash + Eq>(&mut self, key: impl Fn(&Self, usize, Id) -> Option<K>) {
        for group in self.alike(&self.all_free(), key) {
            let joined = self.join_twins(&group, |_, _, _| Some(()));
            self.descend(joined);
        }
    }

    /// The pairs of free instances whose key no other free one has.
    fn only_matches<K: Hash + Eq>(&self, key: impl Fn(&Self, usize, Id) -> Option<K>) -> Vec<[Id; 2]> {
        let groups = self.alike(&self.all_free(), key).into_iter();
        groups.filter(|group| group.iter().all(|ids| ids.len() == 1)).map(|group| group.map(|ids| ids[0])).collect()
    }

    fn join_with_contents(&mut self, pair: [Id; 2]) {
        if self.join(pair) {
            self.descend(vec![pair]);
        }
    }

    /// One that has at least half of another's children, and its class, is taken for it.
    fn join_by_children(&mut self) {
        let [olds, _] = self.all_free();
        for old in olds.into_iter().rev() {
            let children: Vec<Id> = self.trees[OLD].children(old).collect();
            let mut homes: Vec<Id> =
                children.iter().filter_map(|id| self.trees[NEW][self.new_of(*id)?].parent).collect();
            homes.sort_unstable();
            let home = homes.chunk_by(Id::eq).find(|votes| votes.len() * 2 >= children.len()).map(|votes| votes[0]);
            if let Some(new) = home.filter(|new| self.class(NEW, *new) == self.class(OLD, old)) {
                self.join_with_contents([old, new]);
            }
        }
    }
}

fn unique_id(tree: &Tree, id: Id) -> Option<UniqueId> {
    match tree[id].values.get("UniqueId".into())? {
        Variant::UniqueId(unique) => Some(*unique).filter(|it| !it.is_nil()),
        _ => None,
    }
}
