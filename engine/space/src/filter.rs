//! Which parts a query can find.

use std::collections::HashSet;

use rbx_dom_weak::AHashMap;
use studlink_dom::{Id, Tree};

const DEFAULT_GROUP: &str = "Default";

#[derive(Default)]
pub struct Filter {
    /// The part whose own shape is asked about.
    pub probe: Option<Id>,
    /// With their descendants.
    pub excluded: HashSet<Id>,
    /// A part must be at or under one instance of each of these.
    pub included: Vec<HashSet<Id>>,
    /// For each collision group that is registered, whether the query's own collides with it.
    pub groups: AHashMap<String, bool>,
    pub respects_can_collide: bool,
    /// `CanQuery`, `CanCollide` and groups do not count.
    pub is_brute_force: bool,
    pub ignores_water: bool,
}

impl Filter {
    pub(crate) fn admits(&self, tree: &Tree, part: Id) -> bool {
        let is_within = |tops: &HashSet<Id>| tree.lineage(part).any(|id| tops.contains(&id));
        let is_listed = !is_within(&self.excluded) && self.included.iter().all(is_within);
        is_listed && self.probe != Some(part) && (self.is_brute_force || self.can_meet(tree, part))
    }

    /// `CanQuery` takes effect only on a part that does not collide.
    fn can_meet(&self, tree: &Tree, part: Id) -> bool {
        let group = tree.stored::<String>(part, "CollisionGroup").and_then(|name| self.groups.get(&name));
        group.or(self.groups.get(DEFAULT_GROUP)) != Some(&false)
            && (tree.is_set(part, "CanCollide") || !self.respects_can_collide && tree.is_set(part, "CanQuery"))
    }
}
