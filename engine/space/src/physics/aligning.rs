//! AlignPosition and AlignOrientation. As recorded, each is a spring that just fails to overshoot.

use glam::{Quat, Vec3};
use studlink_dom::{Frame, Id, Tree};

use super::FRAME_SECONDS;

/// Radians a second, for each unit of `Responsiveness`.
const STIFFNESS: f32 = 0.5;
/// It closes any gap in one frame.
const RIGID: f32 = 1e5;

fn frame_of(tree: &Tree, constraint: Id, end: &str) -> Option<Frame> {
    tree.value(tree.target(constraint, end)?, "WorldCFrame").ok()
}

/// Where its first attachment is, and where that should be. `own` is the goal of one that has a single attachment.
fn ends(tree: &Tree, constraint: Id, own: Frame) -> Option<[Frame; 2]> {
    let is_single = tree.item_name(constraint, "Mode") == Some("OneAttachment");
    let goal = if is_single { own } else { frame_of(tree, constraint, "Attachment1")? };
    Some([frame_of(tree, constraint, "Attachment0")?, goal])
}

/// The speed that it wants at the end of this frame. `limit` names the property that caps it.
fn spring(tree: &Tree, constraint: Id, gap: Vec3, speed: Vec3, limit: &str) -> Vec3 {
    let number = |name| tree.stored::<f32>(constraint, name).unwrap_or_default();
    let (rate, most) = match tree.is_set(constraint, "RigidityEnabled") {
        true => (RIGID, f32::INFINITY),
        false => (number("Responsiveness").clamp(0.0, RIGID) * STIFFNESS, number(limit).max(0.0)),
    };
    ((speed + gap * rate * rate * FRAME_SECONDS) / (1.0 + rate * FRAME_SECONDS).powi(2)).clamp_length_max(most)
}

pub fn wanted_velocity(tree: &Tree, constraint: Id, velocity: Vec3) -> Option<Vec3> {
    let [own, goal] = ends(tree, constraint, Frame::at(tree.stored(constraint, "Position")?))?;
    Some(spring(tree, constraint, goal.position - own.position, velocity, "MaxVelocity"))
}

pub fn wanted_spin(tree: &Tree, constraint: Id, spin: Vec3) -> Option<Vec3> {
    let [own, goal] = ends(tree, constraint, tree.frame(constraint, "CFrame"))?;
    let turn = Quat::from_mat3(&(goal.rotation * own.rotation.transpose())).normalize();
    let shortest = if turn.w < 0.0 { -turn } else { turn };
    Some(spring(tree, constraint, shortest.to_scaled_axis(), spin, "MaxAngularVelocity"))
}
