//! The forces and constraints that act on an assembly. Those that push or align it are simulated.

use std::collections::HashSet;

use glam::Vec3;
use studlink_dom::{Frame, Id, Tree};

use super::{FRAME_SECONDS, aligning};

const PUSHING: [&str; 5] = ["AlignPosition", "BodyForce", "BodyVelocity", "LinearVelocity", "VectorForce"];
const TURNING: [&str; 5] = ["AlignOrientation", "AngularVelocity", "BodyAngularVelocity", "BodyGyro", "Torque"];

#[derive(Default)]
pub struct Movers {
    pushing: Vec<Id>,
    aligning: Vec<Id>,
    /// Any of these keeps it from turning.
    pub unsimulated: Vec<Id>,
    /// One of those does more than turn it, so it does not move either.
    pub is_held: bool,
}

fn is_among(tree: &Tree, id: Id, classes: &[&str]) -> bool {
    classes.contains(&tree[id].class.name.as_str())
}

impl Movers {
    /// A humanoid turns itself.
    pub fn of(tree: &Tree, parts: &[Id], has_humanoid: bool) -> Self {
        let own = HashSet::<Id>::from_iter(parts.iter().copied());
        let acts = |id: &Id| {
            let ends = tree.parts_of(*id).map(|end| end.is_some_and(|part| own.contains(&part)));
            let is_live = tree.is_set(*id, "Enabled") && tree.world_of(*id).is_some();
            // The second attachment of these is only their goal.
            let is_goal = !ends[0] && (is_among(tree, *id, &PUSHING) || is_among(tree, *id, &TURNING));
            tree.is_a(*id, "Constraint") && is_live && !tree.is_rigid(*id) && ends != [true; 2] && !is_goal
        };
        let mut found = Vec::new();
        for part in parts {
            found.extend(tree.children(*part).filter(|child| tree.is_a(*child, "BodyMover")));
            found.extend(tree.joints_of(*part).into_iter().filter(acts));
        }
        let mut movers = Self::default();
        for id in found {
            let is_plain = !["ReactionForceEnabled", "ReactionTorqueEnabled", "PrimaryAxisOnly"]
                .iter()
                .any(|it| tree.is_set(id, it))
                && tree.item_name(id, "AlignType").is_none_or(|kind| kind == "AllAxes")
                && tree.item_name(id, "VelocityConstraintMode") != Some("Plane");
            if is_plain && is_among(tree, id, &PUSHING) {
                movers.pushing.push(id);
            } else if is_plain && !has_humanoid && tree.is_a(id, "AlignOrientation") {
                movers.aligning.push(id);
            } else {
                movers.unsimulated.push(id);
                movers.is_held |= !is_among(tree, id, &TURNING);
            }
        }
        movers
    }

    pub fn is_empty(&self) -> bool {
        self.pushing.is_empty() && self.aligning.is_empty()
    }

    /// What they add in one frame to the `velocity` that it would otherwise end with. It has started with `before`.
    pub fn push(&self, tree: &Tree, before: Vec3, velocity: Vec3, mass: f32) -> Vec3 {
        let per_force = FRAME_SECONDS / mass.max(f32::MIN_POSITIVE);
        let add = |added, id: &Id| added + push(tree, *id, before, velocity + added, per_force);
        Some(self.pushing.iter().fold(Vec3::ZERO, add)).filter(|it| it.is_finite()).unwrap_or_default()
    }

    /// The spin that they leave it with, if they turn it.
    pub fn turn(&self, tree: &Tree, spin: Vec3, inertia: f32) -> Option<Vec3> {
        let id = *self.aligning.last()?;
        let torque = tree.stored::<f32>(id, "MaxTorque").filter(|_| !tree.is_set(id, "RigidityEnabled"));
        let most = torque.unwrap_or(f32::INFINITY).max(0.0) * FRAME_SECONDS / inertia.max(f32::MIN_POSITIVE);
        Some(spin + (aligning::wanted_spin(tree, id, spin)? - spin).clamp_length_max(most)).filter(|it| it.is_finite())
    }
}

fn push(tree: &Tree, mover: Id, before: Vec3, velocity: Vec3, per_force: f32) -> Vec3 {
    let vector = |name| tree.stored::<Vec3>(mover, name).unwrap_or_default();
    let number = |name| tree.stored::<f32>(mover, name).unwrap_or_default();
    let base = tree.item_name(mover, "RelativeTo").and_then(|end| tree.target(mover, end));
    let turn = base.and_then(|end| tree.value::<Frame>(end, "WorldCFrame").ok()).unwrap_or(Frame::IDENTITY).rotation;
    let within = |change: Vec3, forces: Vec3| change.min(forces.abs() * per_force).max(-forces.abs() * per_force);
    match tree[mover].class.name.as_str() {
        "BodyForce" | "VectorForce" => turn * vector("Force") * per_force,
        "BodyVelocity" => within(vector("Velocity") - velocity, vector("MaxForce")),
        "AlignPosition" => {
            let change = aligning::wanted_velocity(tree, mover, before).map_or(Vec3::ZERO, |wanted| wanted - velocity);
            match tree.item_name(mover, "ForceLimitMode") {
                _ if tree.is_set(mover, "RigidityEnabled") => change,
                Some("PerAxis") => within(change, vector("MaxAxesForce")),
                _ => change.clamp_length_max(number("MaxForce").max(0.0) * per_force),
            }
        }
        _ => {
            let line = turn * vector("LineDirection").normalize_or_zero();
            let change = match tree.item_name(mover, "VelocityConstraintMode") {
                Some("Line") => line * (number("LineVelocity") - velocity.dot(line)),
                _ => turn * vector("VectorVelocity") - velocity,
            };
            match (tree.stored(mover, "ForceLimitsEnabled"), tree.item_name(mover, "ForceLimitMode")) {
                (Some(false), _) => change,
                (_, Some("PerAxis")) => turn * within(turn.transpose() * change, vector("MaxAxesForce")),
                _ => change.clamp_length_max(number("MaxForce").max(0.0) * per_force),
            }
        }
    }
}
