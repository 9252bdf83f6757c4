//! `studlink selftest`.

use std::io::IsTerminal;
use std::process::ExitCode;

use studlink_core::bridge::Context;
use studlink_core::control::{Command, Remote};
use studlink_core::selftest::Report;
use studlink_core::setup::Home;

#[derive(clap::Args)]
pub struct Args {
    /// The place to test, when several are open
    #[arg(long, value_name = "ID")]
    studio_id: Option<String>,
    /// Start a playtest without asking
    #[arg(long, conflicts_with = "no_playtest")]
    playtest: bool,
    /// Skip the checks that need a playtest
    #[arg(long)]
    no_playtest: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> anyhow::Result<ExitCode> {
    let remote = Remote::find(home)?;
    let is_editor =
        |context, id: &str| context == Context::Edit && args.studio_id.as_deref().is_none_or(|wanted| wanted == id);
    let in_studio = remote.status()?.places.iter().any(|place| is_editor(place.info.context, &place.info.studio_id));
    let playtest = args.playtest || (in_studio && !args.no_playtest && user_allows_playtest()?);

    eprintln!("Testing. Leave the place alone, with its 3D view in sight, until the report appears.");
    let report: Report = remote.execute(&Command::Selftest { studio_id: args.studio_id.clone(), playtest })?;
    match args.json {
        true => super::print(serde_json::to_string_pretty(&report)?),
        false => super::print(&report),
    }
    Ok(if report.failed() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn user_allows_playtest() -> anyhow::Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("Some checks start a playtest, which runs the game's own scripts. Start one? [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
