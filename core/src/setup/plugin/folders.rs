//! Where Studio looks for local plugins.

use std::path::{Path, PathBuf};

use crate::setup::system::{Os, System, join, subfolders};

/// Studio's plugins folder, which need not exist yet. `None` on Linux without Vinegar.
pub fn detect(system: &System) -> Option<PathBuf> {
    let (roblox, usual) = match system.os {
        Os::Windows => {
            let roblox = system.local_app_data().join("Roblox");
            (roblox.clone(), roblox.join("Plugins"))
        }
        Os::MacOs => (system.in_home("Library/Roblox"), system.in_home("Documents/Roblox/Plugins")),
        Os::Linux => return vinegar(system),
    };
    let custom = plugins_dir_setting(&roblox).map(PathBuf::from);
    Some(custom.filter(|folder| folder.is_absolute()).unwrap_or(usual))
}

/// `Studio.PluginsDir`, from the settings file in the folder `roblox`.
fn plugins_dir_setting(roblox: &Path) -> Option<String> {
    let text = std::fs::read_to_string(roblox.join("GlobalSettings_13.xml")).ok()?;
    let settings = roxmltree::Document::parse(&text).ok()?;
    let setting = settings.descendants().find(|node| node.attribute("name") == Some("PluginsDir"))?;
    Some(setting.text()?.trim().to_owned())
}

/// Searches Vinegar's Wine prefixes, since their names differ between its releases.
fn vinegar(system: &System) -> Option<PathBuf> {
    let native = system.folder("XDG_DATA_HOME").unwrap_or_else(|| system.in_home(".local/share"));
    let (prefix, roblox) = [system.in_home(".var/app/org.vinegarhq.Vinegar/data"), native]
        .iter()
        .flat_map(|data| subfolders(&join(data, "vinegar/prefixes")))
        .flat_map(|prefix| {
            subfolders(&join(&prefix, "drive_c/users"))
                .into_iter()
                .filter(|user| !user.ends_with("Public"))
                .map(move |user| (prefix.clone(), join(&user, "AppData/Local/Roblox")))
        })
        .min_by_key(|(prefix, roblox)| (!roblox.is_dir(), !prefix.ends_with("studio")))?;
    let custom = plugins_dir_setting(&roblox).and_then(|path| outside_wine(&prefix, &path));
    Some(custom.unwrap_or_else(|| roblox.join("Plugins")))
}

/// The real place of a path such as `C:\users\me`.
fn outside_wine(prefix: &Path, path: &str) -> Option<PathBuf> {
    let path = path.replace('\\', "/");
    let (drive, rest) = path.split_once(":/")?;
    let root = match drive.to_lowercase().as_str() {
        "c" => prefix.join("drive_c"),
        other => prefix.join("dosdevices").join(format!("{other}:")).canonicalize().ok()?,
    };
    Some(join(&root, rest))
}
