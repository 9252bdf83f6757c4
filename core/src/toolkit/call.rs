//! What a tool is given while it runs.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Patched, Reviewer, Services};
use crate::bridge::{self, Session, WriteTurn};
use crate::protocol::Op;
use crate::sync::lock;
use crate::{Error, Result};

/// How long a write waits for those before it.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(120);

/// The name under which the user's own calls are recorded. No client can have it, because a client's name cannot be
/// in brackets.
pub const USER: &str = "(you)";

/// Who is calling.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller {
    /// The name of the client whose token was shown.
    pub client: String,
    /// Tells this window or conversation from the client's others, where anything does.
    pub conversation: Option<String>,
}

impl Caller {
    pub fn user() -> Self {
        Self { client: USER.to_owned(), conversation: None }
    }

    /// The narrowest name that we have for this caller.
    pub fn key(&self) -> String {
        match &self.conversation {
            // A client's name has no line break.
            Some(conversation) => format!("{}\n{conversation}", self.client),
            None => self.client.clone(),
        }
    }
}

/// The options in a request's `_meta`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Meta {
    /// Send the typed output as `structuredContent`.
    pub structured: bool,
    pub dry_run: bool,
    /// Writes even to what Rojo or Script Sync makes from files.
    pub force: bool,
    /// Meets a rule's `requiresApproval`, unless the rule wants a person.
    pub approved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
    /// A label for the history. It grants nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// For a restore from the window: the keys of the entries to take back.
    #[serde(skip)]
    pub entries: Option<Vec<String>>,
    /// For a terminal, which has room for all rows.
    #[serde(skip)]
    pub is_unpaged: bool,
}

/// What a long call is doing now, for its client to be told.
pub type Progress = watch::Sender<String>;

/// A cancelled call has its future dropped, which also cancels its command in the plugin, unless it
/// has begun to write.
pub struct Call {
    /// Names this call in the history.
    pub run_id: String,
    pub caller: Caller,
    pub meta: Meta,
    pub services: Arc<Services>,
    /// The tool or action id that was called.
    pub(crate) tool: &'static str,
    pub(crate) session: Option<Arc<Session>>,
    /// The player whose client the call's commands go to, in place of the playtest's server.
    pub(crate) client: OnceLock<String>,
    pub(crate) progress: Progress,
    /// How long Studio is given at least.
    pub(crate) min_timeout: Duration,
    /// The workflow steps whose time stands still while this call waits for a person.
    pub(crate) within_steps: Vec<String>,
    pub(crate) cancel: CancellationToken,
    pub(crate) turn: Mutex<Option<WriteTurn>>,
    pub(crate) reviewer: Option<Arc<dyn Reviewer>>,
    pub(crate) patched: Arc<Mutex<Patched>>,
}

impl Call {
    /// For what the window reads of a place. It is not recorded, and no policy applies.
    pub(crate) fn of_user(services: Arc<Services>, session: Arc<Session>) -> Self {
        Self {
            run_id: String::new(),
            caller: Caller::user(),
            meta: Meta::default(),
            services,
            tool: "",
            session: Some(session),
            client: OnceLock::new(),
            progress: Progress::default(),
            min_timeout: Duration::ZERO,
            within_steps: Vec::new(),
            cancel: CancellationToken::new(),
            turn: Mutex::default(),
            reviewer: None,
            patched: Arc::default(),
        }
    }

    /// The target. Fails only in a tool whose plan names none.
    pub fn session(&self) -> Result<&Arc<Session>> {
        self.session.as_ref().ok_or_else(|| Error::internal("This call was planned without a place."))
    }

    /// Has the target's plugin run `op`. A cancellation stops only the call's first write.
    pub async fn request<O: Op>(&self, op: &O) -> Result<O::Reply> {
        self.request_as(op).await
    }

    /// For a caller that knows more of the reply's type than the op does.
    pub(super) async fn request_as<O: Op, T: DeserializeOwned>(&self, op: &O) -> Result<T> {
        let (session, timeout) = (self.session()?, op.timeout().max(self.min_timeout));
        if let Some(player) = self.client.get() {
            return session.relay_as(player, op, timeout).await;
        }
        if !op.writes() {
            return session.request_as(op, timeout).await;
        }
        let reply = session.write_as(op, timeout, &self.begin_write()?).await;
        lock(&self.patched).has_written |= reply.is_ok();
        reply
    }

    /// Gives what may stop the write.
    fn begin_write(&self) -> Result<CancellationToken> {
        let mut patched = lock(&self.patched);
        let cancel = if patched.has_written { CancellationToken::new() } else { self.cancel.clone() };
        if cancel.is_cancelled() {
            return Err(bridge::cancelled());
        }
        patched.began_write = true;
        Ok(cancel)
    }

    pub fn progress(&self, doing: impl Into<String>) {
        self.progress.send_replace(doing.into());
    }

    /// Waits until this call alone may write to its target.
    pub(crate) async fn take_turn(&self) -> Result<()> {
        let turn = self.session()?.write_turn(QUEUE_TIMEOUT).await?;
        *lock(&self.turn) = Some(turn);
        if let Some(host) = self.host() {
            host.begin(self.session()?, &self.caller.client).await?;
        }
        Ok(())
    }
}
