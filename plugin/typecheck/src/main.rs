//! Type-checks folders of Luau against the engine's API, as a plugin sees it.
//!
//! Usage: `ROBLOX_API_DUMP=API-Dump.json studlink-typecheck FOLDER...`, with the engine reference in
//! `engine/` beside the dump.

mod analysis;
mod definitions;
mod planted;
mod sources;

use std::{env, path::Path, process::ExitCode};

use anyhow::{Context, Result, bail, ensure};

fn main() -> Result<ExitCode> {
    let dump = env::var_os("ROBLOX_API_DUMP").context("set ROBLOX_API_DUMP to the API dump's path")?;
    let definitions = definitions::generate(Path::new(&dump))?;

    let mut modules = Vec::new();
    for (index, folder) in env::args_os().skip(1).enumerate() {
        sources::read(Path::new(&folder), &format!("@{index}"), &mut modules)?;
    }
    let checked = modules.len();
    ensure!(checked > 0, "name at least one folder that holds .luau files");
    let mut faults: Vec<_> = (modules.iter())
        .filter(|module| module.source.lines().next() != Some("--!strict"))
        .map(|module| format!("{}:1:1: the first line must be --!strict", module.file.display()))
        .collect();

    modules.extend(planted::modules());
    let mut problems = analysis::analyse(&definitions, &modules)?;
    if let Some(problem) = problems.iter().find(|problem| problem.module == "@engine") {
        let line = definitions.lines().nth(problem.line as usize - 1).unwrap_or_default();
        bail!("the analyser stopped: {} at `{line}`", problem.message);
    }
    let caught = planted::take(&mut problems)?;

    for module in &modules {
        faults.extend(problems.iter().filter(|problem| problem.module == module.name).map(|problem| {
            format!("{}:{}:{}: {}", module.file.display(), problem.line, problem.column, problem.message)
        }));
    }
    for fault in &faults {
        println!("{fault}");
    }
    println!("{} errors in {checked} files; all {caught} planted mistakes were caught", faults.len());
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
