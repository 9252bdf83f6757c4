//! The parts of the service that all calls share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::checkpoints::{Checkpoints, Reader, Visits};
use super::choices::Choices;
use super::ledger::Ledger;
use super::paging::Held;
use super::pairing::Pairing;
use super::patching::sourcemaps::Links;
use super::sources::Texts;
use super::survey::Codes;
use crate::Result;
use crate::bridge::{Bridge, PerSession};
use crate::changes::Changes;
use crate::hosts::{Checker, Folders, Hosts};
use crate::place::reflection::Catalog;
use crate::setup::{Home, Limits, SettingsStore};

pub struct Services {
    pub bridge: Arc<Bridge>,
    pub hosts: Arc<Hosts>,
    pub(super) checker: Checker,
    pub folders: Folders,
    pub choices: Choices,
    pub ledger: Ledger,
    pub checkpoints: Arc<Checkpoints>,
    pub settings: Arc<SettingsStore>,
    pub limits: Limits,
    pub changes: Changes,
    pub(super) started: Instant,
    pub(super) held_pages: Held,
    pub(super) sourcemaps: Links,
    /// What each Studio has said of classes that the bundled database lacks.
    pub(super) catalogs: PerSession<Mutex<Arc<Catalog>>>,
    pub(super) texts: PerSession<Mutex<Arc<Texts>>>,
    pub(super) codes: PerSession<Mutex<Codes>>,
    pub(super) readers: PerSession<tokio::sync::Mutex<Reader>>,
    pub(super) visits: PerSession<Mutex<Visits>>,
    /// For each playtest, its editor.
    pub(super) pairings: PerSession<Mutex<Pairing>>,
}

impl Services {
    pub fn new(home: Home, program: PathBuf, limits: Limits) -> Result<Self> {
        let changes = Changes::default();
        let choices = Choices::load(&home, limits.target_idle);
        let ledger = Ledger::new(&home);
        let checkpoints = Arc::new(Checkpoints::new(&home, limits.clone()));
        let checker = Checker::new(program.clone(), home.log_folder(), &limits);
        let settings = Arc::new(SettingsStore::new(home));
        let bridge = Arc::new(Bridge::new(settings.load()?.secret.clone(), changes.clone()));
        let hosts = Hosts::new(program, limits.clone(), bridge.clone(), settings.clone(), changes.clone());
        Ok(Self {
            bridge,
            hosts: Arc::new(hosts),
            checker,
            folders: Folders::new(settings.clone()),
            choices,
            ledger,
            checkpoints,
            settings,
            limits,
            changes,
            started: Instant::now(),
            held_pages: Held::default(),
            sourcemaps: Links::default(),
            catalogs: PerSession::default(),
            texts: PerSession::default(),
            codes: PerSession::default(),
            readers: PerSession::default(),
            visits: PerSession::default(),
            pairings: PerSession::default(),
        })
    }
}
