//! `studlink host`: the service's requests and our replies, one JSON object a line.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Write},
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{PlaceFile, Refusal};
use crate::{Limits, Options};

/// A long read waits for a frame every few milliseconds, and with nothing to draw that time is wasted.
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 240);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// A place that is slow to write spends at most one part in this many on checkpoints.
const CHECKPOINT_RESTRAINT: u32 = 20;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Open {
        file: PathBuf,
        plugin: String,
        port: u16,
        #[serde(default)]
        headers: BTreeMap<String, String>,
        recovery_dir: PathBuf,
        limits: Option<Limits>,
    },
    Status,
    Save {
        file: Option<PathBuf>,
        #[serde(default)]
        overwrite: bool,
    },
    Close {
        #[serde(default)]
        discard: bool,
    },
}

/// Serves one place file until it is closed. If the input ends first, the parent has gone, and
/// unsaved work is written to a recovery file.
pub fn serve_stdio() -> io::Result<()> {
    let (engines, opened) = mpsc::channel::<crate::EngineHandle>();
    let (lines, requests) = mpsc::channel();
    // A request may be waiting behind Luau that never yields, so the input is watched apart.
    thread::Builder::new().spawn(move || {
        for line in io::stdin().lock().lines().map_while(Result::ok) {
            let _ = lines.send(line);
        }
        opened.try_iter().for_each(|engine| engine.halt());
    })?;

    let mut open = None;
    let mut interval = CHECKPOINT_INTERVAL;
    let mut due = Instant::now() + interval;
    loop {
        // Windows ends a process at log-off without closing its input first.
        if Instant::now() >= due {
            let started = Instant::now();
            if let Some(Err(error)) = open.as_mut().map(PlaceFile::checkpoint) {
                eprintln!("place host: no recovery copy could be written: {error}");
            }
            due = Instant::now() + interval.max(started.elapsed() * CHECKPOINT_RESTRAINT);
        }
        let line = match requests.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let message: Value = serde_json::from_str(&line).unwrap_or_default();
        let seconds = message["checkpointSeconds"].as_f64();
        if let Some(given) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            interval = given.min(CHECKPOINT_INTERVAL);
            due = Instant::now() + interval;
        }
        let was_open = open.is_some();
        let reply = match answer(&message, &mut open) {
            Ok(result) => json!({ "id": message["id"], "ok": true, "result": result }),
            Err(refusal) => json!({ "id": message["id"], "ok": false, "error": refusal }),
        };
        let delivered = writeln!(io::stdout(), "{reply}").is_ok();
        match &open {
            Some(file) if !was_open => drop(engines.send(file.engine.clone())),
            None if was_open => return Ok(()),
            _ => {}
        }
        if !delivered {
            break;
        }
    }
    open.map_or(Ok(()), PlaceFile::abandon)
}

fn answer(message: &Value, open: &mut Option<PlaceFile>) -> Result<Value, Refusal> {
    let misuse =
        |message: String| Refusal::new("BAD_REQUEST", message, "The place host is meant to be started by the service.");
    let request =
        Request::deserialize(message).map_err(|error| misuse(format!("The request is malformed: {error}.")))?;
    match (request, open.as_mut()) {
        (Request::Open { file, plugin, port, headers, recovery_dir, limits }, None) => {
            let headers = headers.into_iter().collect();
            let limits = limits.unwrap_or_default();
            let options = Options { port, headers, limits, frame: FRAME, ..Options::default() };
            let file = open.insert(PlaceFile::open(&file, &plugin, recovery_dir, options)?);
            Ok(json!({ "instances": file.instances()?, "losses": file.losses }))
        }
        (Request::Status, Some(file)) => Ok(json!({ "dirty": file.is_dirty()? })),
        (Request::Save { file: target, overwrite }, Some(file)) => Ok(json!(file.save(target, overwrite)?)),
        (Request::Close { discard }, Some(file)) => {
            if discard {
                file.engine.halt();
            } else if file.is_dirty()? {
                let message = format!("{} has unsaved changes.", file.path.display());
                return Err(Refusal::new("UNSAVED_CHANGES", message, "Save it first, or close it with discard: true."));
            }
            file.discard_recovery();
            file.place.close();
            file.engine.write_coverage();
            *open = None;
            Ok(json!({}))
        }
        (Request::Open { .. }, Some(_)) => Err(misuse("A file is already open.".into())),
        (_, None) => Err(misuse("No file is open.".into())),
    }
}
