//! `debug`: breakpoints that record what they see and let the game run on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Side, with_remedy};
use crate::place::script::syntax;
use crate::place::{Path, count};
use crate::tools::paging::{self, NO_LIMIT, Pages, Row};
use crate::tools::{Answer, Call, Hints, Plan, Target, Tool, USUAL_TIMEOUT, table};
use crate::{Error, Result};

const USUAL_SNAPSHOTS: usize = 10;
pub const BETA: &str = "Ask the user to turn on Debugger Luau API under File, Beta Features, and to restart Studio.";

pub struct Debug;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// snapshots reads the hits of the running playtest.
    op: Op,
    /// set: up to 50.
    #[serde(default)]
    #[schemars(length(max = 50))]
    breakpoints: Vec<Breakpoint>,
    /// clear: only ours in this script.
    path: Option<String>,
    /// clear: only on this line.
    #[schemars(range(min = 1))]
    line: Option<u32>,
    /// snapshots: the newest 1 to 40; default 10.
    #[schemars(range(min = 1, max = 40))]
    limit: Option<usize>,
    /// snapshots: then forget them all.
    #[serde(default)]
    clear: bool,
    /// exceptions: which to record; default Unhandled.
    mode: Option<Mode>,
    #[serde(flatten)]
    side: Side,
    /// From the previous page.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Breakpoint {
    /// The script.
    path: String,
    /// From 1.
    #[schemars(range(min = 1))]
    line: u32,
    /// A Luau expression.
    condition: Option<String>,
    /// A Luau expression to print instead of recording.
    log_message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Set,
    Clear,
    Snapshots,
    Exceptions,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Mode {
    Never,
    Always,
    Unhandled,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Placed {
    path: String,
    line: u32,
    mode: String,
    result: String,
    #[serde(skip_serializing)]
    refused: bool,
    #[serde(skip_serializing)]
    line_exists: bool,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    number: u32,
    reason: String,
    frames: Vec<StackFrame>,
}

#[derive(Serialize, Deserialize)]
struct StackFrame {
    script: String,
    line: u32,
    name: String,
    variables: Vec<Variable>,
}

#[derive(Serialize, Deserialize)]
struct Variable {
    name: String,
    value: String,
    r#type: String,
}

impl Row for Snapshot {
    fn text(&self) -> String {
        let mut text = format!("Hit {} ({})", self.number, self.reason);
        for frame in &self.frames {
            text += format!("\n  {}:{} {}", frame.script, frame.line, frame.name).trim_end();
            for variable in &frame.variables {
                text += &format!("\n    {} = {} : {}", variable.name, variable.value, variable.r#type);
            }
        }
        text
    }
}

impl Tool for Debug {
    const NAME: &str = "debug";
    const DESCRIPTION: &str = "Breakpoints that record the stack and variables, then resume. Set them, start a \
                               playtest, read snapshots before stopping it.";
    const HINTS: Hints = Hints::ADDITIVE;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        let runs_code = args.breakpoints.iter().any(|point| point.condition.is_some() || point.log_message.is_some());
        match args.op {
            Op::Snapshots => Plan::READ.on(Target::Playtest),
            _ if runs_code => Plan::CODE.unqueued().on(Target::Editor).in_studio(),
            _ => Plan::WRITE.unqueued().on(Target::Editor).in_studio(),
        }
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        if let Some(cursor) = &args.cursor {
            return paging::resume(call, cursor, NO_LIMIT);
        }
        let unless = |op, given: bool| given && args.op != op;
        Error::refuse_unused([
            ("breakpoints", unless(Op::Set, !args.breakpoints.is_empty())),
            ("path", unless(Op::Clear, args.path.is_some())),
            ("line", unless(Op::Clear, args.line.is_some())),
            ("limit", unless(Op::Snapshots, args.limit.is_some())),
            ("clear", unless(Op::Snapshots, args.clear)),
            ("target", unless(Op::Snapshots, args.side.is_given())),
            ("mode", unless(Op::Exceptions, args.mode.is_some())),
        ])?;
        let answer = match args.op {
            Op::Set => set(call, &args.breakpoints).await,
            Op::Clear => clear(call, &args).await,
            Op::Snapshots => snapshots(call, &args).await,
            Op::Exceptions => exceptions(call, args.mode.unwrap_or(Mode::Unhandled)).await,
        };
        answer.map_err(with_remedy)
    }
}

async fn set(call: &Call, breakpoints: &[Breakpoint]) -> Result<Answer> {
    if breakpoints.is_empty() {
        return Err(Error::missing("breakpoints", "op \"set\""));
    }
    let mut wanted = Vec::new();
    for (index, point) in breakpoints.iter().enumerate() {
        // Studio compiles these only when the line is reached, and tells nobody but the Output.
        for (name, expression) in [("condition", &point.condition), ("logMessage", &point.log_message)] {
            let faults =
                expression.iter().flat_map(|expression| syntax::check(format!("return {expression}").as_bytes()));
            if let Some(fault) = faults.into_iter().next() {
                let at = format!("breakpoints[{index}].{name}");
                return Err(Error::bad_params(
                    &at,
                    "format",
                    format!("`{at}` is not a Luau expression ({}).", fault.message),
                )
                .hint("Quote plain text: \"reached\", value"));
            }
        }
        wanted.push(json!({ "path": Path::parse(&point.path)?, "line": point.line, "condition": point.condition, "logMessage": point.log_message }));
    }
    let placed: Vec<Placed> = call.request("setBreakpoints", json!({ "breakpoints": wanted }), USUAL_TIMEOUT).await?;
    let text = table::of(&["path", "line", "mode", "result"], &placed);
    let accepted = placed.iter().filter(|point| !point.refused).count();
    if accepted == 0 {
        let engine_refused = placed.iter().any(|point| point.line_exists);
        return Err(Error::client("NO_BREAKPOINTS_SET", format!("Every breakpoint was refused.\n{text}"))
            .hint(if engine_refused { BETA } else { "Check the line numbers with script_read." }));
    }
    listen_in_playtest(call).await?;
    Ok(Answer::new(format!("Set {}", count(accepted, "breakpoint")), text, json!({ "breakpoints": placed })).note(
        "One on a return may never fire, and one in a loop may fire only once. Until they are cleared, the user's own \
         breakpoints do not pause",
    ))
}

/// A test that starts later listens by itself.
async fn listen_in_playtest(call: &Call) -> Result<()> {
    if let Some(playtest) = call.services.playtest_of(call.session()?).await? {
        playtest.request::<Json>("debugHits", json!({}), USUAL_TIMEOUT).await?;
    }
    Ok(())
}

async fn clear(call: &Call, args: &Args) -> Result<Answer> {
    if args.line.is_some() && args.path.is_none() {
        return Err(Error::missing("path", "`line`"));
    }
    let path = args.path.as_deref().map(Path::parse).transpose()?;
    let cleared: usize =
        call.request("clearBreakpoints", json!({ "path": path, "line": args.line }), USUAL_TIMEOUT).await?;
    Ok(Answer::said(
        format!("Cleared {} that Studlink had set.", count(cleared, "breakpoint")),
        json!({ "cleared": cleared }),
    ))
}

async fn exceptions(call: &Call, mode: Mode) -> Result<Answer> {
    call.request::<Json>("breakOnExceptions", json!({ "mode": mode }), USUAL_TIMEOUT).await?;
    listen_in_playtest(call).await?;
    let which = match mode {
        Mode::Never => "No errors",
        Mode::Always => "All errors",
        Mode::Unhandled => "Errors that nothing catches",
    };
    Ok(Answer::said(format!("{which} are now recorded as snapshots."), json!({ "mode": mode })))
}

async fn snapshots(call: &Call, args: &Args) -> Result<Answer> {
    args.side.aim(call).await?;
    let mut hits: Vec<Snapshot> = call.request("debugHits", json!({ "clear": args.clear }), USUAL_TIMEOUT).await?;
    let older = hits.len().saturating_sub(args.limit.unwrap_or(USUAL_SNAPSHOTS));
    hits.drain(..older);
    let note = match (hits.len(), older) {
        (0, _) => Some("No breakpoint has been hit here. Those in LocalScripts need target client".to_owned()),
        (_, 0) => None,
        _ => Some(format!("{} left out by `limit`", count(older, "older hit"))),
    };
    let summary = format!("Read {}", count(hits.len(), "breakpoint hit"));
    Ok(Pages::lines(summary, hits).rows_in("snapshots").notes(note).answer(call, NO_LIMIT))
}
