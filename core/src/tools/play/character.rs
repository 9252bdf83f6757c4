//! `character`: drives a player's Humanoid from the playtest's server.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::clients::{Unnamed, find_player};
use super::with_remedy;
use crate::place::Path;
use crate::place::vectors::{self, Vector};
use crate::tools::{Answer, Call, Hints, Plan, Target, Tool, USUAL_TIMEOUT};
use crate::{Error, Result};

const WALK_SECONDS: u64 = 30;
const WALK_TIMEOUT: Duration = Duration::from_secs(60);
const ARRIVAL_STUDS: f64 = 6.0;

pub struct Character;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// moveTo walks, for up to 30 s.
    op: Op,
    /// Default: the first.
    player: Option<String>,
    /// moveTo, teleport: "x, y, z".
    to: Option<String>,
    /// moveTo: an instance, instead of to.
    path: Option<String>,
    /// moveTo: straight, without pathfinding.
    #[serde(default)]
    direct: bool,
    /// moveTo: default true.
    can_jump: Option<bool>,
    /// For act.
    #[serde(default)]
    action: Action,
    /// equip: a Tool's name.
    tool: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Op {
    MoveTo,
    Act,
    State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Jump,
    Stop,
    Sit,
    Stand,
    Respawn,
    Kill,
    Teleport,
    Equip,
    Activate,
    Unequip,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Walk {
    from: Vector,
    to: Vector,
    goal: Vector,
    waypoints: usize,
    waypoints_reached: usize,
    path_status: String,
    server_controlled: bool,
}

impl Tool for Character {
    const NAME: &str = "character";
    const DESCRIPTION: &str = "Move, act with or read a player's character in a playtest.";
    const HINTS: Hints = Hints::ADDITIVE;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        let plan = if args.op == Op::State { Plan::READ } else { Plan::WRITE.unqueued() };
        plan.on(Target::Playtest)
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let (walks, action) = (args.op == Op::MoveTo, (args.op == Op::Act).then_some(args.action));
        Error::refuse_unused([
            ("to", args.to.is_some() && !walks && action != Some(Action::Teleport)),
            ("path", args.path.is_some() && !walks),
            ("direct", args.direct && !walks),
            ("canJump", args.can_jump == Some(false) && !walks),
            ("action", args.action != Action::default() && action.is_none()),
            ("tool", args.tool.is_some() && action != Some(Action::Equip)),
        ])?;
        let to = vectors::optional("to", args.to.as_deref())?;
        match action {
            Some(Action::Teleport) if to.is_none() => return Err(Error::missing("to", "teleport")),
            Some(Action::Equip) if args.tool.is_none() => {
                return Err(Error::missing("tool", "equip"));
            }
            None if walks && to.is_none() && args.path.is_none() => {
                return Err(Error::missing("to", "moveTo without `path`"));
            }
            _ => {}
        }
        let player = find_player(call.session()?, args.player.as_deref(), Unnamed::FirstPlayer).await?;
        if walks {
            return walk(call, &args, &player, to).await;
        }
        let params = json!({ "player": player, "action": action, "to": to, "tool": args.tool });
        let mut state: Json = call.request("character", params, USUAL_TIMEOUT).await.map_err(with_remedy)?;
        if let Ok(position) = Vector::deserialize(&state["position"]) {
            state["position"] = vectors::print(position).into();
        }
        let fields = [
            "player",
            "position",
            "health",
            "maxHealth",
            "walkSpeed",
            "jumpPower",
            "state",
            "sitting",
            "floor",
            "tool",
        ];
        let ordered = fields.into_iter().filter_map(|name| Some((name.to_owned(), state.get(name)?.clone())));
        let summary = match action {
            Some(action) => format!("Had {player} do {}", json!(action)),
            None => format!("Read {player}'s character"),
        };
        Ok(Answer::json(summary, ordered.collect::<serde_json::Map<_, _>>()))
    }
}

async fn walk(call: &Call, args: &Args, player: &str, to: Option<Vector>) -> Result<Answer> {
    let params = json!({
        "player": player,
        "to": to,
        "path": args.path.as_deref().map(Path::parse).transpose()?,
        "direct": args.direct,
        "canJump": args.can_jump.unwrap_or(true),
        "seconds": WALK_SECONDS,
    });
    call.progress(format!("{player} is walking"));
    let walk: Walk = call.request("walk", params, WALK_TIMEOUT).await.map_err(with_remedy)?;
    let distance = vectors::length(vectors::along(walk.goal, walk.to, -1.0));
    let arrived = distance <= ARRIVAL_STUDS;
    let output = json!({
        "arrived": arrived,
        "distance": vectors::measured(distance),
        "waypoints": walk.waypoints,
        "waypointsReached": walk.waypoints_reached,
        "pathStatus": walk.path_status,
        "from": vectors::print(walk.from),
        "to": vectors::print(walk.to),
        "goal": vectors::print(walk.goal),
        "serverControlled": walk.server_controlled,
    });
    let summary =
        format!("{player} {} {}", if arrived { "walked to" } else { "did not reach" }, vectors::print(walk.goal));
    let answer = Answer::json(summary, output);
    Ok(match (arrived, walk.waypoints, walk.server_controlled) {
        (true, ..) => answer,
        (_, 0, _) => answer.note("There is no route. Try direct: true, or act with teleport"),
        (_, _, false) => {
            answer.note("The server could not take control of the character, which may be anchored or seated")
        }
        _ => answer.note("It was blocked, died or ran out of time"),
    })
}
