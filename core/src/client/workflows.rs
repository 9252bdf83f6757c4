//! Workflows, through the typed client.

use serde::Serialize;
use serde_json::json;

use super::Client;
use crate::Result;
use crate::runtime::RunStatus;
use crate::runtime::workflow::{Canceled, Definition, LogFilter, LogLine, Logs, Page, Snapshot};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct RunOptions {
    /// Revert the earlier steps if one fails.
    pub atomic: bool,
    /// Return when the run has ended, not when it has started.
    pub wait: bool,
}

impl Client {
    pub fn run_workflow(&self, definition: &Definition, RunOptions { atomic, wait }: RunOptions) -> Result<Snapshot> {
        self.call("workflow", json!({ "op": "run", "definition": definition, "atomic": atomic, "wait": wait }))?.parse()
    }

    pub fn workflow_status(&self, run_id: &str) -> Result<Snapshot> {
        self.call("workflow", json!({ "op": "status", "runId": run_id }))?.parse()
    }

    pub fn cancel_workflow(&self, run_id: &str) -> Result<Canceled> {
        self.call("workflow", json!({ "op": "cancel", "runId": run_id }))?.parse()
    }

    /// All of this client's runs, newest first.
    pub fn workflows(&self, status: Option<RunStatus>) -> Result<Vec<Snapshot>> {
        let mut runs = Vec::new();
        for page in self.pages("workflow", json!({ "op": "list", "status": status })) {
            runs.extend(page?.parse::<Page>()?.runs);
        }
        Ok(runs)
    }

    pub fn workflow_logs(&self, filter: &LogFilter) -> Result<Vec<LogLine>> {
        let mut arguments = json!(filter);
        arguments["op"] = "logs".into();
        Ok(self.call("workflow", arguments)?.parse::<Logs>()?.logs)
    }
}
