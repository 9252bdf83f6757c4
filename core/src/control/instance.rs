//! One service to a user: the lock that ensures it, and the file that says where that one is.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::setup::{Home, storage};
use crate::{Error, Result};

pub(super) const VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Address {
    pub version: u32,
    pub port: u16,
    pub token: String,
    pub pid: u32,
}

/// The right to be the service. The system frees it however the process ends.
pub(super) struct Instance {
    _lock: File,
    control_file: PathBuf,
}

impl Instance {
    pub async fn claim(home: &Home) -> Result<Self> {
        let lock = storage::open_lock_file(&lock_file(home))?;
        // Several tries, because `is_running` in another process holds the lock for a moment.
        for _ in 0..10 {
            if lock.try_lock().is_ok() {
                let _ = fs::remove_file(home.control_file());
                return Ok(Self { _lock: lock, control_file: home.control_file() });
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Err(Error::platform("ALREADY_RUNNING", "Studlink is already running.").hint("`studlink quit` stops it."))
    }

    pub fn publish(&self, port: u16, token: String) -> Result<()> {
        storage::write(&self.control_file, &Address { version: VERSION, port, token, pid: std::process::id() })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.control_file);
    }
}

pub fn is_running(home: &Home) -> bool {
    File::open(lock_file(home)).is_ok_and(|lock| lock.try_lock_shared().is_err())
}

fn lock_file(home: &Home) -> PathBuf {
    home.folder().join("service.lock")
}
