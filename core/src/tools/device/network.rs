//! The delay and loss that Studio adds to a playtest's connections.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Result;
use crate::place::vectors::measured;
use crate::tools::{Answer, Call, USUAL_TIMEOUT};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// network: a starting point.
    preset: Option<Preset>,
    /// network: ms, one way.
    #[schemars(range(min = 0, max = 10_000))]
    latency: Option<f64>,
    /// network: ms.
    #[schemars(range(min = 0, max = 10_000))]
    jitter: Option<f64>,
    /// network: percent.
    #[schemars(range(min = 0, max = 0.5))]
    loss: Option<f64>,
    /// network: MB to emulate; 0 is off.
    #[schemars(range(max = 1_000_000))]
    memory: Option<u32>,
    /// network: inbound is server to client.
    #[serde(default)]
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Preset {
    Clear,
    Wifi,
    #[serde(rename = "4g")]
    FourG,
    #[serde(rename = "3g")]
    ThreeG,
    Poor,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    #[default]
    Both,
    Inbound,
    Outbound,
}

#[derive(Deserialize)]
struct Conditions {
    latency: f64,
    jitter: f64,
    loss: f64,
}

#[derive(Deserialize)]
struct Settings {
    inbound: Conditions,
    outbound: Conditions,
    memory: u32,
}

impl Preset {
    fn conditions(self) -> Conditions {
        let (latency, jitter, loss) = match self {
            Self::Clear => (0.0, 0.0, 0.0),
            Self::Wifi => (10.0, 3.0, 0.0),
            Self::FourG => (40.0, 10.0, 0.1),
            Self::ThreeG => (120.0, 30.0, 0.3),
            Self::Poor => (250.0, 80.0, 0.5),
        };
        Conditions { latency, jitter, loss }
    }
}

impl Args {
    /// Each condition's name, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 5] {
        [
            ("preset", self.preset.is_some()),
            ("latency", self.latency.is_some()),
            ("jitter", self.jitter.is_some()),
            ("loss", self.loss.is_some()),
            ("memory", self.memory.is_some()),
        ]
    }

    pub fn changes_anything(&self) -> bool {
        self.given().iter().any(|(_, given)| *given)
    }
}

pub async fn run(call: &Call, args: &Args) -> Result<Answer> {
    let preset = args.preset.map(Preset::conditions);
    let wanted = json!({
        "latency": args.latency.or(preset.as_ref().map(|preset| preset.latency)),
        "jitter": args.jitter.or(preset.as_ref().map(|preset| preset.jitter)),
        "loss": args.loss.or(preset.as_ref().map(|preset| preset.loss)),
    });
    let unless = |only: Direction| (args.changes_anything() && args.direction != only).then_some(&wanted);
    let params = json!({
        "inbound": unless(Direction::Outbound),
        "outbound": unless(Direction::Inbound),
        "memory": args.memory.or((args.preset == Some(Preset::Clear)).then_some(0)),
    });
    let Settings { inbound, outbound, memory } = call.request("network", params, USUAL_TIMEOUT).await?;

    let slowed = [&inbound, &outbound].iter().any(|way| way.latency + way.jitter + way.loss > 0.0);
    let show = |way: Conditions| json!({ "latency": measured(way.latency), "jitter": measured(way.jitter), "loss": measured(way.loss) });
    let output = json!({ "inbound": show(inbound), "outbound": show(outbound), "memory": memory });
    Ok(match slowed || memory > 0 {
        true => Answer::json("Playtests run under emulated conditions", output)
            .note(r#"This holds for every place in this Studio, until preset "clear""#),
        false => Answer::json("Playtests run with a clear network", output),
    })
}
