//! Loose assemblies, on rapier. What they run into gets a collider only once one of them is near it.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::{Pose, Vector};
use rapier3d_f64::geometry::SolverContacts;
use rapier3d_f64::pipeline::{ContactModificationContext, PhysicsWorld};
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, Group as Bits, InteractionGroups, InteractionTestMode, PhysicsHooks,
    RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use rbx_dom_weak::{AHashMap, types::CustomPhysicalProperties};
use studlink_dom::{Frame, Id, Tree};

use super::FRAME_SECONDS;
use super::assembly::{Assembly, density_of, material_of};
use crate::solid::{frame_of, narrow, pose_of, wide};
use crate::{Solid, Space};

const STUDS_PER_METRE: f64 = 3.57;
/// Slower than this, a body that lands does not bounce, so that it comes to rest.
const MIN_BOUNCE_SPEED: f64 = 6.0;
/// Points of contact that differ by less than this meet at once.
const FLAT_STUDS: f64 = 0.02;

struct Surface {
    part: Id,
    material: CustomPhysicalProperties,
    /// Of an anchored part, which makes it a conveyor.
    velocity: Vector,
}

#[derive(Default)]
struct Surfaces(AHashMap<ColliderHandle, Surface>);

/// rapier bounces at one point after another, so that a box which lands flat would fly off askew.
fn merge_nearest(points: &mut SolverContacts) {
    let nearest = points.iter().map(|point| point.dist).fold(f64::INFINITY, f64::min);
    points.retain(|point| point.dist < nearest + FLAT_STUDS);
    let sum =
        points.iter().fold([Vector::ZERO; 2], |[first, second], point| [first + point.anchor1, second + point.anchor2]);
    let middle = sum.map(|anchor| anchor / points.len() as f64);
    points.truncate(1);
    points.iter_mut().for_each(|point| [point.anchor1, point.anchor2] = middle);
}

impl PhysicsHooks for Surfaces {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [Some(first), Some(second)] = [context.collider1, context.collider2].map(|it| self.0.get(&it)) else {
            return;
        };
        let speed = |body: Option<RigidBodyHandle>| body.map_or(Vector::ZERO, |it| context.bodies[it].linvel());
        let closing = speed(context.rigid_body1) - speed(context.rigid_body2);
        let Some(contact) = context.rigid_mut() else { return };
        let mix = |pick: fn(&CustomPhysicalProperties) -> [f32; 2]| {
            let ([a, a_weight], [b, b_weight]) = (pick(&first.material), pick(&second.material));
            f64::from((a * a_weight + b * b_weight) / (a_weight + b_weight).max(f32::MIN_POSITIVE))
        };
        *contact.friction = mix(|it| [it.friction(), it.friction_weight()]);
        let bounces = closing.dot(*contact.normal) > MIN_BOUNCE_SPEED;
        *contact.restitution = if bounces { mix(|it| [it.elasticity(), it.elasticity_weight()]) } else { 0.0 };
        if bounces {
            merge_nearest(contact.solver_contacts);
        }
        let belt = first.velocity - second.velocity;
        contact.solver_contacts.iter_mut().for_each(|point| point.tangent_velocity = belt);
    }
}

pub struct Rigid {
    world: PhysicsWorld,
    surfaces: Surfaces,
    /// The parts that something else moves, or nothing does.
    scenery: BTreeMap<Id, RigidBodyHandle>,
    /// By the address of a chunk's skin.
    terrain: AHashMap<usize, RigidBodyHandle>,
}

impl Default for Rigid {
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.length_unit = STUDS_PER_METRE;
        world.integration_parameters.contact_recycling = false;
        Self { world, surfaces: Surfaces::default(), scenery: BTreeMap::new(), terrain: AHashMap::default() }
    }
}

pub struct Motion {
    pub root: Id,
    pub frame: Frame,
    pub velocity: Vec3,
    pub spin: Vec3,
}

fn root_of(body: &RigidBody) -> Id {
    Id(body.user_data as u32)
}

impl Rigid {
    fn attach(&mut self, body: RigidBodyHandle, tree: &Tree, space: &Space, part: Id, solid: Solid, density: f64) {
        let group = space.groups.of(tree, part);
        let mask = if tree.is_set(part, "CanCollide") { group.mask } else { 0 };
        let [own, met] = [group.bit, mask].map(Bits::from_bits_retain);
        let collider = ColliderBuilder::new(solid.shape)
            .position(solid.pose)
            .density(density)
            .collision_groups(InteractionGroups::new(own, met, InteractionTestMode::And))
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let belt = tree.stored(part, "Velocity").filter(|it: &Vec3| it.is_finite() && tree.is_set(part, "Anchored"));
        let surface = Surface { part, material: material_of(tree, part), velocity: wide(belt.unwrap_or_default()) };
        self.surfaces.0.insert(self.world.insert_collider(collider, Some(body)), surface);
    }

    pub fn add(&mut self, tree: &Tree, space: &Space, assembly: &Assembly) -> RigidBodyHandle {
        let root = assembly.root();
        let kind = RigidBodyBuilder::dynamic().ccd_enabled(true).user_data(root.0.into());
        let body =
            self.world.insert_body(if assembly.movers.unsimulated.is_empty() { kind } else { kind.lock_rotations() });
        for &(part, offset) in &assembly.parts {
            self.remove_scenery(part);
            self.attach(body, tree, space, part, space.shape(tree, part).at(offset), density_of(tree, part, root));
        }
        self.read(tree, assembly, body);
        body
    }

    /// Takes over what a script has done to the assembly.
    pub fn read(&mut self, tree: &Tree, assembly: &Assembly, body: RigidBodyHandle) {
        let (root, body) = (assembly.root(), &mut self.world.bodies[body]);
        body.set_position(pose_of(tree.frame(root, "CFrame")), true);
        body.set_linvel(wide(assembly.velocity(tree)), true);
        body.set_angvel(
            wide(tree.stored(root, "RotVelocity").filter(|it: &Vec3| it.is_finite()).unwrap_or_default()),
            true,
        );
    }

    pub fn remove(&mut self, body: RigidBodyHandle) {
        for collider in self.world.bodies[body].colliders() {
            self.surfaces.0.remove(collider);
        }
        self.world.remove_body(body);
    }

    pub fn add_scenery(&mut self, tree: &Tree, space: &Space, part: Id) {
        if !self.scenery.contains_key(&part) {
            let kind = match tree.is_set(part, "Anchored") {
                true => RigidBodyBuilder::fixed(),
                false => RigidBodyBuilder::kinematic_position_based(),
            };
            let body = self.world.insert_body(kind.pose(pose_of(tree.frame(part, "CFrame"))));
            self.attach(body, tree, space, part, space.shape(tree, part), 1.0);
            self.scenery.insert(part, body);
        }
    }

    pub fn add_terrain(&mut self, tree: &Tree, space: &Space, terrain: Id, solid: &Solid) {
        let key = std::ptr::from_ref(solid).addr();
        if !self.terrain.contains_key(&key) {
            let body = self.world.insert_body(RigidBodyBuilder::fixed());
            self.attach(body, tree, space, terrain, solid.clone(), 0.0);
            self.terrain.insert(key, body);
        }
    }

    pub fn remove_scenery(&mut self, part: Id) {
        self.scenery.remove(&part).into_iter().for_each(|body| self.remove(body));
    }

    pub fn remove_all_scenery(&mut self) {
        let terrain = std::mem::take(&mut self.terrain).into_values();
        std::mem::take(&mut self.scenery).into_values().chain(terrain).for_each(|body| self.remove(body));
    }

    /// An anchored part jumps, and so carries nothing along. So does any part that has gone far.
    pub fn move_scenery(&mut self, tree: &Tree, part: Id) {
        let Some(body) = self.scenery.get(&part).map(|body| &mut self.world.bodies[*body]) else { return };
        let pose = pose_of(tree.frame(part, "CFrame"));
        match body.is_kinematic() && body.translation().distance(pose.translation) < STUDS_PER_METRE {
            true => body.set_next_kinematic_position(pose),
            false => self.remove_scenery(part),
        }
    }

    pub fn wake(&mut self, body: RigidBodyHandle) {
        self.world.wake_up(body, true);
    }

    pub fn is_empty(&self) -> bool {
        self.world.bodies.len() == self.scenery.len() + self.terrain.len()
    }

    pub fn set_force(&mut self, body: RigidBodyHandle, change_of_velocity: Vec3) {
        let body = &mut self.world.bodies[body];
        body.reset_forces(false);
        body.add_force(wide(change_of_velocity / FRAME_SECONDS) * body.mass(), true);
    }

    /// About the axis on which it is hardest to turn.
    pub fn inertia(&self, body: RigidBodyHandle) -> f32 {
        self.world.bodies[body].mass_properties().local_mprops.principal_inertia().max_element() as f32
    }

    pub fn set_spin(&mut self, body: RigidBodyHandle, spin: Vec3) {
        self.world.bodies[body].set_angvel(wide(spin), true);
    }

    pub fn set_gravity(&mut self, gravity: f32) {
        let gravity = Vector::NEG_Y * f64::from(gravity);
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
    }

    /// The room that a body can reach in this frame, unless it sleeps.
    pub fn reach(&self, body: RigidBodyHandle) -> Option<Aabb> {
        let body = Some(&self.world.bodies[body]).filter(|body| !body.is_sleeping())?;
        let bounds = |handle: &ColliderHandle| {
            let collider = &self.world.colliders[*handle];
            collider
                .shape()
                .compute_aabb(&(body.position() * collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY)))
        };
        let room = body.colliders().iter().map(bounds).reduce(|a, b| a.merged(&b))?;
        let margin = 1.0 + body.linvel().length() * f64::from(FRAME_SECONDS);
        Some(room.loosened(margin)).filter(|room| room.mins.is_finite() && room.maxs.is_finite())
    }

    pub fn step(&mut self) {
        self.world.step_with_events(&self.surfaces, &());
    }

    pub fn motion(&self, body: RigidBodyHandle) -> Motion {
        let body = &self.world.bodies[body];
        let (velocity, spin) = (narrow(body.linvel()), narrow(body.angvel()));
        Motion { root: root_of(body), frame: frame_of(*body.position()), velocity, spin }
    }

    /// The roots of the bodies that do not sleep.
    pub fn awake(&self) -> impl Iterator<Item = Id> + '_ {
        self.world.active_bodies().filter(|(_, body)| body.is_dynamic()).map(|(_, body)| root_of(body))
    }

    /// The pairs of parts that have pushed on each other in the last step, though they may have bounced apart since.
    pub fn impacts(&self) -> impl Iterator<Item = [Id; 2]> + '_ {
        let pairs = self.world.narrow_phase.contact_pairs().filter(|pair| pair.total_impulse_magnitude() > 0.0);
        let part = |collider| self.surfaces.0.get(&collider).map(|surface| surface.part);
        pairs.filter_map(move |pair| Some([part(pair.collider1)?, part(pair.collider2)?]))
    }
}
