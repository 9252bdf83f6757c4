//! An answer of the service that a page shows, kept up to date without blocking a frame.

use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use studlink_core::Result;
use studlink_core::control::Command;
use studlink_core::runtime::RunStatus;
use studlink_core::sync::lock;

use super::View;

pub struct Fetched<T>(Arc<Mutex<Slot<T>>>);

struct Slot<T> {
    asked: Option<(Command, Stamp)>,
    waiting: bool,
    answer: Option<Arc<Result<T>>>,
}

/// What the history depends on. The status revision moves for much else, such as every ping.
#[derive(PartialEq)]
struct Stamp {
    latest: Option<String>,
    running: usize,
    places: Vec<String>,
    /// The user may have edited in Studio meanwhile, which is no call.
    inspections: u64,
}

impl Stamp {
    fn of(View { status, inspections, .. }: &View) -> Self {
        Self {
            inspections: *inspections,
            latest: status.calls.first().map(|call| call.run_id.clone()),
            running: status.calls.iter().filter(|call| call.status == RunStatus::Running).count(),
            places: status.places.iter().map(|place| place.info.studio_id.clone()).collect(),
        }
    }
}

impl<T> Default for Fetched<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Slot { asked: None, waiting: false, answer: None })))
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> Fetched<T> {
    /// The latest answer. If that may be out of date, a new one is on its way.
    pub fn get(&self, view: &View, command: Command) -> Option<Arc<Result<T>>> {
        let mut slot = lock(&self.0);
        let wanted = Some((command.clone(), Stamp::of(view)));
        if !slot.waiting && slot.asked != wanted {
            (slot.asked, slot.waiting) = (wanted, true);
            let (shared, backend) = (self.0.clone(), view.backend.clone());
            std::thread::spawn(move || {
                let answer = Some(Arc::new(backend.execute(command)));
                let mut slot = lock(&shared);
                (slot.answer, slot.waiting) = (answer, false);
                backend.outbox.repaint();
            });
        }
        slot.answer.clone()
    }
}
