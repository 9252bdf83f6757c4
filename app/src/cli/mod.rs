//! The command line: one file for each group of commands.

mod call;
mod logging;
mod running;
pub mod serve;
mod token;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use studlink_core::setup::Home;

/// Lets AI clients work in Roblox Studio, and on place files, over MCP.
#[derive(Parser)]
#[command(name = "studlink", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(flatten)]
    flags: serve::Flags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service alone, and print its MCP URL once it is ready
    Serve(serve::Flags),
    /// Open a place file in the running service
    Open(running::Open),
    /// Stop the running service
    Quit,
    /// Print a client's token, making the client if it is new
    Token(token::Args),
    /// Call a tool
    Call(call::Args),
}

pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("{error:#}");
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    match cli.command {
        None => serve::in_terminal(&home, &cli.flags)?,
        Some(Command::Serve(flags)) => serve::in_terminal(&home, &flags)?,
        Some(Command::Open(args)) => running::open(&home, &args)?,
        Some(Command::Quit) => running::quit(&home)?,
        Some(Command::Token(args)) => token::run(&home, &args)?,
        Some(Command::Call(args)) => return call::run(&home, &args),
    }
    Ok(ExitCode::SUCCESS)
}

/// Unlike `println!`, it does not panic when the reader has gone, as `head` does.
fn print(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
