//! Boxes within boxes, four to a node, so that a ray is tried against four at once.

use glam::{Vec3A, Vec4};

const LEAF: u32 = 1 << 31;
/// Past this depth a node is only ever halved, which bounds the stack of a walk.
const MAX_UNEVEN_DEPTH: u32 = 12;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const NONE: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN };

    pub fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::NONE, |bounds, point| bounds.with(Self { min: point, max: point }))
    }

    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3A {
        self.max - self.min
    }

    pub fn corners(self) -> [Vec3A; 8] {
        [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|bits| Vec3A::select(glam::BVec3A::from([1, 2, 4].map(|bit| bits & bit != 0)), self.max, self.min))
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3A,
    pub direction: Vec3A,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }
}

struct Node {
    /// The least X, Y and Z of each child, then the greatest.
    sides: [Vec4; 6],
    children: [u32; 4],
}

#[derive(Default)]
pub struct Bvh(Vec<Node>);

type Leaf = (Bounds, u32);

fn bounds_of(leaves: &[Leaf]) -> Bounds {
    leaves.iter().fold(Bounds::NONE, |all, (own, _)| all.with(*own))
}

/// Large things, as a baseplate is, are set apart, or every box over them would be as large.
fn split(leaves: &mut [Leaf], depth: u32) -> (&mut [Leaf], &mut [Leaf]) {
    let half = leaves.len() / 2;
    if leaves.len() > 2 {
        let size = bounds_of(leaves).size();
        let (axis, mut large) = (size.max_position(), 0);
        for index in (0..leaves.len()).take_while(|_| depth < MAX_UNEVEN_DEPTH) {
            if leaves[index].0.size()[axis] > size[axis] * 0.6 {
                leaves.swap(large, index);
                large += 1;
            }
        }
        if (1..half).contains(&large) {
            return leaves.split_at_mut(large);
        }
        leaves.select_nth_unstable_by(half, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
    }
    leaves.split_at_mut(half)
}

impl Bvh {
    pub fn new(bounds: impl Iterator<Item = Bounds>) -> Self {
        let (mut bvh, mut leaves) = (Self::default(), Vec::from_iter(bounds.zip(0..)));
        if !leaves.is_empty() {
            bvh.add(&mut leaves, 0);
            bvh.0.shrink_to_fit();
        }
        bvh
    }

    fn add(&mut self, leaves: &mut [Leaf], depth: u32) -> (Bounds, u32) {
        let index = self.0.len();
        self.0.push(Node { sides: [Vec4::ZERO; 6], children: [0; 4] });
        let (first, second) = split(leaves, depth);
        let ((a, b), (c, d)) = (split(first, depth), split(second, depth));
        let children = [a, b, c, d].map(|group| match group {
            [] => (Bounds::NONE, LEAF),
            [(bounds, leaf)] => (*bounds, *leaf | LEAF),
            _ => self.add(group, depth + 1),
        });
        let side = |at: usize| Vec4::from(children.map(|(it, _)| if at < 3 { it.min[at] } else { it.max[at - 3] }));
        self.0[index] = Node { sides: std::array::from_fn(side), children: children.map(|(_, child)| child) };
        (bounds_of(&children), index as u32)
    }

    /// Gives `meet` each leaf that the ray may reach, with how far it reaches. `meet` says how far it reaches now.
    #[inline]
    pub fn walk(&self, ray: &Ray, mut reach: f32, mut meet: impl FnMut(usize, f32) -> f32) {
        // No side is ever multiplied by infinity, which could give no number.
        let steps = ray.direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let entries = [0, 1, 2].map(|axis| if steps[axis] < 0.0 { axis + 3 } else { axis });
        let (origin, steps) = (ray.origin.to_array().map(Vec4::splat), steps.to_array().map(Vec4::splat));
        let (mut stack, mut height) = ([(0.0, 0); 96], usize::from(!self.0.is_empty()));
        while height > 0 {
            height -= 1;
            let (distance, child) = stack[height];
            if distance >= reach {
                continue;
            } else if child & LEAF != 0 {
                reach = meet((child & !LEAF) as usize, reach);
                continue;
            }
            let (node, mut near, mut far) = (&self.0[child as usize], Vec4::ZERO, Vec4::splat(reach));
            for axis in 0..3 {
                near = near.max((node.sides[entries[axis]] - origin[axis]) * steps[axis]);
                far = far.min((node.sides[(entries[axis] + 3) % 6] - origin[axis]) * steps[axis]);
            }
            let (mut met, near, floor) = (near.cmple(far).bitmask(), near.to_array(), height);
            while met != 0 {
                let (lane, mut at) = (met.trailing_zeros() as usize & 3, height);
                // The nearest ends up on top.
                while at > floor && stack[at - 1].0 < near[lane] {
                    (stack[at], at) = (stack[at - 1], at - 1);
                }
                (stack[at], height, met) = ((near[lane], node.children[lane]), height + 1, met & (met - 1));
            }
        }
    }
}
