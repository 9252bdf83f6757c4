//! `studlink client`

use std::path::PathBuf;

use studlink_core::setup::clients::{AddOptions, Edit, EntryState, KnownClient, Scope};
use studlink_core::setup::{Access, Home, Installer, System};

use super::{print, start};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show each client: whether it was found, whether it is added, and its config file
    List,
    /// Write Studlink's entry into a client's config
    Add {
        #[command(flatten)]
        config: Config,
        /// Connect through `studlink stdio`, which keeps the token out of the config
        #[arg(long)]
        stdio: bool,
        /// Connect over HTTP again, after --stdio
        #[arg(long, conflicts_with_all = ["stdio", "project", "wsl"])]
        http: bool,
        /// Replace a `roblox-studio` entry that is not Studlink's
        #[arg(long)]
        replace: bool,
        /// read-only, ask, edit or full. A new client gets edit; a known one keeps its level
        #[arg(long, value_name = "LEVEL")]
        access: Option<Access>,
    },
    /// Take Studlink's entry out of a client's config, and revoke its token
    Remove(Config),
    /// Print an entry to paste by hand, for a known client or any other
    Snippet {
        name: String,
        /// Connect through `studlink stdio`
        #[arg(long)]
        stdio: bool,
    },
}

#[derive(clap::Args)]
pub struct Config {
    /// claude-code, claude-desktop, codex, cursor, vscode, gemini, windsurf, opencode or zed
    name: String,
    /// Use this project's own config, which gets no token
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Use the config inside WSL: its default distribution, or --wsl=NAME
    #[arg(long, value_name = "NAME", require_equals = true, conflicts_with = "project")]
    wsl: Option<Option<String>>,
}

impl Config {
    fn scope(&self) -> std::io::Result<Scope> {
        Ok(match (&self.project, &self.wsl) {
            (Some(folder), _) => Scope::Project(std::path::absolute(folder)?),
            (None, Some(distribution)) => Scope::Wsl(distribution.clone()),
            (None, None) => Scope::User,
        })
    }
}

pub fn run(home: &Home, command: Command) -> anyhow::Result<()> {
    let installer = Installer::new(System::current()?, home.clone());
    let port = start::expected_port(home)?;
    match command {
        Command::List => list(&installer, port)?,
        Command::Add { config, stdio, http, replace, access } => {
            let client = KnownClient::named(&config.name)?;
            let options =
                AddOptions { scope: config.scope()?, stdio: (stdio || http).then_some(stdio), replace, access };
            let edits = installer.add_client(client, &options, port)?;
            report(&edits, "Added Studlink to");
            if config.project.is_some() && !installer.system.has_command("studlink") {
                print(
                    "`studlink` is not on the PATH, so the entry names this computer's copy. Others must run this \
                     command again.",
                );
            }
            if edits.iter().any(|edit| edit.changed) {
                print(client.next_step);
            }
        }
        Command::Remove(config) => remove(&installer, &config)?,
        Command::Snippet { name, stdio } => {
            if KnownClient::find(&name).is_none() {
                eprintln!("Studlink does not know {name:?}, so this is the form that most clients take.");
            }
            print(installer.snippet(&name, stdio, port)?.trim());
        }
    }
    Ok(())
}

fn list(installer: &Installer, port: u16) -> anyhow::Result<()> {
    let row = |name: &str, found: &str, entry: &str, access: &str, file: &dyn std::fmt::Display| {
        print(format!("{name:<15} {found:<6} {entry:<12} {access:<10} {file}").trim_end());
    };
    row("CLIENT", "FOUND", "ENTRY", "ACCESS", &"CONFIG");
    for status in installer.client_statuses(port)? {
        for config in &status.configs {
            let entry = match config.state {
                EntryState::Absent => "not added",
                EntryState::Current => "added",
                EntryState::Stale => "out of date",
                EntryState::Lost => "taken out",
                EntryState::Foreign => "not ours",
                EntryState::Unreadable(_) => "unreadable",
            };
            let found = if status.found { "yes" } else { "no" };
            row(status.client.id, found, entry, status.access.map_or("-", Access::name), &config.file.display());
        }
    }
    for (name, client) in &installer.settings.load()?.clients {
        if KnownClient::find(name).is_none() {
            row(name, "-", "token only", client.access.name(), &"");
        }
    }
    Ok(())
}

fn remove(installer: &Installer, config: &Config) -> anyhow::Result<()> {
    let (name, scope) = (&config.name, config.scope()?);
    let revokes = scope == Scope::User && installer.settings.load()?.clients.contains_key(name);
    if revokes && KnownClient::find(name).is_none() {
        installer.revoke(name)?;
    } else {
        let edits = installer.remove_client(KnownClient::named(name)?, &scope)?;
        report(&edits, "Removed Studlink from");
        if edits.is_empty() {
            print(format_args!("The config of {name} has no entry of Studlink's."));
        }
    }
    if revokes {
        print(format_args!("The token of {name} no longer works."));
    }
    Ok(())
}

fn report(edits: &[Edit], deed: &str) {
    for edit in edits {
        match edit.changed {
            true => print(format_args!("{deed} {}", edit.file.display())),
            false => print(format_args!("{} is up to date.", edit.file.display())),
        }
        if let Some(backup) = &edit.backup {
            print(format_args!("Backup: {}", backup.display()));
        }
    }
}
