//! Works out which instance of one tree is which of another.
//!
//! Studio saves an id with each instance, which settles it. Without one it goes by place, name and content, the surest
//! signs first. A wrong guess makes the difference longer, and never wrong.

use std::{collections::VecDeque, hash::Hash};

use rbx_dom_weak::{
    AHashMap, Ustr,
    types::{UniqueId, Variant},
};

use super::digest;
use crate::{Id, Tree};

const OLD: usize = 0;
const NEW: usize = 1;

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

pub struct Pairing<'a> {
    trees: [&'a Tree; 2],
    digests: [Vec<u64>; 2],
    counterparts: [Vec<Option<Id>>; 2],
}

impl<'a> Pairing<'a> {
    pub fn of(old: &'a Tree, new: &'a Tree, known: Vec<[Id; 2]>) -> Self {
        let trees = [old, new];
        let counterparts = trees.map(|tree| vec![None; tree.capacity()]);
        let mut pairing = Self { trees, digests: trees.map(digest::of_contents), counterparts };
        pairing.join([Tree::ROOT; 2]);
        known.iter().for_each(|pair| pairing.join(*pair));
        let identified =
            pairing.only_matches(|it, side, id| Some((unique_id(it.trees[side], id)?, it.class(side, id))));
        identified.iter().for_each(|pair| pairing.join(*pair));
        pairing.descend([known, identified, vec![[Tree::ROOT; 2]]].concat());

        // Renamed; moved; known by what it holds; both renamed and moved; moved and changed.
        pairing.join_rest(|it, side, id| Some((it.parent_in_new(side, id)?, it.digest(side, id))));
        pairing.join_rest(|it, side, id| Some((it.name(side, id), it.digest(side, id))));
        pairing.join_by_children();
        pairing.join_unique(|it, side, id| it.is_substantial(side, id).then(|| it.digest(side, id)));
        pairing
            .join_unique(|it, side, id| it.is_substantial(side, id).then(|| (it.class(side, id), it.name(side, id))));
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

    fn join(&mut self, [old, new]: [Id; 2]) {
        self.counterparts[OLD][old.0 as usize] = Some(new);
        self.counterparts[NEW][new.0 as usize] = Some(old);
    }

    fn is_free(&self, side: usize, id: Id) -> bool {
        self.counterpart(side, id).is_none()
    }

    fn all_free(&self, side: usize) -> Vec<Id> {
        self.trees[side].subtree(Tree::ROOT).filter(|id| self.is_free(side, *id)).collect()
    }

    /// Joins those with equal keys, in order. `after` is given each pair before the next is made.
    fn join_alike<K: Hash + Eq>(
        &mut self,
        [olds, news]: &[Vec<Id>; 2],
        key: impl Fn(&Self, usize, Id) -> Option<K>,
        mut after: impl FnMut(&mut Self, [Id; 2]),
    ) {
        let mut waiting = AHashMap::<K, VecDeque<Id>>::default();
        for (key, id) in
            news.iter().filter(|id| self.is_free(NEW, **id)).filter_map(|id| Some((key(self, NEW, *id)?, *id)))
        {
            waiting.entry(key).or_default().push_back(id);
        }
        for &old in olds {
            let alike = self.is_free(OLD, old).then(|| waiting.get_mut(&key(self, OLD, old)?)).flatten();
            let free =
                alike.and_then(|alike| std::iter::from_fn(|| alike.pop_front()).find(|id| self.is_free(NEW, *id)));
            if let Some(new) = free {
                self.join([old, new]);
                after(self, [old, new]);
            }
        }
    }

    /// Joins the children of each pair by name, and theirs in turn.
    fn descend(&mut self, mut pending: Vec<[Id; 2]>) {
        while let Some(pair) = pending.pop() {
            let free =
                |side: usize| self.trees[side].children(pair[side]).filter(|id| self.is_free(side, *id)).collect();
            let children: [Vec<Id>; 2] = [OLD, NEW].map(free);
            if children.iter().any(Vec::is_empty) {
                continue;
            }
            let named = |it: &Self, side, id| (it.class(side, id), it.name(side, id));
            let mut note = |_: &mut Self, pair| pending.push(pair);
            self.join_alike(&children, |it, side, id| Some((named(it, side, id), it.digest(side, id))), &mut note);
            let placed =
                |it: &Self, side: usize, id| Some((named(it, side, id), digest::of_position(it.trees[side], id)));
            self.join_alike(&children, placed, &mut note);
            self.join_alike(&children, |it, side, id| Some(named(it, side, id)), &mut note);
            self.join_alike(&children, |it, side, id| it.trees[side].is_service(id).then(|| it.class(side, id)), note);
        }
    }

    fn join_rest<K: Hash + Eq>(&mut self, key: impl Fn(&Self, usize, Id) -> Option<K>) {
        self.join_alike(&[OLD, NEW].map(|side| self.all_free(side)), key, |it, pair| it.descend(vec![pair]));
    }

    /// The pairs of free instances whose key no other free one has.
    fn only_matches<K: Hash + Eq>(&self, key: impl Fn(&Self, usize, Id) -> Option<K>) -> Vec<[Id; 2]> {
        let (mut groups, mut positions) = (Vec::<[(usize, Id); 2]>::new(), AHashMap::<K, usize>::default());
        for side in [OLD, NEW] {
            for (key, id) in self.all_free(side).into_iter().filter_map(|id| Some((key(self, side, id)?, id))) {
                let position = *positions.entry(key).or_insert(groups.len());
                groups.resize(groups.len().max(position + 1), [(0, Tree::ROOT); 2]);
                groups[position][side] = (groups[position][side].0 + 1, id);
            }
        }
        groups
            .into_iter()
            .filter(|group| group.iter().all(|(count, _)| *count == 1))
            .map(|it| it.map(|(_, id)| id))
            .collect()
    }

    fn join_unique<K: Hash + Eq>(&mut self, key: impl Fn(&Self, usize, Id) -> Option<K>) {
        for pair in self.only_matches(key) {
            self.join_if_free(pair);
        }
    }

    fn join_if_free(&mut self, pair: [Id; 2]) {
        if self.is_free(OLD, pair[OLD]) && self.is_free(NEW, pair[NEW]) {
            self.join(pair);
            self.descend(vec![pair]);
        }
    }

    /// One that has at least half of another's children, and its class, is taken for it.
    fn join_by_children(&mut self) {
        for old in self.all_free(OLD).into_iter().rev() {
            let children: Vec<Id> = self.trees[OLD].children(old).collect();
            let mut homes: Vec<Id> =
                children.iter().filter_map(|id| self.trees[NEW][self.new_of(*id)?].parent).collect();
            homes.sort_unstable();
            let home = homes.chunk_by(Id::eq).find(|votes| votes.len() * 2 >= children.len()).map(|votes| votes[0]);
            if let Some(new) = home.filter(|new| self.class(NEW, *new) == self.class(OLD, old)) {
                self.join_if_free([old, new]);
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
