//! `studlink token`

use studlink_core::setup::{Access, Home, SettingsStore};

#[derive(clap::Args)]
pub struct Args {
    /// The client's name, as the history and the window will show it
    #[arg(long, value_name = "NAME")]
    client: String,
    /// read-only, ask, edit or full. A new client gets edit; a known one keeps its level
    #[arg(long, value_name = "LEVEL")]
    access: Option<Access>,
}

pub fn run(home: &Home, args: &Args) -> anyhow::Result<()> {
    super::print(SettingsStore::new(home.clone()).ensure_client(&args.client, args.access)?.token);
    Ok(())
}
