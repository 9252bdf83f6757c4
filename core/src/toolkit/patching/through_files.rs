//! An edit in Studio of what Rojo syncs. It is made on the linked project and saved, and Rojo brings it into Studio.

use std::path::Path as FilePath;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::hosts::Source;
use crate::place::outcome::{Action, Touched};
use crate::place::patch::Step;
use crate::place::{Outcome, Patch, Path};
use crate::protocol::host::UndoSave;
use crate::protocol::ops::ReadInstances;
use crate::setup::Home;
use crate::sync::lock;
use crate::toolkit::{Call, Pass, Services};
use crate::{Error, Result};

const SYNC_TIME: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

fn paths_in(step: &mut Step) -> Vec<&mut Path> {
    match step {
        Step::Create { parent, .. } | Step::Insert { parent, .. } => vec![parent],
        Step::Unpack { .. } => Vec::new(),
        Step::Attach { parent, held, .. } => vec![parent, held],
        Step::Set { targets, .. } => targets.iter_mut().collect(),
        Step::Delete { target } => vec![target],
        Step::Move { target, to, .. } => vec![target, to],
        Step::Order { target, parent, previous, .. } => [target, parent].into_iter().chain(previous).collect(),
    }
}

fn same_text(left: &[u8], right: &[u8]) -> bool {
    left.iter().filter(|byte| **byte != b'\r').eq(right.iter().filter(|byte| **byte != b'\r'))
}

impl Call {
    async fn find(&self, path: &Path) -> Result<Option<String>> {
        let read = ReadInstances { paths: vec![path.clone()], ..ReadInstances::default() };
        Ok(self.read_instances(read).await?.0.pop().map(|item| item.path))
    }

    /// The project has other handles.
    async fn by_paths(&self, patch: &Patch) -> Result<Patch> {
        let mut patch = Patch { revisions: Default::default(), ..patch.clone() };
        for path in
            patch.steps.iter_mut().flat_map(paths_in).filter(|it| it.start().is_some_and(|it| it.starts_with("@mcp:")))
        {
            *path = self.find(path).await?.map_or(Ok(path.clone()), |text| Path::parse(&text))?;
        }
        Ok(patch)
    }

    async fn has_arrived(&self, patch: &Patch, outcome: &Outcome) -> Result<bool> {
        let is_there = |path: &str| outcome.changed().any(|it| it.path == path && it.action != Action::Deleted);
        for touched in outcome.changed() {
            let left = touched.path_before.as_ref().filter(|_| touched.action != Action::Cloned);
            for path in left.into_iter().chain([&touched.path]) {
                if self.find(&Path::parse(path)?).await?.is_some() != is_there(path) {
                    return Ok(false);
                }
            }
        }
        // Once the values are there, setting them would change nothing. One that fails is of what Rojo has made anew.
        for step in patch.steps.iter().filter(|step| matches!(step, Step::Set { .. })) {
            let again = Patch::new("", vec![step.clone()]).send(self, Pass::DryRun).await;
            if again.is_ok_and(|it| it.changed().next().is_some()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn edit_project(&self, copy: &Call, project: &FilePath, patch: &Patch, planned: &Outcome) -> Result<Outcome> {
        let (own, granted) = (self.by_paths(patch).await?, Vec::from_iter(project.parent().map(FilePath::to_owned)));
        let granted = self.services.folders.granted()?.into_iter().chain(granted).collect();
        let host = copy.services.hosts.host(project)?;
        host.sync(Clone::clone(&granted)).await?;
        let stale = |cause: &str| {
            Error::client("FILE_CHANGED", format!("Studio and the project's files differ here: {cause}"))
                .hint("Have the user connect Rojo in Studio, then read it again. Nothing was changed.")
        };
        let rehearsed = own.send(copy, Pass::DryRun).await.map_err(|error| stale(&error.message))?;
        let texts = |outcome: &Outcome| Vec::from_iter(outcome.changed().filter_map(|it| Some(it.texts()?.0.to_vec())));
        let (in_files, in_studio) = (texts(&rehearsed), texts(planned));
        if in_files.len() != in_studio.len() || !in_files.iter().zip(&in_studio).all(|(a, b)| same_text(a, b)) {
            return Err(stale("a script has other text in its file."));
        }
        copy.refuse_what_no_file_holds(&rehearsed).await?;
        if self.meta.dry_run {
            return Ok(planned.clone());
        }

        self.before_changing().await;
        let outcome = own.send(copy, Pass::Apply).await?;
        lock(&self.patched).began_write = true;
        let saved = copy.services.hosts.save(project, None, true, granted).await?;
        let give_up = Instant::now() + SYNC_TIME;
        while !self.has_arrived(patch, &outcome).await.unwrap_or(false) {
            if Instant::now() > give_up {
                host.ask(UndoSave {}).await?;
                return Err(Error::runtime(
                    "ROJO_NOT_CONNECTED",
                    "Rojo is not connected: it did not bring the edit from the files into Studio.",
                )
                .hint(
                    "Have the user run `rojo serve` and click Connect in Rojo's plugin. The files are as they were.",
                ));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        let mut patched = lock(&self.patched);
        (patched.has_written, patched.through_files) = (true, true);
        patched.notes.push(format!("Rojo has brought this into Studio from the files: {}", saved.written.join("; ")));
        let without_handle = |it: Touched| Touched { handle: None, ..it };
        // No plugin has this patch, so a revert of it goes by the place's snapshots.
        Ok(Outcome {
            touched: outcome.touched.into_iter().map(without_handle).collect(),
            recorded: false,
            id: Some(format!("rojo-{}", self.run_id)),
            ..outcome
        })
    }

    /// `planned` is the patch's dry run in Studio.
    pub(in crate::toolkit) async fn apply_through_files(
        &self,
        project: &FilePath,
        patch: &Patch,
        planned: &Outcome,
    ) -> Result<Outcome> {
        let scratch = tempfile::Builder::new().prefix("studlink-").tempdir().map_err(Error::internal)?;
        let hosts = &self.services.hosts;
        let services =
            Arc::new(Services::new(Home::at(scratch.path()), hosts.program.clone(), self.services.limits.clone())?);
        services.hosts.work_for(hosts);
        let edited = async {
            services.hosts.open(project.to_owned(), Source::Any).await?;
            self.edit_project(
                &Call::of_user(services.clone(), services.hosts.session(project)?),
                project,
                patch,
                planned,
            )
            .await
        };
        let edited = edited.await;
        services.hosts.stop_all().await;
        edited
    }
}
