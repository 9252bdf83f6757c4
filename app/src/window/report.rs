//! What to attach to the report of a problem. It has no key, script text or argument of a call.

use std::path::PathBuf;

use studlink_core::Result;
use studlink_core::doctor::Finding;
use studlink_core::runtime::Run;
use studlink_core::setup::storage;

use super::backend::{Backend, service_state};

const MAX_FAILURES: usize = 20;

/// Writes it beside the logs, and gives the file and its text.
pub fn write(backend: &Backend) -> Result<(PathBuf, String)> {
    let snapshot = backend.snapshot();
    let finding = |it: Finding| format!("{:?} | {} | {}", it.health, it.topic, it.message);
    let failure =
        |it: &Run| Some(format!("{} | {} | {}", it.started_at.format("%F %T"), it.name, it.error_code.as_ref()?));
    let (os, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let mut lines = vec![format!("Studlink {} on {os} ({processor})", snapshot.status.version)];
    lines.push("\nWhat I did, and what went wrong:\n\n\nDoctor:".to_owned());
    lines.extend(snapshot.setup.diagnose(&service_state(&snapshot.status, snapshot.crashed)).into_iter().map(finding));
    lines.push("\nThe latest calls that failed:".to_owned());
    lines.extend(snapshot.status.calls.iter().filter_map(failure).take(MAX_FAILURES));

    let text = lines.join("\n").replace(&*backend.installer.system.home.to_string_lossy(), "~") + "\n";
    let folder = backend.home().log_folder();
    storage::create_private_folder(&folder)?;
    let file = folder.join("report.txt");
    storage::write_atomically(&file, text.as_bytes())?;
    Ok((file, text))
}
