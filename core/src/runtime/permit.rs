//! Takes one call through policy and, where a rule says so, past a person.

use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;
use serde_json::Value as Json;

use super::Runtime;
use super::approvals::{ApprovedBy, Question};
use super::policy::{Conditions, Facts, Reach, denied};
use super::recorder::Recorder;
use crate::Result;
use crate::place::outcome::Diff;
use crate::sync::lock;
use crate::tools::{Call, Meta, Reviewer};

pub(super) struct Permit {
    runtime: Arc<Runtime>,
    facts: Facts,
    tool: String,
    arguments: Arc<Json>,
    approved_by: Arc<Mutex<Option<ApprovedBy>>>,
}

impl Permit {
    pub fn new(runtime: Arc<Runtime>, facts: Facts, recorder: &Recorder) -> Self {
        Self {
            runtime,
            facts,
            tool: recorder.run.name.clone(),
            arguments: recorder.arguments.clone(),
            approved_by: recorder.approved_by.clone(),
        }
    }

    /// Refuses the call or lets it run. Says whether its patch must be reviewed first, because
    /// a rule needs its paths or a person its diff.
    pub async fn before_running(&self, call: &Call) -> Result<bool> {
        let Some(conditions) = self.foresee()? else {
            return Ok(true);
        };
        let plan = &self.facts.plan;
        if plan.patches && !plan.runs_code && conditions.person.is_some() {
            require_callers_word(&conditions, &call.meta)?;
            return Ok(true);
        }
        self.meet(conditions, call, None).await?;
        Ok(false)
    }

    /// Fails if the call is refused whatever it touches. Asked again after every wait, since the
    /// user may have changed their mind meanwhile.
    pub fn foresee(&self) -> Result<Option<Conditions>> {
        self.runtime.refuse_if_paused()?;
        self.runtime.policy.packs_for(&self.facts)?.foresee(&self.facts)
    }

    async fn meet(&self, conditions: Conditions, call: &Call, diff: Option<&Diff>) -> Result<()> {
        require_callers_word(&conditions, &call.meta)?;
        let by_person = match conditions.person {
            Some(reason) => Some(self.ask(reason, call, diff).await?),
            None => None,
        };
        *lock(&self.approved_by) = by_person.or(conditions.callers_word.map(|_| ApprovedBy::Caller));
        Ok(())
    }

    async fn ask(&self, reason: String, call: &Call, diff: Option<&Diff>) -> Result<ApprovedBy> {
        let (approvals, place) = (&self.runtime.approvals, self.facts.place.as_ref());
        let place_key = place.map(|place| place.key());
        if approvals.stands_for(&self.facts.actor, place_key.clone()) {
            return Ok(ApprovedBy::StandingPermission);
        }
        let question = Question {
            client: self.facts.actor.clone(),
            place: place.map(|place| place.place_name.clone()),
            place_key,
            tool: self.tool.clone(),
            reason,
            arguments: Json::clone(&self.arguments),
            diff: diff.cloned(),
            correlation_id: call.meta.correlation_id.clone().unwrap_or_default(),
            within_steps: call.within_steps.clone(),
        };
        // Others may write while the person thinks. The patch's precondition guards against that.
        let had_turn = lock(&call.turn).take().is_some();
        call.progress("Waiting for the user to approve this in Studlink");
        approvals.ask(question).await?;
        call.progress("Approved");
        if had_turn {
            call.take_turn().await?;
        }
        self.foresee()?;
        Ok(ApprovedBy::Person)
    }
}

impl Reviewer for Permit {
    fn review<'a>(&'a self, call: &'a Call, diff: &'a Diff) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            if diff.entries.is_empty() {
                return Ok(());
            }
            let conditions = self.runtime.policy.packs_for(&self.facts)?.judge(&self.facts, &Reach::of(diff)?)?;
            self.meet(conditions, call, Some(diff)).await
        })
    }
}

pub(super) fn require_callers_word(conditions: &Conditions, meta: &Meta) -> Result<()> {
    match &conditions.callers_word {
        Some(reason) if !meta.approved => {
            Err(denied(reason).hint("Once the user agrees, repeat the call with `_meta.approved` set to true."))
        }
        _ => Ok(()),
    }
}
