//! Lets the tray, the window and waiting calls sleep until something happens.

use tokio::sync::watch;

/// A counter that goes up whenever the service's visible state changes.
#[derive(Debug, Clone, Default)]
pub struct Changes(watch::Sender<u64>);

impl Changes {
    pub fn announce(&self) {
        self.0.send_modify(|revision| *revision += 1);
    }

    pub fn revision(&self) -> u64 {
        *self.0.borrow()
    }

    /// Waits until `probe` finds something. It is asked at once and after every change.
    pub async fn until<T>(&self, mut probe: impl FnMut() -> Option<T>) -> T {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(found) = probe() {
                return found;
            }
            // Cannot fail: `self` holds a sender.
            let _ = changes.changed().await;
        }
    }
}
