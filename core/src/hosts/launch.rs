//! Hands an open file over to Roblox Studio.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use studlink_formats::Encoding;

use super::Hosts;
use crate::bridge::{Context, Session, SessionInfo};
use crate::protocol::{self, ops::ReadSizes};
use crate::setup::storage;
use crate::setup::system::{Os, System, join, subfolders};
use crate::sync::lock;
use crate::{Error, Result};

/// Studio may first update itself, or ask the user to sign in.
const START_TIME: Duration = Duration::from_secs(120);
/// Studio fills some of the other services by itself as it opens a place.
const FILLED_BY_CREATORS: [&str; 5] =
    ["Workspace", "ReplicatedStorage", "ServerScriptService", "ServerStorage", "StarterGui"];
/// Fewer than a plugin lists, which leaves room for what other plugins add on opening.
const LANDMARKS_PER_SERVICE: usize = 20;

/// A service, the name of some of its children, and how many have that name.
type Landmark = (String, String, usize);

/// The largest things at the top of a place. A plugin is told no path, and the place may be called "Place1".
async fn landmarks(session: &Session, most: usize) -> Result<HashSet<Landmark>> {
    let sizes = session.request(&ReadSizes { root: protocol::Path::root() }).await?;
    let services = sizes.branches.iter().filter(|service| FILLED_BY_CREATORS.contains(&service.path.as_str()));
    let groups = services.flat_map(|service| service.groups.iter().take(most).map(move |group| (service, group)));
    Ok(groups.map(|(service, group)| (service.path.clone(), group.name.clone(), group.count)).collect())
}

/// Whether Studio has a local file open there, and does not call it by another file's name.
fn may_hold(info: &SessionInfo, file: &Path) -> bool {
    let name = Path::new(&info.place_name);
    let is_other_file = Encoding::of_path(name).is_some() && name.file_name() != file.file_name();
    info.context == Context::Edit && info.place_id == 0 && !is_other_file
}

fn find_studio(system: &System) -> Option<PathBuf> {
    let versions = subfolders(&join(&system.local_app_data(), "Roblox/Versions"));
    let candidates = match (system.folder("STUDLINK_STUDIO"), system.os) {
        (Some(chosen), _) => vec![chosen],
        (None, Os::Windows) => versions.iter().map(|version| version.join("RobloxStudioBeta.exe")).collect(),
        (None, Os::MacOs) => vec!["/Applications/RobloxStudio.app/Contents/MacOS/RobloxStudio".into()],
        (None, Os::Linux) => Vec::new(),
    };
    candidates.into_iter().filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it))).max().map(|(_, it)| it)
}

impl Hosts {
    /// The caller holds the file's write turn. `None` if Studio has started and its plugin has not connected yet.
    pub async fn launch(self: &Arc<Self>, file: &Path) -> Result<Option<Arc<Session>>> {
        let host = self.host(file)?;
        if Encoding::of_path(file).is_none() {
            return Err(Error::client(
                "BAD_FILE",
                format!("Studio opens place files, and {} is none.", file.display()),
            )
            .hint("Save a copy as an .rbxl file, and open that."));
        } else if host.refresh().await?.dirty {
            return Err(Error::client(
                "UNSAVED_CHANGES",
                format!("{} has changes that Studio would not see.", file.display()),
            )
            .hint("Save it first."));
        }
        let studio = find_studio(&System::current()?).ok_or_else(|| {
            Error::platform("NO_STUDIO", "Roblox Studio was not found.")
                .hint("Install it, or name its program in STUDLINK_STUDIO.")
        })?;
        let wanted = landmarks(&*self.session(file)?, LANDMARKS_PER_SERVICE).await?;
        let known = self.bridge.sessions().iter().map(|session| session.id().to_owned()).collect();
        let mut command = tokio::process::Command::new(&studio);
        command.args(["--task", "EditFile", "--localPlaceFile"]).arg(file);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Studio must outlive a Ctrl+C that ends the service.
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().map_err(|cause| storage::failed("start", &studio, cause))?;

        // Until Studio has made its lock file, this keeps the file from being opened here again.
        let (hosts, file) = (self.clone(), file.to_owned());
        lock(&self.handing_over).insert(file.clone());
        let hand_over = async move {
            let connected = async {
                hosts.close(&file, false).await?;
                Ok(tokio::time::timeout(START_TIME, hosts.arrival(&file, &wanted, known)).await.ok())
            };
            let connected = connected.await;
            lock(&hosts.handing_over).remove(&file);
            connected
        };
        tokio::spawn(hand_over).await.map_err(Error::internal)?
    }

    /// The user may open other places meanwhile, so each new one is asked what it holds.
    async fn arrival(&self, file: &Path, wanted: &HashSet<Landmark>, mut known: HashSet<String>) -> Arc<Session> {
        loop {
            let is_new = |session: &Arc<Session>| {
                let info = session.info();
                info.connected && !info.paused && !known.contains(&info.studio_id) && may_hold(&info, file)
            };
            let session = self.changes.until(|| self.bridge.sessions().into_iter().find(is_new)).await;
            if landmarks(&session, usize::MAX).await.is_ok_and(|found| found.is_superset(wanted)) {
                return session;
            }
            known.insert(session.id().to_owned());
        }
    }
}
