//! Making, opening, saving and closing place files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::json;
use studlink_formats::Encoding;

use crate::bridge::SessionInfo;
use crate::hosts::{FileKind, recovery};
use crate::setup::storage;
use crate::sync::off_thread;
use crate::tools::{Answer, Call};
use crate::{Error, Result};

pub(super) async fn create(call: &Call, file: &str) -> Result<Answer> {
    let file = call.services.folders.check(file, FileKind::Place)?;
    if call.services.hosts.files().contains(&file) {
        return Err(Error::client("FILE_EXISTS", format!("{} is open already.", file.display()))
            .hint("Choose another name, or close it."));
    }
    let file = off_thread(move || {
        let encoding = Encoding::of_path(&file).unwrap_or(Encoding::Binary);
        let written = studlink_formats::write(studlink_formats::new_place(), encoding).map_err(Error::internal)?;
        match studlink_formats::create_file(&file, &written.bytes) {
            Ok(()) => Ok(file),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                Err(Error::client("FILE_EXISTS", format!("{} exists already.", file.display()))
                    .hint("Choose another name, or open it."))
            }
            Err(cause) => Err(storage::failed("write", &file, cause)),
        }
    })
    .await?;
    let mut answer = open(call, &file).await?.note("It is new and empty, with no baseplate or spawn");
    call.services.hosts.note_blank(&file)?;
    answer.summary = answer.summary.replacen("Opened", "Created", 1);
    Ok(answer)
}

pub(super) async fn open(call: &Call, file: impl AsRef<Path>) -> Result<Answer> {
    let services = &call.services;
    let file = services.folders.check(file, FileKind::Place)?;
    call.progress(format!("Opening {}", file.display()));
    let opened = services.hosts.open(file).await?;
    let info = services.hosts.session(&opened.file)?.info();
    services.choices.set(&call.caller, &info, true);

    let text = format!(
        "{} {} as studioId {}, which is now your target. It had {} instances when it was read.",
        if opened.already_open { "Already open:" } else { "Opened" },
        opened.file.display(),
        opened.studio_id,
        opened.loaded.instances,
    );
    let mut answer = Answer::new(format!("Opened {}", info.place_name), text, &opened);
    let (recoverable, _) = recovery::list(services.settings.home());
    if let Some(work) = recoverable.iter().find(|work| work.original == opened.file) {
        answer = answer.note(format!(
            "It lacks changes that were left unsaved on {}. The user can recover them on the Files page of Studlink's \
             window",
            work.saved_at
        ));
    }
    Ok(with_losses(answer, "It can be saved only as a copy, which will lack", &opened.loaded.losses))
}

pub(super) async fn save(call: &Call, destination: Option<&str>, overwrite: bool) -> Result<Answer> {
    let file = file_of_target(call, "save")?;
    let destination = call.services.folders.check(beside(&file, destination), FileKind::Place)?;
    // Policy has judged only the place that is being saved.
    if call.services.settings.load()?.read_only_places.contains(&SessionInfo::key_of_file(&destination)) {
        return Err(Error::policy("ACCESS_DENIED", format!("The user has made {} read-only.", destination.display()))
            .hint("Save the copy under another name."));
    }
    let copy = Some(destination.as_path()).filter(|destination| *destination != file);
    let saved = call.services.hosts.save(&file, copy, overwrite).await?;

    let mut answer = Answer::said(format!("Saved {} ({} bytes).", saved.file.display(), saved.bytes), &saved);
    if copy.is_some() {
        answer =
            answer.note(format!("That is a copy. {} is still your target, and is unchanged on disk", file.display()));
    }
    if let Some(backup) = &saved.backup {
        answer = answer.note(format!("What it replaced is kept as {}", backup.display()));
    }
    Ok(with_losses(answer, "The saved file lacks", &saved.losses))
}

pub(super) async fn close(call: &Call, named: Option<&str>, discard: bool) -> Result<Answer> {
    let file = file_of_target(call, "close")?;
    if named.is_some() && call.services.folders.check(beside(&file, named), FileKind::Place)? != file {
        return Err(Error::bad_params("file", "const", format!("The target of this call is {}.", file.display()))
            .hint("To close another file, pass its studioId."));
    }
    call.services.hosts.close(&file, discard).await?;
    Ok(Answer::said(format!("Closed {}.", file.display()), json!({ "file": file.to_string_lossy(), "closed": true })))
}

/// A relative path starts at the open file's folder. With no path, it is the open file.
pub(super) fn beside(open: &Path, path: Option<&str>) -> PathBuf {
    match (open.parent(), path) {
        (Some(folder), Some(path)) => folder.join(path),
        _ => open.to_owned(),
    }
}

fn file_of_target(call: &Call, verb: &str) -> Result<PathBuf> {
    let info = call.session()?.info();
    info.file.ok_or_else(|| {
        Error::client("NOT_A_FILE", format!("{} is open in Studio, which lets no plugin {verb} it.", info.place_name))
            .hint(format!("Ask the user to {verb} it."))
    })
}

pub(super) fn with_losses(answer: Answer, lead: &str, losses: &[String]) -> Answer {
    if losses.is_empty() { answer } else { answer.note(format!("{lead}: {}", losses.join("; "))) }
}
