//! `studlink plugin`

use std::path::PathBuf;
use std::process::ExitCode;

use studlink_core::setup::plugin::PluginState;
use studlink_core::setup::{Home, Installer, System};

use super::{print, start};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Studio's plugins folder, if it is not found by itself
    #[arg(long, value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write the plugin, with this install's secret and port
    Install,
    /// Remove the plugin
    Uninstall,
    /// Say where the plugin is; exit status 1 unless it is up to date
    Status,
}

pub fn run(home: &Home, args: Args) -> anyhow::Result<ExitCode> {
    let installer = Installer::new(System::current()?, home.clone());
    let folder = args.dir.map(std::path::absolute).transpose()?;
    let folder = folder.as_deref();
    match args.command {
        Command::Install => {
            let file = installer.install_plugin(folder, start::expected_port(home)?)?;
            print(format_args!(
                "Installed {}\nRestart Studio if it is open. When it asks about 127.0.0.1, allow it.",
                file.display()
            ));
        }
        Command::Uninstall => {
            let removed = installer.uninstall_plugin(folder)?;
            if removed.is_empty() {
                print("The plugin is not installed.");
            }
            for file in removed {
                print(format_args!("Removed {}", file.display()));
            }
        }
        Command::Status => {
            let status = installer.plugin_status(folder, start::expected_port(home)?)?;
            print(format_args!("The plugin {}: {}", status.state.describe(), status.file.display()));
            if status.state != PluginState::Current {
                print("Run `studlink plugin install`.");
                return Ok(ExitCode::FAILURE);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
