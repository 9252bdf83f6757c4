//! Which parts share space with a shape. Terrain is never among them.

use parry3d_f64::bounding_volume::BoundingVolume;
use parry3d_f64::math::Vector;
use studlink_dom::{Id, Tree};

use crate::casts::sweep;
use crate::{Filter, Solid, Space};

/// How much of a part counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Bounds,
    Exact,
}

impl Space {
    /// Each with whether it was taken for its box, since the file does not hold its hulls.
    pub fn overlapping(
        &self,
        tree: &Tree,
        world: Id,
        (probe, margin): (&Solid, f32),
        fit: Fit,
        filter: &Filter,
    ) -> Vec<(Id, bool)> {
        let Some(bounds) = probe.bounds() else { return Vec::new() };
        let overlap = |part: Id| {
            let solid = if fit == Fit::Exact { self.solid(tree, part) } else { Solid::around(tree, part) };
            probe.overlaps(&solid, margin.into()).then_some((part, solid.is_stand_in || probe.is_stand_in))
        };
        self.near(tree, world, &bounds.loosened(margin.into()), filter).into_iter().filter_map(overlap).collect()
    }

    /// How far the parts must rise together to be clear of all others.
    pub fn clearance(&self, tree: &Tree, world: Id, parts: &[Id], filter: &Filter) -> f32 {
        let (solids, mut rise) = (Vec::from_iter(parts.iter().map(|part| self.solid(tree, *part))), 0.0);
        loop {
            let needed = solids.iter().flat_map(|solid| {
                let own = solid.moved(Vector::Y * rise);
                let others = self.overlapping(tree, world, (&own, 0.0), Fit::Exact, filter);
                others.into_iter().filter_map(move |(other, _)| height_above(&own, &self.solid(tree, other)))
            });
            match needed.filter(|height| *height > 0.0).reduce(f64::max) {
                Some(height) => rise += height,
                None => return rise as f32,
            }
        }
    }
}

/// How far `own` must rise to rest on `other`, which it overlaps.
fn height_above(own: &Solid, other: &Solid) -> Option<f64> {
    let clear = other.bounds()?.maxs.y - own.bounds()?.mins.y + 1.0;
    Some(clear - sweep(&own.moved(Vector::Y * clear), -Vector::Y, clear, other)?.time_of_impact)
}
