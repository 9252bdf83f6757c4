//! What a call on an open Rojo project needs beyond one on a file.

use serde_json::{Value as Json, json};
use studlink_project::{Deed, Names};

use super::Call;
use crate::Result;
use crate::hosts::Host;
use crate::place::outcome::{Action, Touched};
use crate::place::{Outcome, Path};
use crate::protocol::host::{FindFiles, Rehearse};

fn names(path: &str) -> Option<Names> {
    Some(Path::parse(path).ok()?.segments().iter().map(|it| (it.name.0.clone(), it.index)).collect())
}

fn deed(touched: &Touched) -> Deed {
    let before = names(touched.path_before.as_ref().unwrap_or(&touched.path));
    Deed {
        before: before.filter(|_| touched.action != Action::Created),
        after: names(&touched.path).filter(|_| touched.action != Action::Deleted),
        is_copy: touched.action == Action::Cloned,
        class: touched.class_name.clone(),
        keys: touched.changes.iter().map(|change| change.key.clone()).collect(),
    }
}

impl Call {
    /// The host of the target, if that is a project.
    pub(crate) fn project(&self) -> Option<std::sync::Arc<Host>> {
        self.host().filter(|host| host.is_project())
    }

    /// Brings in what has changed in the project's files.
    pub(crate) async fn catch_up(&self) -> Result<()> {
        let Some(host) = self.project() else { return Ok(()) };
        host.sync(self.services.folders.granted()?).await
    }

    pub(super) async fn refuse_what_no_file_holds(&self, planned: &Outcome) -> Result<()> {
        let Some(host) = self.project() else { return Ok(()) };
        host.ask(Rehearse { deeds: json!(Vec::from_iter(planned.changed().map(deed))) }).await
    }

    /// From the project's folder. It is `None` for all unless the target is a project.
    pub async fn files_of<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<Vec<Option<String>>> {
        let Some(host) = self.project() else { return Ok(paths.into_iter().map(|_| None).collect()) };
        let paths = Json::from_iter(paths.into_iter().map(|path| json!(names(path).unwrap_or_default())));
        host.ask(FindFiles { paths }).await
    }
}
