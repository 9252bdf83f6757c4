//! What the user can ask of the service. No policy applies: these are the user's own acts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Service;
use crate::bridge::WriteTurn;
use crate::hosts::{FileKind, Opened, real_path, recovery};
use crate::runtime::history::Filter;
use crate::{Error, Result};

/// How long the user's save or close waits for an agent's write to end.
const TURN_PATIENCE: Duration = Duration::from_secs(60);
/// A host busy with an agent's code is not waited for.
const UNSAVED_PATIENCE: Duration = Duration::from_secs(2);

/// Paths are absolute. A command gives `null` unless it says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Pause {
        paused: bool,
    },
    /// Gives the new [`super::Endpoint`].
    MovePort {
        port: u16,
    },
    /// Also grants the file's folder until the service stops. Gives [`Opened`].
    OpenFile {
        file: PathBuf,
    },
    /// Writes over the open file or over `copy`, keeping a backup. Gives [`crate::hosts::Saved`].
    SaveFile {
        file: PathBuf,
        copy: Option<PathBuf>,
    },
    CloseFile {
        file: PathBuf,
        discard: bool,
    },
    /// Puts a recovery file beside its original and opens it. Gives [`Opened`].
    Recover {
        file: PathBuf,
    },
    DiscardRecovery {
        file: PathBuf,
    },
    GrantFolder {
        folder: PathBuf,
        lasting: bool,
    },
    RevokeFolder {
        folder: PathBuf,
    },
    /// With `remember`, also allows that client in that place until the service stops.
    Approve {
        id: String,
        remember: bool,
    },
    Deny {
        id: String,
    },
    SetReadOnly {
        studio_id: String,
        read_only: bool,
    },
    /// With no place, for all places until the service stops. With no file, unlinks.
    LinkSourcemap {
        studio_id: Option<String>,
        file: Option<PathBuf>,
    },
    /// Fails, changing nothing, if the pack does not load.
    SetPolicy {
        file: Option<PathBuf>,
    },
    /// Gives a list of [`crate::runtime::Run`].
    History {
        filter: Filter,
    },
    /// Gives [`crate::runtime::RunDetail`].
    ShowRun {
        run_id: String,
    },
    /// Gives the [`crate::runtime::RunDetail`] of the revert itself.
    Revert {
        run_id: String,
    },
    /// Reverts what `client` did from that run on. Gives [`crate::runtime::history::RevertReport`].
    RevertSince {
        client: String,
        run_id: String,
        dry_run: bool,
    },
    /// Gives a [`crate::selftest::Report`]. Ask the user before setting `playtest`.
    Selftest {
        studio_id: Option<String>,
        playtest: bool,
    },
    /// Gives the files that have unsaved changes, which go to recovery files.
    Quit,
}

impl Service {
    pub async fn execute(&self, command: Command) -> Result<Json> {
        let (runtime, services) = (&self.runtime, self.services());
        let (hosts, home) = (&services.hosts, services.settings.home());
        let outcome = match command {
            Command::Pause { paused } => {
                runtime.set_paused(paused);
                Ok(Json::Null)
            }
            Command::MovePort { port } => json(self.move_to(port).await),
            Command::OpenFile { file } => json(self.open(&file).await),
            Command::SaveFile { file, copy } => {
                let copy = copy.map(|copy| real_path(&copy, FileKind::Place)).transpose()?;
                let _turn = self.turn_on(&file).await?;
                json(hosts.save(&file, copy.as_deref(), true).await)
            }
            Command::CloseFile { file, discard } => {
                let _turn = self.turn_on(&file).await?;
                json(hosts.close(&file, discard).await)
            }
            Command::Recover { file } => json(self.open(&recovery::restore(home, &file)?).await),
            Command::DiscardRecovery { file } => json(recovery::discard(home, &file)),
            Command::GrantFolder { folder, lasting } => json(services.folders.grant(&folder, lasting)),
            Command::RevokeFolder { folder } => json(services.folders.revoke(&folder)),
            Command::Approve { id, remember } => json(runtime.approvals.approve(&id, remember)),
            Command::Deny { id } => json(runtime.approvals.deny(&id)),
            Command::SetReadOnly { studio_id, read_only } => {
                let place = services.named(&studio_id).await?.info();
                json(runtime.policy.set_read_only(&place, read_only))
            }
            Command::LinkSourcemap { studio_id, file } => {
                let place = match studio_id {
                    Some(id) => Some(services.named(&id).await?.info()),
                    None => None,
                };
                json(services.link_sourcemap(place.as_ref(), file))
            }
            Command::SetPolicy { file } => json(runtime.policy.choose(file)),
            // These two change nothing, and to announce them would wake their own caller for ever.
            Command::History { filter } => return json(runtime.runs(&filter).await),
            Command::ShowRun { run_id } => return json(runtime.run_detail(&run_id).await),
            Command::Revert { run_id } => {
                let revert = runtime.revert(&run_id, false).await;
                json(revert.result.and_then(|_| runtime.history.detail(&revert.run.run_id)))
            }
            Command::RevertSince { client, run_id, dry_run } => {
                json(runtime.revert_since(&client, &run_id, dry_run).await)
            }
            Command::Selftest { studio_id, playtest } => {
                json(crate::selftest::run(runtime.clone(), studio_id, playtest).await)
            }
            Command::Quit => {
                let unsaved = self.unsaved_files().await;
                self.quit.cancel();
                json(Ok(unsaved))
            }
        };
        services.changes.announce();
        outcome
    }

    /// Asks each host afresh.
    pub async fn unsaved_files(&self) -> Vec<PathBuf> {
        let hosts = &self.services().hosts;
        let mut files = hosts.files();
        let checks = futures_util::future::join_all(files.iter().map(|file| hosts.check_unsaved(file)));
        let _ = tokio::time::timeout(UNSAVED_PATIENCE, checks).await;
        files.retain(|file| hosts.has_unsaved(file));
        files
    }

    async fn open(&self, file: &Path) -> Result<Opened> {
        let opened = self.services().hosts.open(real_path(file, FileKind::Place)?).await?;
        if let Some(folder) = opened.file.parent() {
            self.services().folders.grant(folder, false)?;
        }
        Ok(opened)
    }

    async fn turn_on(&self, file: &Path) -> Result<WriteTurn> {
        self.services().hosts.session(file)?.write_turn(TURN_PATIENCE).await
    }
}

fn json(outcome: Result<impl Serialize>) -> Result<Json> {
    serde_json::to_value(outcome?).map_err(Error::internal)
}
