//! Everything that may block: following the service, reading configs, and doing what was clicked.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use eframe::egui;
use serde::de::{DeserializeOwned, IgnoredAny};
use studlink_core::Result;
use studlink_core::control::{Command, Remote, Status};
use studlink_core::doctor::{Inspection, ServiceState};
use studlink_core::setup::{Home, Installer};
use studlink_core::sync::lock;

use super::Intent;
use super::actions::Action;
use super::dialogs::Dialog;
use super::picker::Picker;
use crate::login::{self, LoginItem};

/// The window is redrawn no more often than this, however fast calls come.
const CALM: Duration = Duration::from_millis(50);
const LOOK_FOR_SERVICE: Duration = Duration::from_millis(300);

/// What the window is given of the computer that it runs on.
pub struct Surroundings {
    pub installer: Installer,
    pub picker: Picker,
    pub has_tray: fn() -> bool,
    pub login: Box<dyn LoginItem>,
}

/// What the window draws from.
#[derive(Clone)]
pub struct Snapshot {
    pub status: Arc<Status>,
    pub setup: Arc<Inspection>,
    /// `None` while it is off and nobody has decided so.
    pub starts_at_login: Option<bool>,
    /// The service ended without being asked to, and `status` is its last.
    pub crashed: bool,
    /// Goes up after each action, and when the user comes back to the window.
    pub inspections: u64,
}

/// As Doctor takes it.
pub fn service_state(status: &Status, crashed: bool) -> ServiceState<'_> {
    if crashed { ServiceState::Stopped { port_fault: None } } else { ServiceState::Running(status) }
}

/// Hands intents to the next frame, from any thread.
#[derive(Clone)]
pub struct Outbox {
    sender: mpsc::Sender<Intent>,
    context: egui::Context,
}

impl Outbox {
    pub fn send(&self, intent: Intent) {
        let _ = self.sender.send(intent);
        self.repaint();
    }

    pub fn repaint(&self) {
        self.context.request_repaint();
    }
}

pub struct Backend {
    pub installer: Installer,
    pub picker: Picker,
    pub has_tray: fn() -> bool,
    pub login: Box<dyn LoginItem>,
    pub outbox: Outbox,
    snapshot: Mutex<Snapshot>,
    /// Held while inspecting, so that an older look never replaces a newer one.
    inspecting: Mutex<()>,
}

impl Backend {
    pub fn start(context: &egui::Context, surroundings: Surroundings) -> Result<(Arc<Self>, mpsc::Receiver<Intent>)> {
        let Surroundings { installer, picker, has_tray, login } = surroundings;
        let status = Remote::find(installer.settings.home())?.status()?;
        let setup = Arc::new(Inspection::of(&installer, status.endpoint.port));
        let starts_at_login = starts_at_login(&*login, installer.settings.home());
        let snapshot = Snapshot { status: Arc::new(status), setup, starts_at_login, crashed: false, inspections: 0 };
        let (sender, intents) = mpsc::channel();
        let outbox = Outbox { sender, context: context.clone() };
        let backend = Arc::new(Self {
            installer,
            picker,
            has_tray,
            login,
            outbox,
            snapshot: Mutex::new(snapshot),
            inspecting: Mutex::default(),
        });
        let weak = Arc::downgrade(&backend);
        std::thread::spawn(move || while weak.upgrade().is_some_and(|backend| backend.follow_service()) {});
        Ok((backend, intents))
    }

    pub fn snapshot(&self) -> Snapshot {
        lock(&self.snapshot).clone()
    }

    pub fn home(&self) -> &Home {
        self.installer.settings.home()
    }

    pub fn port(&self) -> u16 {
        lock(&self.snapshot).status.endpoint.port
    }

    pub fn execute<T: DeserializeOwned>(&self, command: Command) -> Result<T> {
        Remote::find(self.home()).map_err(|error| error.hint("Click \"Start it again\"."))?.execute(&command)
    }

    /// For a command whose outcome shows in the status.
    pub fn tell(&self, command: Command) -> Result<()> {
        self.execute(command).map(|IgnoredAny| ())
    }

    /// Does `action` on a thread of its own, and then shows what came of it.
    pub fn perform(self: &Arc<Self>, action: Action) {
        let backend = self.clone();
        std::thread::spawn(move || {
            let outcome = action.perform(&backend);
            backend.inspect();
            if let Some(intent) = outcome.unwrap_or_else(|error| Some(Intent::Ask(Dialog::Failed(error)))) {
                backend.outbox.send(intent);
            }
        });
    }

    fn inspect(&self) {
        let _turn = lock(&self.inspecting);
        // Asked afresh, because the action may have been to change it.
        let port = Remote::find(self.home())
            .and_then(|remote| remote.status())
            .map_or(self.port(), |status| status.endpoint.port);
        let setup = Arc::new(Inspection::of(&self.installer, port));
        let starts_at_login = starts_at_login(&*self.login, self.home());
        self.update(|snapshot| {
            (snapshot.setup, snapshot.starts_at_login) = (setup, starts_at_login);
            snapshot.inspections += 1;
        });
    }

    /// Waits for one change. Says whether there can be more.
    fn follow_service(&self) -> bool {
        let known = self.snapshot();
        let status = Remote::find(self.home()).and_then(|remote| match known.crashed {
            true => remote.status(),
            false => remote.status_after(known.status.revision),
        });
        match status {
            Ok(status) => {
                let is_stranger =
                    |name| known.setup.settings.as_ref().is_ok_and(|settings| !settings.clients.contains_key(name));
                let has_new_client =
                    status.last_seen.keys().any(|name| !known.status.last_seen.contains_key(name) && is_stranger(name));
                let setup_changed = has_new_client || status.endpoint != known.status.endpoint;
                self.update(|snapshot| (snapshot.status, snapshot.crashed) = (Arc::new(status), false));
                if setup_changed {
                    self.inspect();
                }
                std::thread::sleep(CALM);
            }
            Err(error) => {
                std::thread::sleep(LOOK_FOR_SERVICE);
                // A service that quits takes this file with it.
                if !self.home().control_file().exists() && !known.crashed {
                    self.outbox.send(Intent::CloseWindow);
                    return false;
                }
                if error.code == "NO_SERVICE" && !known.crashed {
                    self.update(|snapshot| snapshot.crashed = true);
                }
            }
        }
        true
    }

    fn update(&self, change: impl FnOnce(&mut Snapshot)) {
        change(&mut lock(&self.snapshot));
        self.outbox.repaint();
    }
}

fn starts_at_login(item: &dyn LoginItem, home: &Home) -> Option<bool> {
    Some(item.is_enabled()).filter(|enabled| *enabled || login::is_chosen(home))
}

/// The open files that have changes which are not on disk.
pub fn unsaved(status: &Status) -> impl Iterator<Item = &PathBuf> {
    status.places.iter().filter(|place| place.unsaved).filter_map(|place| place.info.file.as_ref())
}
