//! Parts as oriented boxes.

use std::array::from_fn;

use serde_json::{Value as Json, json};

use crate::place::Value;
use crate::place::item::Item;
use crate::place::value::Shape;
use crate::place::vectors::{Vector, cross, measured};

/// Parts that only touch, give or take the engine's precision, do not overlap.
const TOUCHING_STUDS: f64 = 0.002;

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn to_json(vector: Vector) -> Json {
    let [x, y, z] = vector.map(measured);
    json!({ "x": x, "y": y, "z": z })
}

/// Aligned with the world's axes.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    pub fn around(blocks: impl IntoIterator<Item = Block>) -> Option<Self> {
        blocks.into_iter().map(|block| block.bounds()).reduce(|a, b| Self {
            min: from_fn(|at| a.min[at].min(b.min[at])),
            max: from_fn(|at| a.max[at].max(b.max[at])),
        })
    }

    pub fn size(&self) -> Vector {
        from_fn(|at| self.max[at] - self.min[at])
    }

    pub fn center(&self) -> Vector {
        from_fn(|at| f64::midpoint(self.max[at], self.min[at]))
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|at| self.max[at].min(other.max[at]) - self.min[at].max(other.min[at]) > 0.0)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Block {
    center: Vector,
    axes: [Vector; 3],
    pub size: Vector,
}

impl Block {
    /// Of a part that was read with its `CFrame` and `Size`. Terrain has both, but is no box.
    pub fn of(item: &Item) -> Option<Self> {
        let (Value::Numbers(Shape::CFrame, frame), Value::Numbers(Shape::Vector3, size)) =
            (item.property("CFrame")?, item.property("Size")?)
        else {
            return None;
        };
        let is_part = item.property("Anchored").is_some() && item.class_name != "Terrain";
        let (frame, size): (&[f64; 12], Vector) = (frame[..].try_into().ok()?, size[..].try_into().ok()?);
        let block = Self {
            center: from_fn(|at| frame[at]),
            axes: from_fn(|column| from_fn(|row| frame[3 + row * 3 + column])),
            size,
        };
        (is_part && frame.iter().all(|number| number.is_finite())).then_some(block)
    }

    /// How far it reaches from its centre along a unit vector.
    fn reach(&self, direction: Vector) -> f64 {
        (0..3).map(|at| dot(self.axes[at], direction).abs() * self.size[at] / 2.0).sum()
    }

    fn bounds(&self) -> Bounds {
        let reach: Vector = from_fn(|axis| self.reach(from_fn(|at| f64::from(at == axis))));
        Bounds { min: from_fn(|at| self.center[at] - reach[at]), max: from_fn(|at| self.center[at] + reach[at]) }
    }

    /// Two boxes overlap unless a face's normal, or the normal of two edges, separates them.
    fn overlaps(&self, other: &Self) -> bool {
        let apart: Vector = from_fn(|at| other.center[at] - self.center[at]);
        let edges = self.axes.iter().flat_map(|own| other.axes.map(|theirs| cross(*own, theirs)));
        self.axes.into_iter().chain(other.axes).chain(edges).all(|axis| {
            let length = dot(axis, axis).sqrt();
            let unit = axis.map(|number| number / length);
            length < 1e-6 || self.reach(unit) + other.reach(unit) - dot(apart, unit).abs() > TOUCHING_STUDS
        })
    }
}

/// Up to `most` overlapping pairs, as positions in `blocks`, and how many pairs were compared.
pub fn overlaps(blocks: &[Block], most: usize) -> (Vec<(usize, usize)>, usize) {
    let mut sorted: Vec<(usize, Bounds)> = blocks.iter().map(Block::bounds).enumerate().collect();
    // Sweeping along the axis on which the parts are least crowded keeps few in hand at once.
    let whole = Bounds::around(blocks.iter().copied()).map_or([1.0; 3], |bounds| bounds.size());
    let crowding = |axis: usize| sorted.iter().map(|(_, bounds)| bounds.size()[axis]).sum::<f64>() / whole[axis];
    let axis = (0..3).min_by(|a, b| crowding(*a).total_cmp(&crowding(*b))).unwrap_or(0);
    sorted.sort_by(|a, b| a.1.min[axis].total_cmp(&b.1.min[axis]));

    let (mut pairs, mut compared) = (Vec::new(), 0);
    for (at, (first, bounds)) in sorted.iter().enumerate() {
        for (second, other) in sorted[at + 1..].iter().take_while(|(_, other)| other.min[axis] < bounds.max[axis]) {
            compared += 1;
            if bounds.overlaps(other) && blocks[*first].overlaps(&blocks[*second]) {
                pairs.push((*first.min(second), *first.max(second)));
                if pairs.len() >= most {
                    return (pairs, compared);
                }
            }
        }
    }
    (pairs, compared)
}
