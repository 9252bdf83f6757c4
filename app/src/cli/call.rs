//! `studlink call`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use serde_json::{Map, Value as Json, json};
use studlink_core::client::{Client, Reply};
use studlink_core::setup::clients::COMMAND_LINE_CLIENT;
use studlink_core::setup::{Access, Home, SettingsStore};
use studlink_core::{Error, Result};

use super::print;

/// Whoever can run this command can also approve calls, so asking them first would guard nothing.
const OWN_CLIENT: (&str, Access) = (COMMAND_LINE_CLIENT, Access::Full);

#[derive(clap::Args)]
pub struct Args {
    /// A tool's name, or one of gox's action ids
    tool: String,
    /// The arguments as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// Print the typed output, or the error, as JSON
    #[arg(long)]
    json: bool,
    /// Call as this client, with its access level
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
    /// Where to write the picture, if the tool answers with one
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
}

pub fn run(home: &Home, args: &Args) -> anyhow::Result<ExitCode> {
    let reply = match call(home, args) {
        Ok(reply) => reply,
        Err(error) if args.json => {
            print(json!({ "error": error }));
            return Ok(ExitCode::FAILURE);
        }
        Err(error) => return Err(error.into()),
    };
    match (&reply.png, &args.image) {
        (Some(png), Some(file)) => {
            std::fs::write(file, png).with_context(|| format!("Could not write {}", file.display()))?
        }
        (Some(_), None) => eprintln!("The answer has a picture. Use --image FILE to keep it."),
        (None, _) => {}
    }
    print(if args.json { reply.output.to_string() } else { reply.text });
    Ok(ExitCode::SUCCESS)
}

fn call(home: &Home, args: &Args) -> Result<Reply> {
    let arguments = arguments(&args.arguments).map_err(|cause| {
        Error::bad_params("", "type", format!("The arguments are not a JSON object: {cause}."))
            .hint("If the shell eats the quotes, pass - and pipe the JSON in.")
    })?;
    let (own_name, own_access) = OWN_CLIENT;
    let settings = SettingsStore::new(home.clone());
    if args.client.is_none() && !settings.load()?.clients.contains_key(own_name) {
        settings.ensure_client(own_name, Some(own_access))?;
    }
    let client = Client::local(home, args.client.as_deref().unwrap_or(own_name))?.as_caller(Some("terminal"));

    let mut last = String::from("Working");
    client.call_watching(&args.tool, arguments, |doing| {
        if doing != last && std::io::stderr().is_terminal() {
            eprintln!("{doing}");
            doing.clone_into(&mut last);
        }
    })
}

fn arguments(given: &str) -> anyhow::Result<Map<String, Json>> {
    let text = if given == "-" { std::io::read_to_string(std::io::stdin())? } else { given.to_owned() };
    Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
}
