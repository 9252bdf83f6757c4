//! Where scripts spend their time.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Args, hundredths};
use crate::tools::{Answer, Call, table};
use crate::{Error, Result};

const USUAL_SECONDS: u64 = 5;
const USUAL_FREQUENCY: u32 = 1000;
const MOST_ROWS: usize = 25;
const GRACE: Duration = Duration::from_secs(20);
const PLUGIN_PREFIXES: [&str; 3] = ["cloud_", "user_", "builtin_"];

#[derive(Deserialize)]
struct Function {
    source: String,
    name: String,
    line: u32,
    duration: f64,
}

#[derive(Serialize)]
struct Row {
    source: String,
    name: String,
    line: u32,
    ms: f64,
    plugin: bool,
}

pub async fn take(call: &Call, args: &Args) -> Result<Answer> {
    let seconds = args.seconds.unwrap_or(USUAL_SECONDS);
    let params = json!({
        "seconds": seconds,
        "frequency": args.frequency.unwrap_or(USUAL_FREQUENCY),
        "player": args.side.client(call).await?,
    });
    call.progress(format!("Profiling for {seconds} s"));
    let functions: Vec<Function> = call.request("profile", params, Duration::from_secs(seconds) + GRACE).await?;
    // Users report seconds and the saved format has microseconds. No function outlasts the profile.
    let in_microseconds = functions.iter().any(|function| function.duration > 10.0 * seconds as f64);
    let to_milliseconds = if in_microseconds { 0.001 } else { 1000.0 };

    // An entry with no source is a root, which repeats the time of what it called.
    let mut rows: Vec<Row> = functions
        .into_iter()
        .filter(|function| !function.source.is_empty())
        .map(|Function { source, name, line, duration }| Row {
            plugin: PLUGIN_PREFIXES.iter().any(|prefix| source.starts_with(prefix)),
            ms: hundredths(duration * to_milliseconds),
            source,
            name,
            line,
        })
        .filter(|row| args.include_plugins || !row.plugin)
        .collect();
    if rows.is_empty() {
        return Err(Error::client("NO_PROFILE_DATA", format!("No script of the game ran here in those {seconds} s.")));
    }
    rows.sort_by(|left, right| right.ms.total_cmp(&left.ms));
    rows.truncate(MOST_ROWS);
    let text = table::of(&["source", "name", "line", "ms", "plugin"], &rows);
    Ok(Answer::new(format!("Profiled scripts for {seconds} s"), text, json!({ "functions": rows }))
        .note(format!("Total time over {seconds} s, with that of what each called")))
}
