//! Which parts share space with a shape. Terrain is never among them.

use std::collections::HashSet;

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
            let is_met = if margin > 0.0 { probe.is_within(margin.into(), &solid) } else { probe.overlaps(&solid) };
            is_met.then_some((part, solid.is_stand_in || probe.is_stand_in))
        };
        self.near(tree, world, &bounds.loosened(margin.max(0.0).into()), filter)
            .into_iter()
            .filter_map(overlap)
            .collect()
    }

    /// How far the parts must rise together to be clear of all others.
    pub fn clearance(&self, tree: &Tree, world: Id, parts: &[Id], filter: &Filter) -> f32 {
        let (solids, mut rise) = (Vec::from_iter(parts.iter().map(|part| self.solid(tree, *part))), 0.0);
        // Each pair counts once, so that it ends even where numbers are too large to add to.
        let mut cleared = HashSet::new();
        loop {
            let mut needed = Vec::new();
            for (own, solid) in parts.iter().zip(&solids) {
                let solid = solid.moved(Vector::Y * rise);
                let others = self.overlapping(tree, world, (&solid, 0.0), Fit::Exact, filter).into_iter();
                let others = others.filter(|(other, _)| cleared.insert((*own, *other)));
                needed.extend(others.filter_map(|(other, _)| height_above(&solid, &self.solid(tree, other))));
            }
            match needed.into_iter().filter(|height| *height > 0.0).reduce(f64::max) {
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
