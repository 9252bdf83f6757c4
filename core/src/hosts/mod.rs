//! Starts and stops place hosts, one for each open file.

mod folders;
mod process;
pub mod recovery;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tokio::process::Child;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

pub use folders::{FileKind, Folders, real_path};
pub use process::HostCommand;

use crate::bridge::{self, Bridge, Session, wire};
use crate::changes::Changes;
use crate::loopback::{self, Listening};
use crate::setup::{Limits, SettingsStore};
use crate::sync::lock;
use crate::{Error, Result};
use process::Process;

const CONNECT_TIME: Duration = Duration::from_secs(60);
/// A host that needs longer to write its recovery file finishes after we have gone.
const EXIT_TIME: Duration = Duration::from_secs(20);

pub struct Hosts {
    command: HostCommand,
    limits: Limits,
    bridge: Arc<Bridge>,
    settings: Arc<SettingsStore>,
    changes: Changes,
    /// Hosts reach the bridge on a port of their own, which serves nothing else and never moves.
    door: OnceCell<Listening>,
    opening: tokio::sync::Mutex<()>,
    open: Mutex<BTreeMap<PathBuf, Arc<Host>>>,
    /// Why each file whose host died is no longer open.
    lost: Mutex<BTreeMap<PathBuf, Error>>,
}

struct Host {
    process: Process,
    ticket: String,
    loaded: Loaded,
    unsaved: AtomicBool,
    /// The file is still the empty place that we made.
    blank: AtomicBool,
    exited: CancellationToken,
}

impl Host {
    async fn ask<T: DeserializeOwned>(&self, request: Json) -> Result<T> {
        let reply = self.process.ask(request).await;
        // The error says to open the file again, which works only once the dead host is forgotten.
        if reply.as_ref().is_err_and(|error| error.code == process::died().code) {
            let _ = tokio::time::timeout(EXIT_TIME, self.exited.cancelled()).await;
        }
        reply
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loaded {
    pub instances: u64,
    /// What the file holds that a save could not write back.
    pub losses: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub studio_id: String,
    pub file: PathBuf,
    pub already_open: bool,
    #[serde(flatten)]
    pub loaded: Loaded,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    pub file: PathBuf,
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backup: Option<PathBuf>,
    pub losses: Vec<String>,
}

impl Hosts {
    pub fn new(
        command: HostCommand,
        limits: Limits,
        bridge: Arc<Bridge>,
        settings: Arc<SettingsStore>,
        changes: Changes,
    ) -> Self {
        Self {
            command,
            limits,
            bridge,
            settings,
            changes,
            door: OnceCell::new(),
            opening: tokio::sync::Mutex::default(),
            open: Mutex::default(),
            lost: Mutex::default(),
        }
    }

    /// Returns once the file's plugin has connected. `file` is a real path.
    pub async fn open(self: &Arc<Self>, file: PathBuf) -> Result<Opened> {
        // In a task of its own, so that a cancelled call cannot leave a host half started.
        let hosts = self.clone();
        tokio::spawn(async move { hosts.open_alone(file).await }).await.map_err(Error::internal)?
    }

    async fn open_alone(self: Arc<Self>, file: PathBuf) -> Result<Opened> {
        let _one_at_a_time = self.opening.lock().await;
        let (host, already_open) = match self.host(&file) {
            Ok(host) => (host, true),
            Err(_) => (self.start(&file).await?, false),
        };
        let connected = self.changes.until(|| self.session(&file).ok());
        let session = tokio::select! {
            session = connected => session,
            () = host.exited.cancelled() => return Err(process::died()),
            () = tokio::time::sleep(CONNECT_TIME) => {
                self.forget(&file, &host);
                return Err(Error::internal(format!("The plugin did not start in {}.", file.display())));
            }
        };
        Ok(Opened { studio_id: session.id().to_owned(), file, already_open, loaded: host.loaded.clone() })
    }

    async fn start(self: &Arc<Self>, file: &Path) -> Result<Arc<Host>> {
        let routes = |port| bridge::router(self.bridge.clone(), port);
        let port = self.door.get_or_try_init(|| loopback::listen(0, routes)).await?.port;
        let plugin = studlink_plugin::Config::new(port, self.bridge.secret()).model();
        let home = self.settings.home();
        let (process, child) = Process::spawn(&self.command, &home.log_folder())?;

        let limits = [("scriptSeconds", self.limits.host_script_seconds), ("memoryMb", self.limits.host_memory_mb)];
        let limits: BTreeMap<_, _> = limits.into_iter().filter_map(|(name, limit)| Some((name, limit?))).collect();
        let ticket = self.bridge.issue_ticket(file.to_owned());
        let request = json!({
            "op": "open",
            "file": file.to_string_lossy(),
            "plugin": plugin,
            "port": port,
            "headers": { wire::HOST_HEADER: ticket },
            "recoveryDir": home.recovery_folder().to_string_lossy(),
            "limits": limits,
        });
        let loaded = process.ask(request).await.inspect_err(|_| self.bridge.revoke_ticket(&ticket))?;

        let exited = CancellationToken::new();
        let (unsaved, blank) = Default::default();
        let host = Arc::new(Host { process, ticket, loaded, unsaved, blank, exited: exited.clone() });
        lock(&self.open).insert(file.to_owned(), host.clone());
        lock(&self.lost).remove(file);
        tokio::spawn(self.clone().watch(file.to_owned(), host.ticket.clone(), child, exited));
        Ok(host)
    }

    async fn watch(self: Arc<Self>, file: PathBuf, ticket: String, mut child: Child, exited: CancellationToken) {
        let status = child.wait().await;
        if let Some(host) = self.host(&file).ok().filter(|host| host.ticket == ticket) {
            // A host that was told to close may be gone before `close` has forgotten it.
            if !status.as_ref().is_ok_and(|status| status.success()) {
                let status = status.map_or_else(|cause| cause.to_string(), |status| status.to_string());
                let mut error = process::died();
                error.message = format!("The process that held {} stopped unexpectedly ({status}).", file.display());
                tracing::error!("{}", error.message);
                lock(&self.lost).insert(file.clone(), error);
            }
            self.forget(&file, &host);
        }
        exited.cancel();
    }

    /// Lets the first save replace `file` unasked. The host still refuses if it has changed on disk.
    pub fn note_blank(&self, file: &Path) -> Result<()> {
        self.host(file).map(|host| host.blank.store(true, Ordering::Relaxed))
    }

    pub async fn save(&self, file: &Path, destination: Option<&Path>, overwrite: bool) -> Result<Saved> {
        let host = self.host(file)?;
        let was_blank = destination.is_none() && host.blank.swap(false, Ordering::Relaxed);
        let overwrite = overwrite || was_blank;
        let request = json!({ "op": "save", "file": destination.map(Path::to_string_lossy), "overwrite": overwrite });
        let saved = host.ask(request).await;
        host.blank.fetch_or(was_blank && saved.is_err(), Ordering::Relaxed);
        self.check_unsaved(file).await;
        saved
    }

    pub async fn close(&self, file: &Path, discard: bool) -> Result<()> {
        let host = self.host(file)?;
        host.ask::<Json>(json!({ "op": "close", "discard": discard })).await?;
        self.forget(file, &host);
        Ok(())
    }

    /// Lets every host write its unsaved work to a recovery file, and waits for it to.
    pub async fn stop_all(&self) {
        let hosts = std::mem::take(&mut *lock(&self.open));
        let stops = hosts.values().map(|host| async {
            host.process.close_input().await;
            host.exited.cancelled().await;
        });
        let _ = tokio::time::timeout(EXIT_TIME, futures_util::future::join_all(stops)).await;
    }

    /// Asks the file's host whether it has unsaved changes, for `has_unsaved` to say from then on.
    pub async fn check_unsaved(&self, file: &Path) {
        if let Ok(host) = self.host(file)
            && let Ok(status) = host.ask::<Json>(json!({ "op": "status" })).await
        {
            host.unsaved.store(status["dirty"] == true, Ordering::Relaxed);
            self.changes.announce();
        }
    }

    pub fn has_unsaved(&self, file: &Path) -> bool {
        self.host(file).is_ok_and(|host| host.unsaved.load(Ordering::Relaxed))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.open).keys().cloned().collect()
    }

    /// The files whose hosts died and that have not been opened since.
    pub fn lost(&self) -> BTreeMap<PathBuf, Error> {
        lock(&self.lost).clone()
    }

    pub fn session(&self, file: &Path) -> Result<Arc<Session>> {
        let mut sessions = self.bridge.sessions().into_iter();
        sessions.find(|session| session.info().file.as_deref() == Some(file)).ok_or_else(|| not_open(file))
    }

    fn host(&self, file: &Path) -> Result<Arc<Host>> {
        lock(&self.open).get(file).cloned().ok_or_else(|| not_open(file))
    }

    fn forget(&self, file: &Path, host: &Host) {
        lock(&self.open).retain(|open, other| open != file || other.ticket != host.ticket);
        self.bridge.revoke_ticket(&host.ticket);
        self.changes.announce();
    }
}

fn not_open(file: &Path) -> Error {
    Error::client("NOT_OPEN", format!("{} is not open.", file.display()))
}
