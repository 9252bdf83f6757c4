//! What a patch will do to the game's scripts: which it cuts off from what they use, and what it makes wrong.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use studlink_analysis::references::{self, Use};
use studlink_analysis::types::{Key, Units};
use studlink_analysis::{Finding, Id, Resolved, rules};

use super::rehearsal::Rehearsal;
use super::survey::analyse;
use super::types::Typed;
use super::{Call, findings};
use crate::Result;
use crate::place::Patch;
use crate::place::failure::some_of;
use crate::place::order::natural;

/// A move or a rename of more than this many is not searched for uses that cannot be followed.
const MAX_DOUBTED: usize = 20;
/// How long a write waits for the types of the scripts that it writes, and then for those that depend on them.
const TIME_FOR_WRITTEN: Duration = Duration::from_secs(10);
const TIME_FOR_DEPENDENTS: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Foresight {
    /// Each script that it breaks, with the line of the first break.
    pub breaks: Vec<String>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

impl Call {
    /// It never fails, since no finding may block a write.
    pub(super) async fn foresee(&self, patch: &Patch) -> Foresight {
        self.try_to_foresee(patch).await.unwrap_or_else(|error| Foresight {
            notes: vec![format!("Not checked: what this does to scripts. {}", error.message)],
            ..Foresight::default()
        })
    }

    async fn try_to_foresee(&self, patch: &Patch) -> Result<Foresight> {
        if self.session()?.info().context.is_playtest() {
            return Ok(Foresight::default());
        }
        let Some(rehearsal) = self.rehearse(&patch.steps).await? else { return Ok(Foresight::default()) };
        let (rehearsal, effect) = analyse(move || {
            let effect = rehearsal.effect();
            (rehearsal, effect)
        })
        .await?;

        let (mut old, mut new) = (Typed::default(), Typed::default());
        for (scripts, time) in rehearsal.retyped(&effect).iter().zip([TIME_FOR_WRITTEN, TIME_FOR_DEPENDENTS]) {
            self.check_types(&effect.units_after, scripts, time, &mut new).await;
            // Where nothing is wrong now, it does not matter what was.
            let is_faulty = |script: &Id| new.verdicts.get(script).is_some_and(|it| !it.problems.is_empty());
            let was_there = |script: &Id| effect.units_before.keys.contains_key(script);
            let faulty: Vec<Id> = scripts.iter().copied().filter(is_faulty).filter(was_there).collect();
            self.check_types(&effect.units_before, &faulty, time, &mut old).await;
            new.keep_comparable(&faulty, &old);
        }
        analyse(move || rehearsal.judge(effect, &old, &new)).await
    }
}

/// What the tree alone shows of a patch.
struct Effect {
    /// For each script that it cuts off from something, the first line that fails.
    breaks: HashMap<Id, usize>,
    doubts: HashMap<Id, usize>,
    findings_before: Vec<Finding>,
    findings_after: Vec<Finding>,
    units_before: Arc<Units>,
    units_after: Arc<Units>,
}

impl Rehearsal {
    fn effect(&self) -> Effect {
        let before = Resolved::new(&self.survey.game);
        let mut after = Resolved::after(&self.after, Some(&before));
        let cut_off = std::mem::take(&mut after.strays);
        // A stray has kept its old value, which would hide what it now fails to find.
        if !cut_off.is_empty() {
            after = Resolved::new(&self.after);
        }
        Effect {
            breaks: cut_off.iter().rev().map(|stray| (stray.script, stray.line)).collect(),
            doubts: self.doubts(&before),
            findings_before: rules::scripts(&before),
            findings_after: rules::scripts(&after),
            units_before: Arc::new(Units::of(&before)),
            units_after: Arc::new(Units::of(&after)),
        }
    }

    /// The scripts whose types may have changed: those that are written, then the others, the nearest first.
    fn retyped(&self, Effect { units_before, units_after, .. }: &Effect) -> [Vec<Id>; 2] {
        let changed = units_after.keys.iter().filter(|(script, key)| units_before.keys.get(script) != Some(key));
        let is_written = |script: &Id| {
            self.survey
                .game
                .scripts
                .get(script)
                .is_none_or(|old| !Arc::ptr_eq(&old.code, &self.after.scripts[script].code))
        };
        let (written, mut others): (Vec<Id>, Vec<Id>) = changed.map(|(script, _)| *script).partition(is_written);
        let written_keys: HashSet<Key> = written.iter().map(|script| units_after.keys[script]).collect();
        let requires = |script: &Id| &units_after.by_key[&units_after.keys[script]].requires;
        others.sort_by_cached_key(|script| !requires(script).iter().any(|key| written_keys.contains(key)));
        [written, others]
    }

    fn judge(&self, effect: Effect, old_types: &Typed, new_types: &Typed) -> Foresight {
        let Effect { breaks, doubts, findings_before, findings_after, .. } = effect;
        // Some of Luau's messages name a line, which moves with an edit above it.
        let identity = |it: &Finding| {
            let mut parts = it.message.split(" line ");
            let start = parts.next();
            let rest = parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit()));
            (it.script, it.code, String::from_iter(start.into_iter().chain(rest)))
        };
        let mut old: HashMap<_, usize> = HashMap::new();
        for finding in findings_before.into_iter().chain(old_types.findings(&self.survey.game)) {
            *old.entry(identity(&finding)).or_default() += 1;
        }
        let is_new = |finding: &Finding| {
            let known = old.get_mut(&identity(finding)).filter(|left| **left > 0);
            // A broken script is named once.
            let is_told = finding.code.starts_with("missing-") && breaks.contains_key(&finding.script);
            known.map(|left| *left -= 1).is_none() && !is_told
        };
        let mut added =
            Vec::from_iter(findings_after.into_iter().chain(new_types.findings(&self.after)).filter(is_new));
        let errors = findings::errors(&findings::rows(&self.after, added.clone()));
        // The tools report syntax errors themselves.
        added.retain(|finding| finding.code != "syntax");
        let rows = findings::rows(&self.after, added);
        let mut notes = findings::notes("New finding", &rows);
        notes.extend(new_types.gaps(&self.after));

        let doubted = self.spell(doubts.into_iter().filter(|(script, _)| !breaks.contains_key(script)));
        if !doubted.is_empty() {
            notes.push(format!("These may use it in a way that cannot be followed: {}", some_of(doubted)));
        }
        Foresight { breaks: self.spell(breaks.into_iter()), errors, notes }
    }

    /// Only of modules and remotes, whose names seldom mean anything else.
    fn doubts(&self, before: &Resolved) -> HashMap<Id, usize> {
        let tree = &self.survey.game.tree;
        let is_telling =
            |id: &&Id| ["ModuleScript", "BaseRemoteEvent", "RemoteFunction"].iter().any(|it| tree.is_a(**id, it));
        let uses = |id: &Id| {
            let (target, uses) = (*id, references::find(before, *id, None));
            uses.into_iter().filter(move |it| it.kind == Use::Uncertain && it.script != target)
        };
        let doubts = self.displaced.iter().filter(is_telling).take(MAX_DOUBTED).flat_map(uses);
        let doubts: Vec<_> = doubts.filter(|it| self.after.tree.exists(it.script)).collect();
        doubts.into_iter().rev().map(|it| (it.script, it.line)).collect()
    }

    fn spell(&self, lines: impl Iterator<Item = (Id, usize)>) -> Vec<String> {
        let mut spelt: Vec<String> =
            lines.map(|(script, line)| format!("{}:{line}", self.after.tree.path(script))).collect();
        spelt.sort_by(|a, b| natural(a, b));
        spelt
    }
}
