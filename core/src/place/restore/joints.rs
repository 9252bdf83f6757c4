//! Keeps joints from dragging parts astray while those are put back.

use std::collections::{BTreeMap, HashMap, HashSet};

use studlink_dom::{Id, Tree};

use super::{Plan, Spot};
use crate::place::patch::Edits;

const ENABLED: &str = "Enabled";
const POSE_TOLERANCE: f32 = 0.002;

/// The parts that a joint holds, directly or by their attachments.
fn ends_of(tree: &Tree, joint: Id) -> Vec<Id> {
    let holder = |name| tree.target(joint, name).and_then(|attachment| tree[attachment].parent);
    let parts = ["Part0", "Part1"].into_iter().filter_map(|name| tree.target(joint, name));
    parts.chain(["Attachment0", "Attachment1"].into_iter().filter_map(holder)).collect()
}

/// Where the second part is, as seen from the first.
fn pose(tree: &Tree, ends: &[Id]) -> Option<[f32; 12]> {
    let [first, second] = <[Id; 2]>::try_from(ends).ok()?.map(|part| tree.frame(part, "CFrame"));
    Some((first.inverse() * second).components())
}

impl Plan<'_> {
    /// Gives the edits that switch such joints off, and adds to `writes` those that switch them on again.
    pub(super) fn release_joints(&self, writes: &mut BTreeMap<Spot, Edits>) -> BTreeMap<Spot, Edits> {
        let present = self.present();
        let is_on = |id: &Id| present.is_rigid(*id) && present.value::<bool>(*id, ENABLED).is_ok_and(|is_on| is_on);
        let joints: HashMap<Id, Vec<Id>> =
            present.instances().filter(is_on).map(|id| (id, ends_of(present, id))).collect();
        let mut by_part = HashMap::<Id, Vec<Id>>::new();
        for (joint, ends) in &joints {
            ends.iter().for_each(|end| by_part.entry(*end).or_default().push(*joint));
        }

        let is_written = |id: &Id| writes.contains_key(&Spot::Present(*id));
        let is_placed =
            |id: &&Id| writes.get(&Spot::Present(**id)).is_some_and(|it| it.properties.contains_key("CFrame"));
        let mut released: HashSet<Id> = joints.keys().copied().filter(is_written).collect();
        let mut pending: Vec<Id> = by_part.keys().filter(is_placed).copied().collect();
        let mut reached: HashSet<Id> = pending.iter().copied().collect();
        while let Some(part) = pending.pop() {
            for joint in &by_part[&part] {
                if self.holds_as_it_did(*joint, &joints[joint]) && !released.contains(joint) {
                    pending.extend(joints[joint].iter().filter(|end| reached.insert(**end)));
                } else {
                    released.insert(*joint);
                }
            }
        }

        for id in released.iter().filter(|id| self.stays(**id)) {
            let properties = &mut writes.entry(Spot::Present(*id)).or_default().properties;
            let is_enabled = properties.shift_remove(ENABLED).unwrap_or(true.into());
            properties.insert(ENABLED.to_owned(), is_enabled);
        }
        let off = Edits { properties: [(ENABLED.to_owned(), false.into())].into_iter().collect(), ..Edits::default() };
        released.into_iter().map(|id| (Spot::Present(id), off.clone())).collect()
    }

    /// Whether it has the same parts in the same pose in both places, so that moving one carries the other home.
    fn holds_as_it_did(&self, joint: Id, ends: &[Id]) -> bool {
        let then = Vec::from_iter(ends.iter().filter_map(|end| self.old_of(*end)));
        let poses = pose(self.present(), ends).zip(pose(self.old(), &then));
        self.stays(joint)
            && poses.is_some_and(|(now, then)| now.iter().zip(then).all(|(a, b)| (a - b).abs() < POSE_TOLERANCE))
    }
}
