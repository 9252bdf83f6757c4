//! Builds a lamp in the open place with one atomic workflow, then pages through the place's parts.
//!
//! Start `studlink serve --demo`, then run `cargo run -p studlink-core --example workflow`.

use serde_json::json;
use studlink_core::client::{Client, Retries, RunOptions};
use studlink_core::runtime::workflow::{Definition, Step};
use studlink_core::setup::Home;

fn main() -> studlink_core::Result<()> {
    let client = Client::local(&Home::locate()?, "example")?;
    let status = client.call_with_retries("studio_status", json!({}), Retries::default())?;
    println!("Working on {}", status.output["placeName"]);

    let lamp = json!({ "parent": "Workspace", "className": "Part", "name": "Lamp" });
    let lamps_path = json!({ "$from": "step-1", "path": "rows.0.path" });
    let light = json!({ "parent": lamps_path, "className": "PointLight" });
    let definition = Definition {
        id: "add-lamp".into(),
        steps: vec![
            Step::new("create", json!({ "instances": [lamp] })),
            Step::new("create", json!({ "instances": [light] })),
        ],
    };
    let run = client.run_workflow(&definition, RunOptions { atomic: true, wait: true })?;
    println!("{}: {:?} after {} steps", run.workflow_id, run.status, run.completed_steps);

    for page in client.pages("find", json!({ "className": "BasePart", "limit": 25 })) {
        println!("{}", page?.text);
    }
    Ok(())
}
