//! The one road that every call takes, whether it comes from MCP, the CLI or a workflow.

mod activity;
mod pipeline;
mod recorder;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, Value as Json};

pub use activity::{Activity, Run, RunStatus};

use crate::place::suggest;
use crate::tools::{self, Answer, Caller, Entry, Listing, Meta, Progress, Services};
use crate::{Error, Result};

pub struct Runtime {
    pub services: Arc<Services>,
    pub activity: Activity,
    tools: Vec<Entry>,
    paused: AtomicBool,
}

pub struct Request {
    pub caller: Caller,
    pub tool: String,
    pub arguments: Map<String, Json>,
    pub meta: Meta,
    pub progress: Progress,
}

pub struct Finished {
    pub run: Run,
    pub result: Result<Answer>,
}

/// Every tool and action, in the order of `tools/list`.
pub fn catalogue() -> Vec<Entry> {
    tools::all()
}

impl Runtime {
    pub fn new(services: Services) -> Arc<Self> {
        Arc::new(Self {
            activity: Activity::new(services.changes.clone()),
            services: Arc::new(services),
            tools: catalogue(),
            paused: AtomicBool::new(false),
        })
    }

    /// The tools of `tools/list`.
    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        self.tools
            .iter()
            .filter(|tool| tool.listing == Listing::Listed)
    }

    pub fn tool(&self, name: &str) -> Result<&Entry> {
        self.tools
            .iter()
            .find(|tool| tool.name == name)
            .ok_or_else(|| {
                let advice = suggest::did_you_mean(name, self.tools.iter().map(|tool| tool.name));
                Error::client("UNKNOWN_TOOL", format!("There is no tool {name:?}{advice}"))
            })
    }

    pub fn is_paused(&self) -> bool {
        self.paused.load(Ordering::Relaxed)
    }

    /// While paused, no call starts.
    pub fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
        self.services.changes.announce();
    }
}
