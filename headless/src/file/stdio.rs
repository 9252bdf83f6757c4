//! `studlink host`: the service's requests and our replies, one JSON object a line.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Write},
    path::PathBuf,
    sync::mpsc,
    thread,
};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{PlaceFile, Refusal};
use crate::{Limits, Options};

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
    for line in requests {
        let message: Value = serde_json::from_str(&line).unwrap_or_default();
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
    open.map_or(Ok(()), |file| {
        file.recover()
            .map_err(|error| io::Error::other(error.to_string()))
    })
}

fn answer(message: &Value, open: &mut Option<PlaceFile>) -> Result<Value, Refusal> {
    let misuse = |message: String| {
        Refusal::new(
            "BAD_REQUEST",
            message,
            "The place host is meant to be started by the service.",
        )
    };
    let request = Request::deserialize(message)
        .map_err(|error| misuse(format!("The request is malformed: {error}.")))?;
    match (request, open.as_mut()) {
        (
            Request::Open {
                file,
                plugin,
                port,
                headers,
                recovery_dir,
                limits,
            },
            None,
        ) => {
            let headers = headers.into_iter().collect();
            let options = Options {
                port,
                headers,
                limits: limits.unwrap_or_default(),
                ..Options::default()
            };
            let file = open.insert(PlaceFile::open(&file, &plugin, recovery_dir, options)?);
            Ok(json!({ "instances": file.instances()?, "losses": file.losses }))
        }
        (Request::Status, Some(file)) => Ok(json!({ "dirty": file.is_dirty()? })),
        (
            Request::Save {
                file: target,
                overwrite,
            },
            Some(file),
        ) => Ok(json!(file.save(target, overwrite)?)),
        (Request::Close { discard }, Some(file)) => {
            if discard {
                file.engine.halt();
            } else if file.is_dirty()? {
                let message = format!("{} has unsaved changes.", file.path.display());
                return Err(Refusal::new(
                    "UNSAVED_CHANGES",
                    message,
                    "Save it first, or close it with discard: true.",
                ));
            }
            file.place.close();
            file.engine.write_coverage();
            *open = None;
            Ok(json!({}))
        }
        (Request::Open { .. }, Some(_)) => Err(misuse("A file is already open.".into())),
        (_, None) => Err(misuse("No file is open.".into())),
    }
}
