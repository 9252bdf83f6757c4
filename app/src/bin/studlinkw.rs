//! Starts `studlink` without a console window, for the Start menu and for login on Windows.

#![windows_subsystem = "windows"]

use std::env;
use std::process::{Command, Stdio};

fn main() -> std::io::Result<()> {
    let mut studlink = Command::new(env::current_exe()?.with_file_name(format!("studlink{}", env::consts::EXE_SUFFIX)));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut studlink, CREATE_NO_WINDOW);
    }
    // Its hidden console would count as a terminal, and swallow the reason for a failed start.
    studlink.stderr(Stdio::null());
    studlink.args(env::args_os().skip(1)).spawn().map(drop)
}
