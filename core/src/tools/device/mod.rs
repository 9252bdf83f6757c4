//! `device`: Studio's device emulator, and the network conditions of playtests.

mod network;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Answer, Call, Hints, Plan, Target, Tool};
use crate::place::{count, excerpt, order, suggest};
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(45);

pub struct Device;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// What to do.
    #[serde(default)]
    op: Op,
    /// set: an id from list, like iphone_16.
    device: Option<String>,
    /// set: which way up.
    orientation: Option<Orientation>,
    /// list: only this kind.
    form: Option<Form>,
    #[serde(flatten)]
    network: network::Args,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    List,
    Set,
    Stop,
    #[default]
    State,
    Network,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Orientation {
    LandscapeLeft,
    LandscapeRight,
    Portrait,
    Sensor,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Form {
    Phone,
    Tablet,
    Console,
    Desktop,
    #[serde(rename = "VR")]
    Headset,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    name: String,
    form: Option<String>,
    size: [f64; 2],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Emulated {
    id: String,
    resolution: Option<String>,
    orientation: Option<String>,
    pixel_density: Option<f64>,
    scaling_mode: Option<String>,
}

impl Tool for Device {
    const NAME: &str = "device";
    const DESCRIPTION: &str =
        "Emulate a device's screen, or slow the network in playtests. Both last until you stop or clear them.";
    const HINTS: Hints = Hints::IDEMPOTENT;
    type Args = Args;

    fn plan(args: &Args) -> Plan {
        match args.op {
            Op::List | Op::State => Plan::READ,
            Op::Network if !args.network.changes_anything() => Plan::READ,
            Op::Set | Op::Stop | Op::Network => Plan::WRITE.unqueued(),
        }
        // A running test refuses changes that its editor accepts.
        .on(Target::Editor)
        .in_studio()
    }

    async fn run(call: &Call, args: Args) -> Result<Answer> {
        let sets = matches!(args.op, Op::Set);
        Error::refuse_unused([
            ("device", args.device.is_some() && !sets),
            ("orientation", args.orientation.is_some() && !sets),
            ("form", args.form.is_some() && !matches!(args.op, Op::List)),
        ])?;
        if !matches!(args.op, Op::Network) {
            Error::refuse_unused(args.network.given())?;
        }
        let answer = match args.op {
            Op::List => list(call, args.form).await,
            Op::Set => set(call, &args).await,
            Op::Stop => emulate(call, json!({ "stop": true })).await.map(describe),
            Op::State => emulate(call, json!({})).await.map(describe),
            Op::Network => network::run(call, &args.network).await,
        };
        answer.map_err(|error| match &*error.code {
            "DEVICE_UNAVAILABLE" => error.hint(
                "Studio refused. It may need updating, or File > Beta Features > New Device Simulator. Not every \
                 build takes the Sensor orientation.",
            ),
            _ => error,
        })
    }
}

async fn devices(call: &Call) -> Result<Vec<Listed>> {
    call.request("devices", json!({}), TIMEOUT).await
}

async fn emulate(call: &Call, change: Json) -> Result<Option<Emulated>> {
    call.request("device", change, TIMEOUT).await
}

async fn list(call: &Call, form: Option<Form>) -> Result<Answer> {
    let mut devices = devices(call).await?;
    devices.retain(|device| form.is_none() || json!(form) == json!(device.form));
    devices.sort_by(|left, right| order::natural(&left.id, &right.id));
    let row = |Listed { id, name, form, size: [width, height] }| json!({ "id": id, "name": name, "form": form, "resolution": format!("{width}x{height}") });
    let rows: Vec<Json> = devices.into_iter().map(row).collect();
    let text = super::table::of(&["id", "name", "form", "resolution"], &rows);
    Ok(Answer::new(format!("Listed {}", count(rows.len(), "device")), text, json!({ "devices": rows })))
}

async fn set(call: &Call, args: &Args) -> Result<Answer> {
    match &args.device {
        Some(id) => {
            let devices = devices(call).await?;
            if !devices.iter().any(|device| device.id == *id) {
                let advice = suggest::did_you_mean(id, devices.iter().map(|device| device.id.as_str()));
                return Err(Error::client("NO_SUCH_DEVICE", format!("Studio has no device {:?}{advice}", excerpt(id)))
                    .hint(r#"op "list" gives the ids."#));
            }
        }
        // The device that is emulated already can be turned.
        None if args.orientation.is_some() && emulate(call, json!({})).await?.is_some() => {}
        None => return Err(Error::missing("device", r#"op "set""#)),
    }
    emulate(call, json!({ "device": args.device, "orientation": args.orientation })).await.map(describe)
}

fn describe(emulated: Option<Emulated>) -> Answer {
    let Some(emulated) = emulated else {
        return Answer::json("No device is emulated", json!({ "emulating": false }));
    };
    let output = json!({
        "emulating": true,
        "device": emulated.id,
        "resolution": emulated.resolution,
        "orientation": emulated.orientation,
        "pixelDensity": emulated.pixel_density,
        "scalingMode": emulated.scaling_mode,
    });
    Answer::json(format!("Emulating {}", emulated.id), output).note(r#"It lasts until op "stop""#)
}
