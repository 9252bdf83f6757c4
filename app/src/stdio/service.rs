//! Finds the service, and starts it if none runs.

use std::fs::{self, File};
use std::process::Child;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use studlink_core::control::{self, Remote};
use studlink_core::setup::{Home, storage};

use crate::launch;

const START_TIME: Duration = Duration::from_secs(30);

/// Blocks until the service answers, and returns its MCP URL.
///
/// Several relays may start one at once. One service wins, and the others leave.
pub fn url(home: &Home) -> Result<String> {
    let log = home.log_folder().join("start.log");
    let asked = Instant::now();
    let mut started: Option<Child> = None;
    loop {
        match Remote::find(home).and_then(|remote| remote.status()) {
            Ok(status) => {
                if let Some(mut service) = started {
                    std::thread::spawn(move || service.wait());
                }
                return Ok(status.endpoint.url()?);
            }
            Err(error) if error.code == "VERSION_MISMATCH" || asked.elapsed() > START_TIME => {
                return Err(error.into());
            }
            // It is starting or stopping just now.
            Err(_) if control::is_running(home) => {}
            Err(_) => match &mut started {
                Some(service) => {
                    if service.try_wait()?.is_some() && !control::is_running(home) {
                        bail!("Studlink could not start. {}", fs::read_to_string(&log)?.trim());
                    }
                }
                None => {
                    storage::create_private_folder(&home.log_folder())?;
                    let mut service = launch::detached(&["--background"])?;
                    // Not in the client's folder, which Windows would then refuse to rename or delete.
                    service.current_dir(home.folder()).env(Home::VARIABLE, home.folder());
                    started = Some(service.stderr(File::create(&log)?).spawn()?);
                }
            },
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
