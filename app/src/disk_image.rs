//! A macOS app that was opened where it was downloaded, and whose path will therefore go away.

use std::path::Path;

/// Call it before anything that writes this program's path into a client's config.
pub fn refuse() -> anyhow::Result<()> {
    anyhow::ensure!(
        !(cfg!(target_os = "macos") && holds(&std::env::current_exe()?)),
        "Studlink is running from its disk image, or from a temporary copy, so your AI clients would lose it later. \
         Drag Studlink to the Applications folder, and open it from there."
    );
    Ok(())
}

/// macOS runs an app from below `AppTranslocation` until the user has moved it.
fn holds(program: &Path) -> bool {
    let names: Vec<_> = program.iter().filter_map(|name| name.to_str()).collect();
    match names[..] {
        // A second volume of that name is mounted as "Studlink 1".
        [_, "Volumes", volume, "Studlink.app", ..] if volume.starts_with("Studlink") => true,
        _ => names.contains(&"AppTranslocation"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_image_is_told_from_a_lasting_place() {
        for (folder, passing) in [
            ("/Volumes/Studlink", true),
            ("/Volumes/Studlink 1", true),
            ("/private/var/folders/x1/T/AppTranslocation/0B7F/d", true),
            ("/Applications", false),
            ("/Users/zoë/Applications", false),
            ("/Volumes/Backup Drive", false),
            ("/Volumes/Backup Drive/Applications", false),
        ] {
            let program = Path::new(folder).join("Studlink.app/Contents/MacOS/studlink");
            assert_eq!(holds(&program), passing, "{folder}");
        }
    }
}
