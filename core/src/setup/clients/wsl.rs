//! A client inside WSL cannot reach Windows' loopback address, but it can start a Windows program.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use crate::setup::system::{Os, System};
use crate::{Error, Result};

/// A Linux distribution as Windows reaches it, whose `program` is ours as Linux reaches it.
pub fn enter(windows: &System, distribution: Option<&str>) -> Result<System> {
    if windows.os == Os::Linux && windows.variables.contains_key("WSL_DISTRO_NAME") {
        return Err(Error::client("WSL", "This is the Linux program, but Studio and Studlink run on Windows.")
            .hint("Run the same command with studlink.exe."));
    }
    let mut wsl = Command::new("wsl.exe");
    if let Some(name) = distribution {
        wsl.args(["--distribution", name]);
    }
    wsl.args(["--exec", "sh", "-c", r#"wslpath -w ~ && wslpath -u "$0""#]);
    let failed = |cause: &dyn std::fmt::Display| {
        Error::platform("WSL", format!("WSL did not answer: {cause}"))
            .hint("`wsl --list` names the distributions. Choose one with --wsl=NAME.")
    };
    let output =
        wsl.arg(&windows.program).env("WSL_UTF8", "1").stdin(Stdio::null()).output().map_err(|cause| failed(&cause))?;
    let text = String::from_utf8_lossy(&output.stdout);
    match text.lines().collect::<Vec<_>>()[..] {
        [home, program] if output.status.success() => {
            Ok(System { os: Os::Linux, home: home.into(), variables: BTreeMap::new(), program: program.into() })
        }
        _ => Err(failed(&format!("{text}{}", String::from_utf8_lossy(&output.stderr)).trim())),
    }
}
