//! Keeps the assemblies true to what scripts do to the tree.

use std::collections::BTreeSet;
use std::mem;

use studlink_dom::{Change, Edit, Id, Tree};
use studlink_formats::target_of;

use super::assembly::{Assembly, Drive};
use super::{Physics, ownership, state};
use crate::index::SHAPING;
use crate::{Groups, Solid, Space, terrain};

/// The stored values of a part, besides its shape, that a body is built from.
const BUILDING: [&str; 7] =
    ["Anchored", "CanCollide", "CollisionGroup", "CustomPhysicalProperties", "Massless", "Material", "RootPriority"];
const SWITCHES: [&str; 6] =
    ["AlignType", "Enabled", "ReactionForceEnabled", "ReactionTorqueEnabled", "State", "VelocityConstraintMode"];

#[derive(Default)]
pub struct News {
    /// The parts whose assemblies are to be worked out again.
    rebuilt: BTreeSet<Id>,
    /// The roots and anchored parts that have been moved, or given a velocity.
    moved: BTreeSet<Id>,
    is_scenery_stale: bool,
}

impl News {
    pub fn of_all(tree: &Tree, workspace: Id) -> Self {
        Self {
            rebuilt: tree.parts_in(workspace).filter(|part| !tree.is_set(*part, "Anchored")).collect(),
            ..Self::default()
        }
    }

    pub fn has_nothing_loose(&self) -> bool {
        self.rebuilt.is_empty()
    }
}

fn is_joint(tree: &Tree, id: Id) -> bool {
    ["JointInstance", "WeldConstraint", "Constraint"].iter().any(|class| tree.is_a(id, class))
}

impl Physics {
    /// Of every edit but those of its own steps.
    pub fn note(&mut self, tree: &Tree, edit: &Edit) {
        match &edit.inverse {
            Change::Parent { id, parent, .. } => {
                let is_in = |id: Option<Id>| id.is_some_and(|id| tree.lineage(id).any(|it| it == self.workspace));
                if is_in(*parent) || is_in(Some(*id)) || is_joint(tree, *id) {
                    tree.subtree(*id).for_each(|member| self.note_move(tree, member, parent.filter(|_| member == *id)));
                }
            }
            Change::Value { name, .. } if *name == terrain::PROPERTY => self.news.is_scenery_stale = true,
            Change::Value { name, .. } if Groups::PROPERTIES.contains(&name.as_str()) => {
                self.news.is_scenery_stale = true;
                self.news.rebuilt.extend(self.assemblies.keys());
            }
            Change::Value { id, name, .. } if matches!(name.as_str(), "CFrame" | "Velocity" | "RotVelocity") => {
                match self.roots.get(id) {
                    Some(root) => drop(self.news.moved.insert(*root)),
                    None if !self.rigid.is_empty() && tree.is_part(*id) => drop(self.news.moved.insert(*id)),
                    None => {}
                }
            }
            Change::Value { id, name, .. } if SHAPING.contains(&name.as_str()) || BUILDING.contains(&name.as_str()) => {
                self.rebuild(tree, *id);
                if *name == "Anchored" {
                    tree.joints_of(*id).into_iter().for_each(|joint| self.rebuild_ends(tree, joint));
                }
            }
            Change::Value { id, name, value } => {
                let was_end = value.as_ref().and_then(target_of).and_then(|target| tree.find(target));
                let is_end = || tree[*id].values.get(*name).and_then(target_of).is_some();
                if (SWITCHES.contains(&name.as_str()) || was_end.is_some() || is_end()) && is_joint(tree, *id) {
                    self.rebuild_ends(tree, *id);
                    was_end.into_iter().flat_map(|end| tree.lineage(end).take(2)).for_each(|it| self.rebuild(tree, it));
                }
            }
            Change::Name { .. } | Change::Lock { .. } => {}
        }
    }

    /// `left` is its former parent, if it is itself what was moved.
    fn note_move(&mut self, tree: &Tree, id: Id, left: Option<Id>) {
        let holders = left.into_iter().chain(tree[id].parent);
        if tree.is_part(id) {
            self.rebuild(tree, id);
            if tree.world_of(id) != Some(self.workspace) {
                self.touching.retain(|parts| !parts.contains(&id));
            }
            tree.joints_of(id).into_iter().for_each(|joint| self.rebuild_ends(tree, joint));
        } else if is_joint(tree, id) {
            self.rebuild_ends(tree, id);
        } else if tree.is_a(id, "BodyMover") || tree.is_a(id, "Attachment") {
            holders.for_each(|part| self.rebuild(tree, part));
        } else if tree.is_a(id, "Humanoid") {
            holders.flat_map(|model| tree.children(model)).for_each(|part| self.rebuild(tree, part));
        }
    }

    fn rebuild_ends(&mut self, tree: &Tree, joint: Id) {
        tree.parts_of(joint).into_iter().flatten().for_each(|part| self.rebuild(tree, part));
    }

    fn rebuild(&mut self, tree: &Tree, part: Id) {
        if !tree.is_part(part) {
            return;
        }
        // At once, since a part that has left may be freed before the next step.
        self.rigid.remove_scenery(part);
        if let Some(assembly) = self.roots.get(&part).copied().and_then(|root| self.assemblies.remove(&root)) {
            self.dissolve(assembly);
        } else if !tree.is_set(part, "Anchored") {
            self.news.rebuilt.insert(part);
        } else if !self.rigid.is_empty() {
            self.news.moved.insert(part);
        }
    }

    fn dissolve(&mut self, assembly: Assembly) {
        if let Drive::Rigid(body) = assembly.drive {
            self.rigid.remove(body);
        }
        self.humanoids.remove(&assembly.root());
        self.pushed.remove(&assembly.root());
        for part in assembly.ids() {
            self.roots.remove(&part);
            self.news.rebuilt.insert(part);
        }
        if let (Drive::Walking(gait), Some((humanoid, _))) = (assembly.drive, assembly.humanoid) {
            self.gaits.insert(humanoid, gait);
        }
    }

    pub(super) fn catch_up(&mut self, tree: &Tree, space: &Space, player: Option<Id>, unsimulated: &mut Vec<Id>) {
        if mem::take(&mut self.news.is_scenery_stale) {
            self.rigid.remove_all_scenery();
        }
        for part in mem::take(&mut self.news.moved) {
            self.follow(tree, space, part);
        }
        let mut built = BTreeSet::new();
        while let Some(part) = self.news.rebuilt.pop_first() {
            let is_loose =
                || tree.is_part(part) && tree.world_of(part) == Some(self.workspace) && !tree.is_grounded(part);
            if self.roots.get(&part).is_some_and(|root| built.contains(root)) || !is_loose() {
                continue;
            }
            let assembly = Assembly::of(tree, space, tree.root_part(part));
            let root = assembly.root();
            for member in assembly.ids() {
                if let Some(old) = self.roots.get(&member).copied().and_then(|old| self.assemblies.remove(&old)) {
                    self.dissolve(old);
                }
            }
            self.roots.extend(assembly.ids().map(|member| (member, root)));
            self.humanoids.extend(assembly.humanoid.map(|_| root));
            self.pushed.extend((!assembly.movers.is_empty()).then_some(root));
            let acts_here = |mover: &&Id| !tree[**mover].is_replica;
            unsimulated.extend(assembly.movers.unsimulated.iter().filter(acts_here));
            self.assemblies.insert(root, assembly);
            built.insert(root);
        }
        for root in &built | &self.humanoids {
            self.choose_drive(tree, space, root, player);
        }
        self.gaits.clear();
        self.stirred.extend(built);
    }

    fn follow(&mut self, tree: &Tree, space: &Space, part: Id) {
        let Some(assembly) = self.assemblies.get(&part) else {
            self.rigid.remove_scenery(part);
            return Solid::around(tree, part).bounds().into_iter().for_each(|room| self.wake_in(space, &room));
        };
        self.stirred.insert(part);
        match assembly.drive {
            Drive::None => self.disturb(tree, space, part),
            _ if !assembly.is_in_shape(tree) => self.rebuild(tree, part),
            Drive::Rigid(body) => self.rigid.read(tree, assembly, body),
            Drive::Walking(_) => self.disturb(tree, space, part),
        }
    }

    /// A character moves on its own client. Whatever else the server knows of, the server moves.
    fn choose_drive(&mut self, tree: &Tree, space: &Space, root: Id, player: Option<Id>) {
        let Some(assembly) = self.assemblies.get_mut(&root) else { return };
        let humanoid = assembly.humanoid.map(|(humanoid, _)| humanoid);
        let walker = humanoid.filter(|humanoid| state::is_controlled(tree, *humanoid));
        let pilot = humanoid
            .filter(|it| !matches!(state::of(tree, *it).as_str(), "Dead" | "Seated"))
            .and_then(|it| ownership::player_of(tree, it))
            .filter(|it| ownership::owner_of(tree, root) == Some(*it));
        let is_here = if pilot.is_some() { pilot == player } else { !tree[root].is_replica };
        let is_loose = is_here && walker.is_none() && !assembly.movers.is_held;
        let walker = walker.filter(|_| is_here);
        match assembly.drive {
            Drive::Walking(_) if walker.is_some() => return,
            Drive::Rigid(_) if is_loose => return,
            Drive::None if walker.is_none() && !is_loose => return,
            Drive::Rigid(body) => self.rigid.remove(body),
            // Its parts may have shifted while another moved it.
            Drive::None => assembly.measure(tree),
            Drive::Walking(_) => {}
        }
        assembly.drive = match walker {
            Some(humanoid) => Drive::Walking(self.gaits.remove(&humanoid).unwrap_or_default()),
            None if is_loose => Drive::Rigid(self.rigid.add(tree, space, assembly)),
            None => Drive::None,
        };
    }
}
