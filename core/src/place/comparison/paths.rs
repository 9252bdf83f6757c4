//! Spells where the instances of a tree are, and finds them by that.

use std::cell::RefCell;
use std::collections::HashMap;

use studlink_dom::{Id, Tree};

use crate::place::bytes::visible;
use crate::place::{Path, grouped};

pub struct Paths<'a> {
    pub tree: &'a Tree,
    /// What orders siblings that share a name, if not their order in the tree.
    ranks: Option<&'a HashMap<Id, u64>>,
    /// For the children of each parent that has been met: which of its name each is, if it shares that.
    indexes: RefCell<HashMap<Id, Option<u32>>>,
}

impl<'a> Paths<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, ranks: None, indexes: RefCell::default() }
    }

    pub fn ranked(tree: &'a Tree, ranks: &'a HashMap<Id, u64>) -> Self {
        Self { ranks: Some(ranks), ..Self::new(tree) }
    }

    pub fn of(&self, id: Id) -> String {
        let mut steps: Vec<String> = self.tree.lineage(id).filter_map(|id| self.step(id)).collect();
        steps.reverse();
        if steps.is_empty() { "game".to_owned() } else { steps.concat().trim_start_matches('.').to_owned() }
    }

    /// Every instance that the path's names lead to from `start`.
    pub fn find(&self, start: Id, path: &Path) -> Vec<Id> {
        path.segments().iter().fold(vec![start], |parents, segment| {
            let fits = |id: &Id| {
                let is_service = self.tree.is_service(*id) && self.tree[*id].class.name.as_bytes() == segment.name.0;
                let has_index = |index| self.index(*id).unwrap_or(1) == index;
                is_service || self.tree[*id].name == segment.name.0 && segment.index.is_none_or(has_index)
            };
            parents.into_iter().flat_map(|parent| self.tree.children(parent)).filter(fits).collect()
        })
    }

    /// The nearest ancestor of them all.
    pub fn around(&self, ids: &[Id]) -> Id {
        let holds_all = |outer: &Id| ids.iter().all(|id| self.tree.lineage(*id).skip(1).any(|own| own == *outer));
        self.tree.lineage(ids[0]).find(holds_all).unwrap_or(Tree::ROOT)
    }

    fn step(&self, id: Id) -> Option<String> {
        let node = Some(&self.tree[id]).filter(|node| node.parent.is_some())?;
        if self.tree.is_service(id) {
            return Some(format!(".{}", node.class.name));
        }
        Some(step(&node.name) + &self.index(id).map(|index| format!("[{index}]")).unwrap_or_default())
    }

    fn index(&self, id: Id) -> Option<u32> {
        let mut indexes = self.indexes.borrow_mut();
        if !indexes.contains_key(&id) {
            for mut namesakes in grouped(self.tree.children(self.tree[id].parent?), |child| &self.tree[*child].name) {
                namesakes.sort_by_key(|id| self.ranks.and_then(|ranks| ranks.get(id)));
                let is_shared = namesakes.len() > 1;
                indexes.extend(namesakes.into_iter().zip(1..).map(|(id, index)| (id, is_shared.then_some(index))));
            }
        }
        indexes[&id]
    }
}

/// What follows a parent's path to name a child.
pub fn step(name: &[u8]) -> String {
    let is_odd = |it: char| ".[]\"|".contains(it) || it.is_control();
    let is_plain = |it: &&str| !it.is_empty() && it.trim() == *it && !it.starts_with('@') && !it.contains(is_odd);
    match str::from_utf8(name).ok().filter(is_plain) {
        Some(name) => format!(".{name}"),
        None => format!("[\"{}\"]", visible(&Vec::from_iter(name.iter().flat_map(escaped)))),
    }
}

fn escaped(byte: &u8) -> Vec<u8> {
    match byte {
        b'"' | b'\\' => vec![b'\\', *byte],
        _ if byte.is_ascii_control() => format!("\\x{byte:02X}").into_bytes(),
        _ => vec![*byte],
    }
}
