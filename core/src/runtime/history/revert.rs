//! Taking runs back, one or many at once.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Filter;
use crate::place::outcome::Diff;
use crate::runtime::{Authority, Finished, Request, Revertibility, Run, RunDetail, Runtime};
use crate::toolkit::{Caller, Meta};
use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RevertReport {
    /// Newest first. In a dry run, those that would be.
    pub reverted: Vec<Run>,
    pub kept: Vec<Irreversible>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Irreversible {
    pub run: Run,
    pub reason: String,
}

impl Runtime {
    /// Runs from the history, each saying whether it can be reverted now.
    pub async fn runs(&self, filter: &Filter) -> Result<Vec<Run>> {
        let mut runs = self.history.list(filter)?;
        self.update_revertibility(&mut runs).await;
        Ok(runs)
    }

    pub async fn run_detail(&self, run_id: &str) -> Result<RunDetail> {
        let mut detail = self.history.detail(run_id)?;
        self.update_revertibility(std::slice::from_mut(&mut detail.run)).await;
        Ok(detail)
    }

    /// Reverts one run on the user's own authority.
    pub async fn revert(self: &Arc<Self>, run_id: &str, dry_run: bool) -> Finished {
        self.revert_as(Caller::user(), run_id, Meta { dry_run, ..Meta::default() }).await
    }

    pub(in crate::runtime) async fn revert_as(self: &Arc<Self>, caller: Caller, run_id: &str, meta: Meta) -> Finished {
        let request = Request::new(caller, "history", json!({ "op": "revert", "runId": run_id }));
        self.call(Request {
            // Whatever let the edit past a sourcemap holds for taking it back.
            meta: Meta { force: true, ..meta },
            authority: Authority::User,
            ..request
        })
        .await
    }

    /// Reverts, newest first, what `client` did from the run `since` on, in the place of that name or in all.
    pub async fn revert_since(
        self: &Arc<Self>,
        client: &str,
        since: &str,
        place: Option<String>,
        dry_run: bool,
    ) -> Result<RevertReport> {
        let filter = Filter {
            client: Some(client.to_owned()),
            since: Some(since.to_owned()),
            place,
            writes_only: true,
            ..Filter::default()
        };
        let mut report = RevertReport::default();
        let mut planned = PlannedPaths::default();
        for run in self.runs(&filter).await? {
            let comes_back = report.reverted.iter().any(|later| run.reverted_by.as_ref() == Some(&later.run_id));
            let outcome = match run.revert {
                None | Some(Revertibility::Undone) => continue,
                Some(Revertibility::Reverted) if !comes_back => continue,
                _ if dry_run => self.precheck_revert(&run, &mut planned).await,
                _ => self.revert(&run.run_id, false).await.result.map(drop),
            };
            match outcome {
                Ok(()) => report.reverted.push(run),
                Err(error) => report.kept.push(Irreversible { run, reason: error.message.clone() }),
            }
        }
        Ok(report)
    }

    /// The edits after a run that touch what it touched, or what those do in turn. Newest first.
    pub async fn edits_resting_on(&self, run_id: &str) -> Result<Vec<Run>> {
        let RunDetail { run, diff, .. } = self.history.detail(run_id)?;
        let filter = Filter { since: Some(run.run_id), place: run.place, writes_only: true, ..Filter::default() };
        let mut touched = PlannedPaths(diff.iter().flat_map(Diff::paths).map(str::to_owned).collect());
        let mut resting = Vec::new();
        for later in self.runs(&filter).await?.into_iter().rev().filter(|later| later.run_id != run_id) {
            let diff = self.history.detail(&later.run_id)?.diff.unwrap_or_default();
            let is_revert = later.name == "history";
            if later.revert == Some(Revertibility::Available) && !is_revert && touched.overlaps(&diff) {
                touched.0.extend(diff.paths().map(str::to_owned));
                resting.insert(0, later);
            }
        }
        Ok(resting)
    }

    /// A conflict with a later run that will have been reverted by then is no conflict.
    async fn precheck_revert(self: &Arc<Self>, run: &Run, planned: &mut PlannedPaths) -> Result<()> {
        let diff = self.history.detail(&run.run_id)?.diff.unwrap_or_default();
        match self.revert(&run.run_id, true).await.result {
            Err(error) if error.code != "REVERT_CONFLICT" || !planned.overlaps(&diff) => {
                return Err(error);
            }
            _ => planned.0.extend(diff.paths().map(str::to_owned)),
        }
        Ok(())
    }
}

/// The paths that the reverts checked so far would touch.
#[derive(Default)]
struct PlannedPaths(HashSet<String>);

impl PlannedPaths {
    fn overlaps(&self, diff: &Diff) -> bool {
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        diff.paths().any(|path| self.0.iter().any(|other| is_within(path, other) || is_within(other, path)))
    }
}

/// Fails for a run that left nothing by which to revert it.
pub(super) fn require_revertible(run: &Run) -> Result<()> {
    let Run { run_id, name, .. } = run;
    match run.revert {
        None => Err(Error::client("NOT_REVERTIBLE", format!("{run_id} ({name}) changed nothing in a place."))),
        Some(Revertibility::Impossible) => Err(Error::client(
            "NOT_REVERTIBLE",
            format!("Studlink knows of no instance that {run_id} ({name}) changed."),
        )
        .hint("Only changes to instances and scripts can be reverted. Studio's undo may still reach it.")),
        Some(_) => Ok(()),
    }
}
