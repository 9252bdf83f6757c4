//! One loaded copy of the plugin. It outlives the links over which it is reached.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use chrono::Utc;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedMutexGuard, mpsc, oneshot};

use super::SessionInfo;
use super::failure::{self, Delivery};
use super::wire::{self, FromService, PlaceInfo, Reply};
use crate::sync::{TypeMap, lock};
use crate::{Error, Result};

tokio::task_local! {
    static LABEL: String;
}

/// Runs `work` so that the plugin's panel shows its commands under `label`.
pub async fn labelled<T>(label: String, work: impl Future<Output = T>) -> T {
    LABEL.scope(label, work).await
}

/// The sole right to write to one place. Dropping it lets the next writer in.
pub type WriteTurn = OwnedMutexGuard<()>;

pub struct Session {
    id: String,
    inner: Mutex<Inner>,
    writes: Arc<tokio::sync::Mutex<()>>,
    state: TypeMap,
}

struct Inner {
    info: SessionInfo,
    link: Option<mpsc::UnboundedSender<String>>,
    /// Counts links, so that one that has been replaced cannot detach its successor.
    generation: u64,
    last_heard: Instant,
    /// By id. Ids sort in the order in which the commands were made.
    pending: BTreeMap<String, Pending>,
    answered: Vec<String>,
    ended: bool,
}

struct Pending {
    frame: String,
    delivery: Delivery,
    reply: oneshot::Sender<Result<String>>,
}

impl Session {
    pub(super) fn new(info: SessionInfo) -> Self {
        Self {
            id: info.studio_id.clone(),
            inner: Mutex::new(Inner {
                info,
                link: None,
                generation: 0,
                last_heard: Instant::now(),
                pending: BTreeMap::new(),
                answered: Vec::new(),
                ended: false,
            }),
            writes: Arc::default(),
            state: TypeMap::default(),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn info(&self) -> SessionInfo {
        lock(&self.inner).info.clone()
    }

    /// What a tool keeps about this place. It is dropped when the plugin reloads.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.state.get()
    }

    /// Waits, first come first served, until no one else writes to this place.
    pub async fn write_turn(&self, patience: Duration) -> Result<WriteTurn> {
        let turn = tokio::time::timeout(patience, self.writes.clone().lock_owned()).await;
        turn.map_err(|_| failure::queue_timed_out(patience))
    }

    /// Has the plugin run `op` exactly once, even if the link drops meanwhile.
    /// Dropping the future cancels the command.
    pub async fn request<T: DeserializeOwned>(&self, op: &str, params: impl Serialize, timeout: Duration) -> Result<T> {
        let id = next_command_id();
        let reply = self.submit(&id, op, params, timeout)?;
        let _cancel_unless_answered = Withdrawal { session: self, id: &id };
        let Ok(Ok(frame)) = tokio::time::timeout(timeout, reply).await else {
            return Err(self.timed_out(&id, timeout));
        };
        let unreadable = |cause| {
            Error::runtime("PLUGIN_ERROR", format!("The plugin's answer to `{op}` could not be read: {cause}."))
                .hint(self.info().mismatch().unwrap_or_else(|| "This is a fault in Studlink. Please report it.".into()))
        };
        match serde_json::from_str::<Reply<T>>(&frame?).map_err(unreadable)? {
            Reply { error: Some(raised), .. } => Err(failure::raised_by_plugin(raised)),
            Reply { result: Some(result), .. } => Ok(result),
            Reply { .. } => serde_json::from_value(serde_json::Value::Null).map_err(unreadable),
        }
    }

    fn submit(
        &self,
        id: &str,
        op: &str,
        params: impl Serialize,
        timeout: Duration,
    ) -> Result<oneshot::Receiver<Result<String>>> {
        let command = wire::Command {
            id,
            op,
            params,
            deadline: (Utc::now() + timeout).timestamp_millis(),
            label: LABEL.try_with(String::clone).ok(),
            forget: std::mem::take(&mut lock(&self.inner).answered),
        };
        let frame = serde_json::to_string(&command).map_err(Error::internal)?;
        if frame.len() > wire::LARGEST_FRAME {
            return Err(failure::too_large(frame.len()));
        }

        let mut inner = lock(&self.inner);
        if inner.ended {
            return Err(failure::disconnected(&inner.info.place_name, Delivery::NeverStarted));
        }
        if inner.info.protocol != wire::PROTOCOL {
            return Err(Error::platform("PLUGIN_MISMATCH", inner.info.mismatch().unwrap_or_default()));
        }
        let delivery = match inner.send(frame.clone()) {
            true => Delivery::MayHaveRun,
            false => Delivery::NeverStarted,
        };
        let (reply, receiver) = oneshot::channel();
        inner.pending.insert(id.to_owned(), Pending { frame, delivery, reply });
        Ok(receiver)
    }

    fn timed_out(&self, id: &str, waited: Duration) -> Error {
        let mut inner = lock(&self.inner);
        let delivery = inner.withdraw(id).unwrap_or(Delivery::MayHaveRun);
        let link_state = format!(
            "last heard {} s ago over {}, {} other calls pending",
            inner.last_heard.elapsed().as_secs(),
            inner.info.transport.name(),
            inner.pending.len(),
        );
        failure::timed_out(waited, delivery, &link_state, inner.info.transport)
    }

    /// Makes `link` the way to the plugin, and sends it every command still unanswered.
    /// Returns the link's generation.
    pub(super) fn attach(&self, info: SessionInfo, link: mpsc::UnboundedSender<String>) -> u64 {
        let mut inner = lock(&self.inner);
        for pending in inner.pending.values_mut() {
            if link.send(pending.frame.clone()).is_ok() {
                pending.delivery = Delivery::MayHaveRun;
            }
        }
        inner.info = SessionInfo { connected_at: inner.info.connected_at, ..info };
        inner.link = Some(link);
        inner.last_heard = Instant::now();
        inner.generation += 1;
        inner.generation
    }

    pub(super) fn detach(&self, generation: u64) {
        let mut inner = lock(&self.inner);
        if inner.generation == generation {
            inner.link = None;
            inner.info.connected = false;
        }
    }

    pub(super) fn is_latest(&self, generation: u64) -> bool {
        let inner = lock(&self.inner);
        inner.generation == generation && !inner.ended
    }

    pub(super) fn end(&self) {
        let mut inner = lock(&self.inner);
        inner.ended = true;
        inner.link = None;
        inner.info.connected = false;
        for pending in std::mem::take(&mut inner.pending).into_values() {
            let _ = pending.reply.send(Err(failure::disconnected(&inner.info.place_name, pending.delivery)));
        }
    }

    pub(super) fn heard(&self) {
        lock(&self.inner).last_heard = Instant::now();
    }

    /// How long the plugin has been silent with nothing to work on.
    pub(super) fn idle_silence(&self) -> Duration {
        let inner = lock(&self.inner);
        if inner.pending.is_empty() { inner.last_heard.elapsed() } else { Duration::ZERO }
    }

    pub(super) fn deliver(&self, id: String, frame: String) {
        let mut inner = lock(&self.inner);
        if let Some(pending) = inner.pending.remove(&id) {
            let _ = pending.reply.send(Ok(frame));
            inner.answered.push(id);
        }
    }

    pub(super) fn update_place(&self, place: PlaceInfo) {
        let info = &mut lock(&self.inner).info;
        info.paused = place.paused;
        if info.file.is_none() {
            info.place_name = place.name;
            info.place_id = place.place_id;
        }
    }
}

impl Inner {
    fn send(&self, frame: String) -> bool {
        self.link.as_ref().is_some_and(|link| link.send(frame).is_ok())
    }

    /// Gives up on a command that is still unanswered, and says how far it had got.
    fn withdraw(&mut self, id: &str) -> Option<Delivery> {
        let pending = self.pending.remove(id)?;
        self.send(FromService::Cancel { id: id.to_owned() }.encode());
        Some(pending.delivery)
    }
}

struct Withdrawal<'a> {
    session: &'a Session,
    id: &'a str,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        lock(&self.session.inner).withdraw(self.id);
    }
}

/// Unique across restarts of the service, since a plugin remembers outcomes through one.
fn next_command_id() -> String {
    static RUN: LazyLock<String> = LazyLock::new(|| crate::secrets::random_hex(6));
    static COUNT: AtomicU64 = AtomicU64::new(0);
    format!("{}-{:010}", *RUN, COUNT.fetch_add(1, Ordering::Relaxed))
}
