//! Starting Studlink when the user logs in.

use anyhow::{Context, Result};
use auto_launch::{AutoLaunch, AutoLaunchBuilder, MacOSLaunchMode, WindowsEnableMode};

pub fn is_enabled() -> bool {
    item().is_ok_and(|item| item.is_enabled().unwrap_or(false))
}

pub fn set_enabled(enabled: bool) -> Result<()> {
    let item = item()?;
    let changed = if enabled { item.enable() } else { item.disable() };
    changed.context("Could not change whether Studlink starts at login")
}

fn item() -> Result<AutoLaunch> {
    let program = std::env::current_exe()?;
    // auto-launch pastes the path into a registry value, a property list or a desktop entry as it is.
    let path = if cfg!(windows) {
        format!("\"{}\"", program.with_file_name("studlinkw.exe").display())
    } else if cfg!(target_os = "macos") {
        program.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;")
    } else {
        desktop_entry_word(&program.to_string_lossy())
    };
    let item = AutoLaunchBuilder::new()
        .set_app_name("Studlink")
        .set_app_path(&path)
        .set_args(&["--background"])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .set_macos_launch_mode(MacOSLaunchMode::LaunchAgent)
        .build()?;
    Ok(item)
}

/// An `Exec` line is unescaped twice: as a string, and then as a command.
fn desktop_entry_word(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{character}"),
        '%' => "%%".to_owned(),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
