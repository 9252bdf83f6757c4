//! The parts of the service that all calls share.

use std::sync::Arc;

use crate::bridge::Bridge;
use crate::setup::SettingsStore;
use crate::sync::TypeMap;

pub struct Services {
    pub bridge: Arc<Bridge>,
    pub settings: Arc<SettingsStore>,
    pub(crate) state: TypeMap,
}

impl Services {
    /// What a tool keeps for as long as the service runs.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.state.get()
    }
}
