//! Finds the changes that came about between calls, and so by the user, a teammate or another plugin.

use std::collections::HashSet;

use studlink_dom::Id;
use studlink_dom::differences::Differences;

use super::{Checkpoint, Checkpoints};
use crate::Result;
use crate::bridge::SessionInfo;
use crate::place::snapshot::{Comparison, Extent, Side, Snapshot};

/// Each instance that the differences are about, in both places.
fn concerned(comparison: &Comparison, differences: &Differences, inside: bool) -> [Vec<Id>; 2] {
    let Differences { added, removed, moved, renamed, changed, .. } = differences;
    let pairs = || moved.iter().chain(renamed).chain(changed.iter().map(|(pair, _)| pair));
    let whole = |side: &Side, tops: &[(Id, usize)]| {
        let subtree =
            |(top, _): &(Id, usize)| Vec::from_iter(side.tree.subtree(*top).take(if inside { usize::MAX } else { 1 }));
        Vec::from_iter(tops.iter().flat_map(subtree))
    };
    [
        whole(&comparison.old, removed).into_iter().chain(pairs().map(|pair| pair.old)).collect(),
        whole(&comparison.new, added).into_iter().chain(pairs().map(|pair| pair.new)).collect(),
    ]
}

impl Checkpoints {
    /// The paths of what was changed outside Studlink since the checkpoint, and that taking back `wanted` would touch.
    pub fn changed_by_others(
        &self,
        place: &SessionInfo,
        checkpoint: &Checkpoint,
        now: &Snapshot,
        (comparison, wanted): (&Comparison, &Differences),
    ) -> Result<Vec<String>> {
        // A handle follows an instance through a rename, and a path through a restart.
        let mut touched = HashSet::new();
        for (side, ids) in [&comparison.old, &comparison.new].into_iter().zip(concerned(comparison, wanted, true)) {
            let paths = side.paths();
            touched.extend(ids.into_iter().flat_map(|id| [side.handle(id), paths.of(id)]));
        }

        let (edits, present) = (self.edits_since(place, checkpoint)?, now.manifest().hash);
        let starts = [self.snapshot_of(checkpoint)?].into_iter().chain(edits.iter().map(|edit| edit.after.clone()));
        let ends = edits.iter().map(|edit| &edit.before).chain([&present]);
        let (mut found, mut listed) = (Vec::new(), HashSet::new());
        for (start, end) in starts.zip(ends).filter(|(start, end)| start != *end) {
            let stored = (*end != present).then(|| self.load(end)).transpose()?;
            let gap = Comparison::of(&self.load(&start)?, stored.as_ref().unwrap_or(now), Extent::Differing)?;
            let [removed, others] = concerned(&gap, &gap.differences, false);
            let removed = removed.into_iter().filter(|id| gap.differences.counterparts.new_of(*id).is_none());
            for (side, ids) in [(&gap.old, removed.collect()), (&gap.new, others)] {
                let paths = side.paths();
                let named = Vec::into_iter(ids).map(|id| (side.handle(id), paths.of(id)));
                let at_risk = named.filter(|(handle, path)| touched.contains(handle) || touched.contains(path));
                found.extend(at_risk.map(|(_, path)| path).filter(|path| listed.insert(path.clone())));
            }
        }
        Ok(found)
    }
}
