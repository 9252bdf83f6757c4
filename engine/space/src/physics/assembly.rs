//! Unanchored parts that rigid joints hold together, and so move as one.

use glam::Vec3;
use parry3d_f64::mass_properties::MassProperties;
use rapier3d_f64::prelude::RigidBodyHandle;
use rbx_dom_weak::types::{CustomPhysicalProperties, PhysicalProperties};
use studlink_dom::{Frame, Id, Tree, materials};

use super::movers::Movers;
use super::walker::Gait;
use crate::Space;
use crate::solid::{narrow, pose_of, wide};

/// A part that is this far from where it was in its assembly has been moved within it.
const SHIFT_STUDS: f32 = 0.01;
const SHIFT_RADIANS: f64 = 0.002;

pub enum Drive {
    /// Another DataModel moves it, or nothing that is simulated does.
    None,
    Rigid(RigidBodyHandle),
    Walking(Gait),
}

pub struct Assembly {
    /// Each with its frame as seen from the first, which is the root.
    pub parts: Vec<(Id, Frame)>,
    /// With the part that it steers.
    pub humanoid: Option<(Id, Id)>,
    pub mass: f32,
    pub movers: Movers,
    pub drive: Drive,
}

pub fn material_of(tree: &Tree, part: Id) -> CustomPhysicalProperties {
    match tree.value(part, "CurrentPhysicalProperties") {
        Ok(PhysicalProperties::Custom(own)) => own,
        _ => materials::physical_properties("Plastic"),
    }
}

pub fn density_of(tree: &Tree, part: Id, root: Id) -> f64 {
    if part != root && tree.is_set(part, "Massless") { 0.0 } else { material_of(tree, part).density().into() }
}

fn humanoid_of(tree: &Tree, part: Id) -> Option<(Id, Id)> {
    let model = tree[part].parent.filter(|_| matches!(&tree[part].name[..], b"HumanoidRootPart" | b"Torso"))?;
    let is_steered = tree.child_named(model, b"HumanoidRootPart").is_none_or(|root| root == part);
    Some((tree.child_of_class(model, "Humanoid").filter(|_| is_steered)?, part))
}

/// In the frame of the root.
fn weigh(tree: &Tree, space: &Space, root: Id, parts: &[Id]) -> MassProperties {
    let inverse = tree.frame(root, "CFrame").inverse();
    let weighed = parts.iter().map(|part| {
        let solid = space.shape(tree, *part).at(inverse * tree.frame(*part, "CFrame"));
        solid.shape.mass_properties(density_of(tree, *part, root)).transform_by(&solid.pose)
    });
    weighed.sum()
}

/// Of an assembly, or of one part alone: its mass, the spin that an angular impulse adds to it, and its centre of mass.
pub fn response(tree: &Tree, space: &Space, (root, is_alone): (Id, bool), impulse: Vec3) -> (f32, Vec3, Vec3) {
    let parts = if is_alone { vec![root] } else { tree.parts_from(root) };
    let (body, pose) = (weigh(tree, space, root, &parts), pose_of(tree.frame(root, "CFrame")));
    let spin = pose.rotation * (body.reconstruct_inverse_inertia_matrix() * (pose.rotation.inverse() * wide(impulse)));
    (body.mass() as f32, narrow(spin), narrow(pose * body.local_com))
}

impl Assembly {
    pub fn of(tree: &Tree, space: &Space, root: Id) -> Self {
        let (parts, inverse) = (tree.parts_from(root), tree.frame(root, "CFrame").inverse());
        let humanoid = parts.iter().find_map(|part| humanoid_of(tree, *part));
        Self {
            humanoid,
            mass: weigh(tree, space, root, &parts).mass() as f32,
            movers: Movers::of(tree, &parts, humanoid.is_some()),
            parts: parts.into_iter().map(|part| (part, inverse * tree.frame(part, "CFrame"))).collect(),
            drive: Drive::None,
        }
    }

    /// Takes its parts to belong where they are now.
    pub fn measure(&mut self, tree: &Tree) {
        let inverse = tree.frame(self.root(), "CFrame").inverse();
        self.parts.iter_mut().for_each(|(part, offset)| *offset = inverse * tree.frame(*part, "CFrame"));
    }

    pub fn root(&self) -> Id {
        self.parts[0].0
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.parts.iter().map(|(part, _)| *part)
    }

    pub fn offset_of(&self, part: Id) -> Frame {
        self.parts.iter().find(|(own, _)| *own == part).map_or(Frame::IDENTITY, |(_, offset)| *offset)
    }

    /// Whether its parts still lie as they did to each other.
    pub fn is_in_shape(&self, tree: &Tree) -> bool {
        let root = tree.frame(self.root(), "CFrame");
        self.parts.iter().all(|(part, offset)| {
            let (expected, found) = (root * *offset, tree.frame(*part, "CFrame"));
            expected.position.distance(found.position) < SHIFT_STUDS && expected.angle_to(found) < SHIFT_RADIANS
        })
    }

    pub fn velocity(&self, tree: &Tree) -> Vec3 {
        tree.stored(self.root(), "Velocity").filter(|it: &Vec3| it.is_finite()).unwrap_or_default()
    }

    /// Says whether it has moved. Only the root keeps the velocities.
    pub fn place(&self, tree: &mut Tree, frame: Frame, velocity: Vec3, spin: Vec3) -> bool {
        let root = self.root();
        tree.store(root, "Velocity", velocity);
        tree.store(root, "RotVelocity", spin);
        let has_moved = tree.frame(root, "CFrame") != frame;
        if has_moved {
            tree.store(root, "CFrame", frame);
            self.parts[1..].iter().for_each(|(part, offset)| tree.store(*part, "CFrame", frame * *offset));
        }
        has_moved
    }
}
