//! The one road that every call takes, whether it comes from MCP, the CLI or a workflow.

mod activity;
mod approvals;
mod catalogue;
mod deeds;
pub mod history;
mod idempotency;
mod last_selftest;
mod permissions;
mod permit;
mod pipeline;
pub mod policy;
mod recorder;
pub mod review;
mod run;
mod script_writes;
mod stopping;
pub mod workflow;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};
use std::time::Duration;

pub use activity::Activity;
pub use approvals::{Approval, Approvals, ApprovedBy, Expired, Question};
pub use catalogue::{Adapter, Catalogue, Resource};
pub use last_selftest::LastSelftest;
pub use permissions::{CallKind, Permission, Permissions};
pub use run::{Revertibility, Run, RunDetail, RunKind, RunStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::bridge::PerSession;
use crate::place::outcome::Diff;
use crate::toolkit::{Answer, Caller, Meta, Progress, Services};
use crate::{Error, Result};

pub struct Runtime {
    pub services: Arc<Services>,
    pub catalogue: Arc<Catalogue>,
    pub activity: Activity,
    pub approvals: Approvals,
    pub history: history::History,
    pub policy: policy::Policy,
    pub last_selftest: LastSelftest,
    workflows: workflow::Workflows,
    key_turns: idempotency::KeyTurns,
    watches: PerSession<stopping::Watch>,
    patch_states: PerSession<history::Stored>,
    /// Held while a self-test runs in a place.
    pub(crate) selftests: PerSession<tokio::sync::Mutex<()>>,
    /// The user has paused, but the settings could not be written.
    paused_unsaved: AtomicBool,
}

pub struct Request {
    pub caller: Caller,
    pub tool: String,
    pub arguments: Map<String, Json>,
    pub meta: Meta,
    pub progress: Progress,
    pub(crate) authority: Authority,
    /// Stands in for a missing `studioId`, so that a workflow stays in its place.
    pub(crate) default_studio: Option<String>,
    /// How long Studio is given at least, where a tool would give it less.
    pub(crate) min_timeout: Duration,
    /// The workflow steps that this call is part of, outermost first.
    pub(crate) within_steps: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Authority {
    Client,
    /// The user's own revert or self-test, or the undoing of a failed atomic workflow. No policy applies.
    User,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub run: Run,
    pub result: Result<Answer>,
    pub diff: Option<Diff>,
    reached_tool: bool,
}

/// How the runtime's own tools reach it. The default reaches none, which is enough to read their declarations.
#[derive(Clone, Default)]
pub struct Handle(Weak<Runtime>);

impl Handle {
    pub fn get(&self) -> Result<Arc<Runtime>> {
        self.0.upgrade().ok_or_else(|| Error::internal("The service is stopping."))
    }
}

impl Runtime {
    /// `policy` is a pack that applies on top of the access levels and of the one in the settings.
    pub fn new(services: Services, policy: Option<PathBuf>, adapter: Adapter) -> Arc<Self> {
        Arc::new_cyclic(|runtime| {
            let (settings, limits, changes) = (&services.settings, &services.limits, &services.changes);
            let catalogue = Arc::new(Catalogue::new(&Handle(runtime.clone()), adapter));
            Self {
                activity: Activity::new(changes.clone()),
                approvals: Approvals::new(
                    limits.approval_time,
                    Permissions::new(settings.clone(), changes.clone()),
                    changes.clone(),
                ),
                history: history::History::new(settings.clone(), limits.clone()),
                policy: policy::Policy::new(settings.clone(), catalogue.clone(), policy),
                last_selftest: LastSelftest::load(settings.home()),
                catalogue,
                watches: PerSession::default(),
                patch_states: PerSession::default(),
                selftests: PerSession::default(),
                workflows: workflow::Workflows::default(),
                key_turns: idempotency::KeyTurns::default(),
                paused_unsaved: AtomicBool::new(false),
                services: Arc::new(services),
            }
        })
    }

    /// Opens the history, and takes the latest activity from it. It blocks.
    pub fn recall(&self) {
        let latest = history::Filter { limit: Some(100), ..Default::default() };
        self.activity.recall(self.history.last_calls(), self.history.list(&latest).unwrap_or_default());
    }
}

impl Request {
    /// A client's call. Arguments that are no object count as none.
    pub fn new(caller: Caller, tool: &str, arguments: Json) -> Self {
        Self {
            caller,
            tool: tool.to_owned(),
            arguments: match arguments {
                Json::Object(arguments) => arguments,
                _ => Map::new(),
            },
            meta: Meta::default(),
            progress: Progress::default(),
            authority: Authority::Client,
            default_studio: None,
            min_timeout: Duration::ZERO,
            within_steps: Vec::new(),
        }
    }

    fn begin_run(&self) -> Run {
        let run = Run::begin(&self.tool, &self.caller.client, self.meta.correlation_id.clone());
        Run { actor: self.meta.actor.clone(), dry_run: self.meta.dry_run, ..run }
    }
}
