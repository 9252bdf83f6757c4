//! Where a ray meets a shape. All but meshes reach from -1 to 1, and a ray from inside meets none of those.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::bvh::{Bounds, Bvh, Ray};

#[derive(Clone)]
pub enum Shape {
    Block,
    Ball,
    /// Along X.
    Cylinder,
    Mesh(Arc<Mesh>),
}

#[derive(Clone, Copy)]
pub struct Meeting {
    pub distance: f32,
    /// Of any length.
    pub normal: Vec3A,
}

pub struct Mesh {
    /// A corner, and the two edges from it.
    triangles: Vec<[Vec3A; 3]>,
    bvh: Bvh,
}

/// It is given as a corner and the two edges from it. Also gives how far along each edge it is met.
#[inline]
pub fn meet_triangle([corner, first, second]: [Vec3A; 3], ray: &Ray, reach: f32) -> Option<(Meeting, Vec2)> {
    let (offset, across) = (ray.origin - corner, ray.direction.cross(second));
    let (scale, up) = (first.dot(across).recip(), offset.cross(first));
    let (shares, distance) = (Vec2::new(offset.dot(across), ray.direction.dot(up)) * scale, second.dot(up) * scale);
    // A little over its edges, so that no ray slips between two.
    let is_within = shares.cmpge(Vec2::splat(-1e-4)).all() && shares.element_sum() <= 1.0001;
    (is_within && distance > 0.0 && distance < reach)
        .then(|| (Meeting { distance, normal: first.cross(second) * scale.signum() }, shares))
}

impl Mesh {
    pub fn new(corners: Vec<[Vec3A; 3]>) -> Self {
        let bvh = Bvh::new(corners.iter().map(|corners| Bounds::around(*corners)));
        Self { bvh, triangles: corners.into_iter().map(|[a, b, c]| [a, b - a, c - a]).collect() }
    }

    fn of_hull(corners: &[[f32; 3]]) -> Arc<Self> {
        let triangles = studlink_space::hull_around(corners).into_iter().map(|it| it.map(Vec3A::from));
        Arc::new(Self::new(triangles.collect()))
    }

    pub fn meet(&self, ray: &Ray, reach: f32) -> Option<Meeting> {
        let mut nearest = None;
        self.bvh.walk(ray, reach, |index, reach| {
            let Some((meeting, _)) = meet_triangle(self.triangles[index], ray, reach) else { return reach };
            nearest.insert(meeting).distance
        });
        nearest
    }
}

fn on_base(top: &[[f32; 3]]) -> Arc<Mesh> {
    Mesh::of_hull(&[&[[-1.0, -1.0, -1.0], [1.0, -1.0, -1.0], [1.0, -1.0, 1.0], [-1.0, -1.0, 1.0]], top].concat())
}

static WEDGE: LazyLock<Arc<Mesh>> = LazyLock::new(|| on_base(&[[-1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]));
static CORNER_WEDGE: LazyLock<Arc<Mesh>> = LazyLock::new(|| on_base(&[[1.0, 1.0, -1.0]]));
/// An upright cylinder with rounded rims.
static HEAD: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let rings = [(0.6, 1.0), (0.88, 0.85), (1.0, 0.55), (1.0, -0.55), (0.88, -0.85), (0.6, -1.0)];
    let turns = (0..20).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 20.0));
    Mesh::of_hull(&Vec::from_iter(
        turns.flat_map(|turn| rings.map(|(radius, y)| [turn.x * radius, y, turn.y * radius])),
    ))
});

/// Where a ray enters and leaves the ball of radius one.
fn through_ball(origin: Vec3A, direction: Vec3A) -> (f32, f32) {
    // From the nearest point, since far from a small ball the usual sum has no digits left.
    let squared = direction.length_squared().max(1e-30);
    let middle = -origin.dot(direction) / squared;
    let half = ((1.0 - (origin + direction * middle).length_squared()) / squared).sqrt();
    (middle - half, middle + half)
}

impl Shape {
    /// By the name of a `PartType` or a `MeshType`.
    pub fn named(name: &str) -> Self {
        match name {
            "Ball" | "Sphere" => Self::Ball,
            "Cylinder" => Self::Cylinder,
            "Wedge" => Self::Mesh(WEDGE.clone()),
            "CornerWedge" => Self::Mesh(CORNER_WEDGE.clone()),
            "Head" => Self::Mesh(HEAD.clone()),
            _ => Self::Block,
        }
    }

    #[inline]
    pub fn meet(&self, ray: &Ray, reach: f32) -> Option<Meeting> {
        let slabs = || {
            let steps = ray.direction.recip();
            let (middle, half) = (-ray.origin * steps, steps.abs());
            // A ray along a side is between the two for ever, or never.
            let along = Vec3A::select(ray.origin.abs().cmplt(Vec3A::ONE), Vec3A::MAX, Vec3A::MIN);
            let is_along = half.cmpgt(Vec3A::splat(1e20));
            (Vec3A::select(is_along, -along, middle - half), Vec3A::select(is_along, along, middle + half))
        };
        let (entry, exit, normal) = match self {
            Self::Mesh(mesh) => return mesh.meet(ray, reach),
            Self::Block => {
                let (entries, exits) = slabs();
                let entry = entries.max_element();
                (
                    entry,
                    exits.min_element(),
                    Vec3A::select(entries.cmpeq(Vec3A::splat(entry)), -ray.direction.signum(), Vec3A::ZERO),
                )
            }
            Self::Ball => {
                let (entry, exit) = through_ball(ray.origin, ray.direction);
                (entry, exit, ray.at(entry))
            }
            Self::Cylinder => {
                let flat = |it: Vec3A| Vec3A::from((it.yz(), 0.0));
                let ((entry, exit), (ends, exits)) = (through_ball(flat(ray.origin), flat(ray.direction)), slabs());
                let normal = if ends.x > entry { Vec3A::X * -ray.direction.x } else { ray.at(entry).with_x(0.0) };
                (if entry.is_nan() { entry } else { entry.max(ends.x) }, exit.min(exits.x), normal)
            }
        };
        (entry > 0.0 && entry <= exit && entry < reach).then_some(Meeting { distance: entry, normal })
    }
}
