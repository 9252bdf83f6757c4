//! `input`: keyboard and mouse on a playtest's client.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::clients::{Unnamed, find_player};
use crate::place::{Path, count, excerpt, reflection, suggest, word};
use crate::tools::{Answer, Call, Hints, Plan, Target, Tool};
use crate::{Error, Result};

const KEY_HOLD_SECONDS: f64 = 0.08;
const CLICK_HOLD_SECONDS: f64 = 0.05;
/// On top of the time that the steps themselves take.
const CONFIRMATION_TIME: Duration = Duration::from_secs(20);

pub struct Input;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Up to 40, in order.
    #[schemars(length(min = 1, max = 40))]
    steps: Vec<Step>,
    /// Whose client, if several.
    player: Option<String>,
    /// Makes x and y pixels of a screenshot this wide.
    #[schemars(range(min = 1))]
    image_width: Option<u32>,
    /// Draw a pointer; default true.
    cursor: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    /// What to send.
    #[serde(default)]
    kind: Kind,
    /// A KeyCode name.
    key: Option<String>,
    /// key, click.
    #[serde(default)]
    action: Action,
    /// click.
    #[serde(default)]
    button: Button,
    /// From the viewport's left.
    x: Option<f64>,
    /// From its top.
    y: Option<f64>,
    /// A GUI object, instead of x and y: PlayerGui.Shop.Buy.
    path: Option<String>,
    /// Typed into the focused TextBox, or path.
    text: Option<String>,
    /// scroll: wheel notches, up if positive.
    amount: Option<f64>,
    /// Seconds that a tap lasts.
    #[schemars(range(min = 0, max = 10))]
    hold: Option<f64>,
    /// Seconds to wait afterwards.
    #[schemars(range(min = 0, max = 10))]
    after: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Key,
    Click,
    Move,
    Text,
    Scroll,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Tap,
    Press,
    Release,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
enum Button {
    #[default]
    #[serde(rename = "MouseButton1")]
    Left,
    #[serde(rename = "MouseButton2")]
    Right,
    #[serde(rename = "MouseButton3")]
    Middle,
}

/// A step with nothing left for the plugin to decide.
#[derive(Serialize)]
struct Planned<'a> {
    kind: Kind,
    key: Option<&'a str>,
    button: Button,
    press: bool,
    release: bool,
    point: Option<[f64; 2]>,
    path: Option<Path>,
    text: Option<&'a str>,
    amount: Option<f64>,
    hold: f64,
    after: f64,
}

#[derive(Deserialize)]
struct Done {
    /// In viewport units: where the mouse was sent, and where the game saw a press arrive.
    sent: Option<[f64; 2]>,
    seen: Option<[f64; 2]>,
    problem: Option<String>,
}

impl Tool for Input {
    const NAME: &str = "input";
    const DESCRIPTION: &str = "Send keys, clicks, scrolling and text to a playtest client. To click a point of a \
                               screenshot, pass its width as imageWidth.";
    const HINTS: Hints = Hints::ADDITIVE;
    type Args = Args;

    fn plan(_: &Args) -> Plan {
        Plan::WRITE.unqueued().on(Target::Playtest)
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let playtest = call.session()?;
        let player = find_player(playtest, args.player.as_deref(), Unnamed::OnlyPlayer).await?;
        let steps = args.steps.iter().enumerate().map(|(index, step)| step.plan(&format!("steps[{index}]"), &player));
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let seconds: f64 = steps.iter().map(|step| step.hold + step.after).sum();
        let params = json!({ "steps": steps, "imageWidth": args.image_width, "cursor": args.cursor.unwrap_or(true) });
        let sent = playtest.relay(&player, "input", params, CONFIRMATION_TIME + Duration::from_secs_f64(seconds)).await;
        let done: Vec<Done> = sent.map_err(|error| match &*error.code {
            "TIMEOUT" => Error::runtime(
                "NO_ACK",
                format!("{player}'s client did not confirm the input, some of which may have been sent."),
            )
            .hint("A minimised window takes no input. Look at the game before you repeat it."),
            _ => error,
        })?;

        let performed: Vec<String> = args.steps.iter().zip(&done).map(|(step, done)| step.describe(done)).collect();
        if let Some(problem) = done.last().and_then(|done| done.problem.as_ref()) {
            let earlier = &performed[..performed.len().saturating_sub(1)];
            let cause = format!("Step {} of {} failed: {problem}", done.len(), steps.len());
            return Err(Error::client("INPUT_FAILED", cause)
                .hint(format!("{} before it went through, and none after it.", count(earlier.len(), "step")))
                .details(json!({ "performed": earlier })));
        }
        let summary = format!("Sent {} to {player}", count(steps.len(), "input step"));
        let output: Json = json!({ "delivered": true, "steps": steps.len(), "player": player, "performed": performed });
        Ok(Answer::json(summary, output))
    }
}

impl Step {
    fn plan(&self, at: &str, player: &str) -> Result<Planned<'_>> {
        let kind = self.kind;
        let missing = |name: &str| Error::missing(&format!("{at}.{name}"), &format!("A {} step", json!(kind)));
        let points = matches!(kind, Kind::Click | Kind::Move | Kind::Scroll);
        let has_point = self.x.is_some() || self.y.is_some();
        for (name, is_unused) in [
            ("key", self.key.is_some() && kind != Kind::Key),
            ("text", self.text.is_some() && kind != Kind::Text),
            ("amount", self.amount.is_some() && kind != Kind::Scroll),
            ("x", has_point && (!points || self.path.is_some())),
            ("path", self.path.is_some() && kind == Kind::Key),
        ] {
            if is_unused {
                let message = format!(
                    "{at} is a {} step{}, so it does not use `{name}`.",
                    json!(kind),
                    if points && name == "x" { " with a path" } else { "" }
                );
                return Err(Error::bad_params(&format!("{at}.{name}"), "additionalProperties", message));
            }
        }
        let needs_point = has_point || (points && kind != Kind::Scroll && self.path.is_none());
        let point = match needs_point {
            true => Some([self.x.ok_or_else(|| missing("x"))?, self.y.ok_or_else(|| missing("y"))?]),
            false => None,
        };
        let key = match kind {
            Kind::Key => Some(key_code(self.key.as_deref().ok_or_else(|| missing("key"))?)?),
            Kind::Text if self.text.is_none() => return Err(missing("text")),
            Kind::Scroll if self.amount.is_none() => return Err(missing("amount")),
            _ => None,
        };
        let hold = match (kind, self.action) {
            (Kind::Key, Action::Tap) => self.hold.unwrap_or(KEY_HOLD_SECONDS),
            (Kind::Click, Action::Tap) => self.hold.unwrap_or(CLICK_HOLD_SECONDS),
            _ => 0.0,
        };
        Ok(Planned {
            kind,
            key,
            button: self.button,
            press: self.action != Action::Release,
            release: self.action != Action::Press,
            point,
            path: self.path.as_deref().map(|path| on_screen(path, player)).transpose()?,
            text: self.text.as_deref(),
            amount: self.amount,
            hold,
            after: self.after.unwrap_or_default(),
        })
    }

    fn describe(&self, done: &Done) -> String {
        let point = |[x, y]: [f64; 2]| format!("({x:.0}, {y:.0})");
        let action = word(self.action);
        let mut text = match self.kind {
            Kind::Key => format!("{action} {}", self.key.as_deref().unwrap_or_default()),
            Kind::Click => format!("{action} {}", word(self.button)),
            Kind::Move => "move".to_owned(),
            Kind::Text => format!("type {}", excerpt(self.text.as_deref().unwrap_or_default())),
            Kind::Scroll => format!("scroll {}", self.amount.unwrap_or_default()),
        };
        let Some(sent) = done.sent else { return text };
        text += &format!(" at {}", point(sent));
        match done.seen {
            Some(seen) if (seen[0] - sent[0]).hypot(seen[1] - sent[1]) > 2.0 => {
                text + &format!(", but the game saw it at {}, as under device emulation", point(seen))
            }
            None if self.kind == Kind::Click && self.action != Action::Release => text + ", but the game never saw it",
            _ => text,
        }
    }
}

fn key_code(name: &str) -> Result<&'static str> {
    let codes = || reflection::enum_items("KeyCode").into_iter().map(|(code, _)| code);
    let bare = name.trim_start_matches("Enum.KeyCode.");
    codes().find(|code| code.eq_ignore_ascii_case(bare)).ok_or_else(|| {
        Error::client("BAD_KEY", format!("{} is not a KeyCode{}", excerpt(name), suggest::did_you_mean(bare, codes())))
            .hint("Use names such as W, Space, Return, LeftShift and One. Nothing was sent.")
    })
}

/// What is in StarterGui is on screen as its copy in the player's PlayerGui.
fn on_screen(path: &str, player: &str) -> Result<Path> {
    let bare = path.trim_start_matches("game.");
    let within = ["PlayerGui", "StarterGui"]
        .iter()
        .find_map(|root| bare.strip_prefix(root).filter(|rest| rest.starts_with(['.', '['])));
    match within {
        Some(rest) => Path::parse(&format!("Players[{}].PlayerGui{rest}", json!(player))),
        None => Path::parse(path),
    }
}
