//! What joints do when a part moves. Setting `CFrame` takes the whole assembly along. Setting
//! `Position` or `Orientation` moves one part, and its joints take up the difference.

use std::collections::{BTreeSet, HashSet};

use crate::{Change, Frame, Id, Tree};

/// Float error grows with the distance from the origin.
fn is_near(left: Frame, right: Frame, distance: f32) -> bool {
    left.position.distance(right.position) <= 1e-4 + distance * 1e-6 && left.angle_to(right) <= 1e-5
}

impl Tree {
    /// Joints begin to hold once they and their parts are in a world.
    pub fn reparent(&mut self, id: Id, parent: Option<Id>) {
        let world = self.world_of(id);
        self.apply(Change::Parent { id, parent, before: None });
        if self.world_of(id).is_some_and(|entered| Some(entered) != world) {
            let joints = self.subtree(id).flat_map(|member| match self.is_a(member, "JointInstance") {
                true => vec![member],
                false => self.joints_of(member),
            });
            for joint in joints.collect::<BTreeSet<Id>>() {
                self.follow_offsets(joint);
            }
        }
    }

    pub fn move_assembly(&mut self, part: Id, target: Frame) {
        if self.joints_of(part).is_empty() {
            return self.store(part, "CFrame", target);
        }
        let shift = self.frame(part, "CFrame").shift_to(target);
        self.shift_parts(&self.assemblies([part]), shift, Some((part, target)));
    }

    /// Moves one part and leaves the rest of its assembly.
    pub(crate) fn move_part(&mut self, part: Id, old: Frame, target: Frame) {
        self.store(part, "CFrame", target);
        for joint in self.joints_of(part) {
            if self.is_a(joint, "WeldConstraint") {
                self.refresh_weld(joint);
            } else if self.is_a(joint, "JointInstance") && self.is_rigid(joint) && self.joined_by(joint).is_some() {
                let shift = match old.rotation == target.rotation {
                    true => Frame::at(target.rotation.transpose() * (old.position - target.position)),
                    false => target.inverse() * old,
                };
                let side = if self.target(joint, "Part0") == Some(part) { "C0" } else { "C1" };
                self.store(joint, side, shift * self.frame(joint, side));
            }
        }
    }

    /// Moves just these parts by `shift`. One of them, the `leader`, lands exactly on its target.
    pub(crate) fn shift_parts(&mut self, parts: &[Id], shift: Frame, leader: Option<(Id, Frame)>) {
        let mut moved = HashSet::new();
        for &part in parts {
            if !self.is_a(part, "Terrain") && moved.insert(part) {
                let exact = leader.filter(|(leader, _)| *leader == part).map(|(_, target)| target);
                self.store(part, "CFrame", exact.unwrap_or_else(|| shift * self.frame(part, "CFrame")));
            }
        }
        for weld in self.welds_of(parts) {
            let has_moved = |side| self.target(weld, side).is_some_and(|part| moved.contains(&part));
            if !(has_moved("Part0") && has_moved("Part1")) {
                self.refresh_weld(weld);
            }
        }
    }

    /// Also those that are not working now, which would pull their parts back once they do.
    pub(crate) fn welds_of(&self, parts: &[Id]) -> Vec<Id> {
        let joints = parts.iter().flat_map(|part| self.joints_of(*part));
        joints.filter(|joint| self.is_a(*joint, "WeldConstraint")).collect()
    }

    /// A WeldConstraint keeps where its second part is, as seen from its first.
    pub(crate) fn refresh_weld(&mut self, weld: Id) {
        if let [Some(first), Some(second)] = ["Part0", "Part1"].map(|side| self.target(weld, side)) {
            let frame = self.frame(first, "CFrame");
            let offset = frame.inverse() * self.frame(second, "CFrame");
            if !is_near(offset, self.frame(weld, "CFrame0"), frame.position.length()) {
                self.store(weld, "CFrame0", offset);
            }
        }
    }

    /// The side of the root stays, and the other follows so that `Part0.CFrame * C0 * Transform == Part1.CFrame * C1`.
    pub fn follow_offsets(&mut self, joint: Id) {
        if !self.is_a(joint, "JointInstance") {
            return;
        }
        let (Some(held), Some([first, second])) = (self.held_by(joint), self.joined_by(joint)) else {
            return;
        };
        let offset = self.frame(joint, "C0") * self.frame(joint, "Transform") * self.frame(joint, "C1").inverse();
        let target = match held == first {
            true => self.frame(second, "CFrame") * offset.inverse(),
            false => self.frame(first, "CFrame") * offset,
        };
        let old = self.frame(held, "CFrame");
        if !is_near(old, target, target.position.length()) {
            self.shift_parts(&self.parts_from(held), old.shift_to(target), Some((held, target)));
        }
    }
}
