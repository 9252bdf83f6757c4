//! One call on a place file with no service: it touches none of the user's settings, and leaves nothing behind.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::service::new_runtime;
use crate::hosts::{FileKind, Source, real_path};
use crate::setup::{Home, Limits};
use crate::toolkit::{Answer, Meta, Services};
use crate::{Error, Result};

/// `program` is Studlink's own. The answer is whole, however long.
pub async fn call_alone(program: PathBuf, file: &Path, tool: &str, arguments: Json) -> Result<Answer> {
    let file = real_path(file, FileKind::PlaceOrBackup)?;
    let home = tempfile::Builder::new().prefix("studlink-").tempdir().map_err(Error::internal)?;
    let services = Services::new(Home::at(home.path()), program, Limits::from_environment()?)?;
    let runtime = new_runtime(services, None);
    let answer = async {
        runtime.services.hosts.open(file, Source::Any).await?;
        runtime.as_user(tool, arguments, Meta { is_unpaged: true, ..Meta::default() }).await
    };
    let answer = answer.await;
    runtime.services.hosts.stop_all().await;
    answer
}
