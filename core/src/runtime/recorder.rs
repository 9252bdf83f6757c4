//! Keeps the record of one call, however the call ends.

use std::time::Instant;

use chrono::Utc;

use super::{Request, Run, RunStatus, Runtime};
use crate::tools::Answer;
use crate::{Result, secrets};

/// Dropped while the call is running, it records the call as cancelled.
pub(super) struct Recorder<'a> {
    runtime: &'a Runtime,
    pub run: Run,
    started: Instant,
}

impl<'a> Recorder<'a> {
    pub fn begin(runtime: &'a Runtime, request: &Request) -> Self {
        let run_id = format!("run-{}", secrets::random_hex(6));
        let run = Run {
            correlation_id: request
                .meta
                .correlation_id
                .clone()
                .unwrap_or_else(|| run_id.clone()),
            run_id,
            name: request.tool.clone(),
            client: request.caller.client.clone(),
            place: None,
            studio_id: None,
            effect: None,
            dry_run: request.meta.dry_run,
            status: RunStatus::Running,
            started_at: Utc::now(),
            ended_at: None,
            duration_ms: 0,
            summary: String::new(),
            error_code: None,
            error_message: None,
        };
        Self {
            runtime,
            run,
            started: Instant::now(),
        }
    }

    pub fn show(&self) {
        self.runtime.activity.show(&self.run);
    }

    pub fn finish(&mut self, result: &Result<Answer>) {
        match result {
            Ok(answer) => self.run.summary.clone_from(&answer.summary),
            Err(error) => {
                self.run.error_code = Some(error.code.to_string());
                self.run.error_message = Some(error.message.clone());
            }
        }
        self.end(if result.is_ok() {
            RunStatus::Succeeded
        } else {
            RunStatus::Failed
        });
    }

    fn end(&mut self, status: RunStatus) {
        self.run.status = status;
        self.run.ended_at = Some(Utc::now());
        self.run.duration_ms = self.started.elapsed().as_millis() as u64;
        self.show();
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        if self.run.status == RunStatus::Running {
            self.end(RunStatus::Canceled);
        }
    }
}
