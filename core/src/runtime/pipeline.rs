//! validate → find the target → plan → policy → approval → run → record

use std::panic::AssertUnwindSafe;
use std::sync::Mutex;

use futures_util::FutureExt;
use serde_json::json;

use super::recorder::Recorder;
use super::{Finished, Request, Runtime};
use crate::tools::{Answer, Call, Effect, Meta, Plan, cap_text};
use crate::{Error, Result, bridge};

impl Runtime {
    /// Dropping the future cancels the call.
    pub async fn call(&self, request: Request) -> Finished {
        let mut recorder = Recorder::begin(self, &request);
        let label = format!("{}: {}", request.caller.client, request.tool);
        let steps = AssertUnwindSafe(bridge::labelled(label, self.steps(request, &mut recorder)));
        let mut result = steps
            .catch_unwind()
            .await
            .unwrap_or_else(|_| Err(Error::internal("The tool crashed.")));
        match &mut result {
            Ok(answer) => cap_text(&mut answer.text),
            Err(error) => error.correlation_id = Some(recorder.run.correlation_id.clone()),
        }
        recorder.finish(&result);
        Finished {
            run: recorder.run.clone(),
            result,
        }
    }

    async fn steps(&self, request: Request, recorder: &mut Recorder<'_>) -> Result<Answer> {
        let prepared = self.tool(&request.tool)?.prepare(request.arguments)?;
        let plan = prepared.plan;
        let meta = Meta {
            dry_run: request.meta.dry_run || prepared.dry_run,
            ..request.meta
        };
        recorder.run.effect = Some(plan.effect);
        recorder.run.dry_run = meta.dry_run;
        self.refuse_if_paused()?;

        let session = self
            .services
            .target(&request.caller, prepared.studio_id.as_deref(), &plan)
            .await?;
        let place = session.as_ref().map(|session| session.info());
        recorder.run.place = place.as_ref().map(|place| place.place_name.clone());
        recorder.run.studio_id = place.as_ref().map(|place| place.studio_id.clone());
        recorder.show();

        let call = Call {
            run_id: recorder.run.run_id.clone(),
            caller: request.caller,
            meta,
            services: self.services.clone(),
            session,
            progress: request.progress,
            turn: Mutex::default(),
        };
        if is_skipped(&plan, &call.meta) {
            let summary = "Dry run: the call is valid and allowed, and was not made.";
            return Ok(Answer::said(
                summary,
                json!({ "dryRun": true, "diffSummary": summary }),
            ));
        }
        if plan.queues && call.session.is_some() {
            call.take_turn().await?;
            self.refuse_if_paused()?;
        }

        let names_place = prepared.studio_id.is_none() && self.services.places().len() > 1;
        let result = prepared.run(&call).await;
        if let Some(file) = place
            .as_ref()
            .and_then(|place| place.file.clone())
            .filter(|_| plan.effect == Effect::Write)
        {
            let hosts = self.services.hosts.clone();
            tokio::spawn(async move { hosts.check_unsaved(&file).await });
        }
        result.map(|answer| match place.filter(|_| names_place) {
            Some(place) => answer.note(format!(
                "In {}, studioId {}",
                place.place_name, place.studio_id
            )),
            None => answer,
        })
    }

    fn refuse_if_paused(&self) -> Result<()> {
        if self.is_paused() {
            return Err(Error::policy("PAUSED", "The user has paused all agents.")
                .hint("Stop and wait. The user can resume from Studlink's tray icon or window."));
        }
        Ok(())
    }
}

/// Only a patch can say what it would do, so in a dry run any other write is not made at all.
fn is_skipped(plan: &Plan, meta: &Meta) -> bool {
    meta.dry_run && plan.effect == Effect::Write && !plan.patches
}
