//! Whether each edit is in effect, reverted or undone. The plugin knows, and the history keeps its last word.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use crate::bridge::Session;
use crate::protocol::ops::{HeldPatch, ListRevertible};
use crate::runtime::{Revertibility, Run, Runtime};
use crate::sync::lock;
use crate::toolkit::checkpoints::place_key;

/// By patch id.
type States = HashMap<String, Revertibility>;

/// What the history was last told about one place's patches.
#[derive(Default)]
pub(in crate::runtime) struct Stored(Mutex<States>);

/// `patches` are oldest first. A revert that is itself undone or reverted brings its patch back.
fn states_of(patches: Vec<HeldPatch>) -> States {
    let (mut states, mut reverted) = (States::new(), HashSet::new());
    for patch in patches.into_iter().rev() {
        let state = if patch.undone {
            Revertibility::Undone
        } else if reverted.contains(&patch.id) {
            Revertibility::Reverted
        } else {
            reverted.extend(patch.reverts);
            Revertibility::Available
        };
        states.insert(patch.id, state);
    }
    states
}

impl Runtime {
    pub(super) async fn update_revertibility(&self, runs: &mut [Run]) {
        let mut by_place: HashMap<String, Option<States>> = HashMap::new();
        for run in runs.iter_mut().filter(|run| run.revert.is_some_and(|state| state != Revertibility::Impossible)) {
            let Some(studio_id) = &run.studio_id else { continue };
            if !by_place.contains_key(studio_id) {
                let states = match self.services.bridge.session(studio_id) {
                    Some(session) => self.refresh_patch_states(&session).await,
                    None => Some(States::new()),
                };
                by_place.insert(studio_id.clone(), states);
            }
            let states = &by_place[studio_id];
            let has_snapshots = || self.services.checkpoints.edit(&run.run_id).is_ok_and(|edit| edit.is_some());
            let state = match (run.patch_id.as_ref().map(|id| states.as_ref()?.get(id)), run.revert) {
                (Some(Some(state)), _) => *state,
                (Some(None), Some(state @ (Revertibility::Undone | Revertibility::Reverted))) => state,
                _ if self.has_standing_revert(run) => Revertibility::Reverted,
                _ if states.is_none() || has_snapshots() && self.place_of(run).is_some() => Revertibility::Available,
                _ => Revertibility::Expired,
            };
            run.revert = Some(state);
            run.reverted_by.take_if(|_| state != Revertibility::Reverted);
        }
    }

    /// Asks the plugin, and stores what has changed, so that it outlasts the place's closing.
    pub(in crate::runtime) async fn refresh_patch_states(&self, session: &Session) -> Option<States> {
        let states = states_of(session.request(&ListRevertible {}).await.ok()?);
        let stored = self.patch_states.of(session);
        let before = std::mem::replace(&mut *lock(&stored.0), states.clone());
        for (patch_id, state) in &states {
            if before.get(patch_id).unwrap_or(&Revertibility::Available) != state {
                self.history.mark_patch(patch_id, *state);
            }
        }
        Some(states)
    }

    /// The open place that a run was made in, even if it has been closed and opened since.
    pub(super) fn place_of(&self, run: &Run) -> Option<Arc<Session>> {
        self.services.bridge.session(run.studio_id.as_ref()?).or_else(|| {
            let (key, mut places) = (self.services.checkpoints.edit(&run.run_id).ok()??.place, self.services.places());
            places.retain(|place| place_key(&place.info()) == key && place.info().connected);
            places.pop().filter(|_| places.is_empty())
        })
    }

    /// By the chain of `revertedBy` alone, which is all there is for code and in the first release's records.
    fn has_standing_revert(&self, run: &Run) -> bool {
        let reverter = |run: &Run| {
            self.history.run(run.reverted_by.as_ref()?).ok().filter(|it| it.revert != Some(Revertibility::Undone))
        };
        std::iter::successors(reverter(run), reverter).count() % 2 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revert_counts_only_while_it_is_in_effect() {
        use Revertibility::{Available, Reverted, Undone};
        let chain = |undone: [bool; 3]| {
            let patch = |n: usize| HeldPatch {
                id: n.to_string(),
                reverts: n.checked_sub(1).map(|earlier| earlier.to_string()),
                undone: undone[n],
            };
            let states = states_of((0..3).map(patch).collect());
            ["0", "1", "2"].map(|id| states[id])
        };
        assert_eq!(chain([false, false, false]), [Available, Reverted, Available]);
        assert_eq!(chain([false, false, true]), [Reverted, Available, Undone]);
        assert_eq!(chain([false, true, true]), [Available, Undone, Undone]);
    }
}
