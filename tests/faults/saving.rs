//! A save that goes wrong half way leaves the saved file as it was.

use std::process::Stdio;

use studlink_testkit::{App, Json, Sandbox, json};

/// About 9 MB, whose repeats are too far apart for the file's compression to see.
const GROW: &str = r#"local noise = table.create(25000)
for at = 1, 25000 do noise[at] = string.format("%06x", math.random(0, 0xFFFFFF)) end
for _ = 1, 60 do
    local value = Instance.new("StringValue") value.Name = "Noise" value.Value = table.concat(noise) value.Parent = workspace
end"#;

/// No file can grow past 2 MB, and the place in memory is larger than that.
fn outgrown(shell: &str) -> (App, String, Vec<u8>) {
    let app = Sandbox::new().after_shell(&format!("{shell}; ulimit -c 0; ulimit -f 4096")).serve(&["--demo"]);
    let file = app.call("studio_status", json!({})).output["file"].as_str().unwrap().to_owned();
    let saved = std::fs::read(&file).unwrap();
    app.call("execute_luau", json!({ "source": GROW }));
    (app, file, saved)
}

fn save() -> Json {
    json!({ "op": "save", "overwrite": true })
}

#[test]
fn a_disk_that_fills_up_is_named_and_the_work_stays_open() {
    let (app, file, saved) = outgrown("trap '' XFSZ");
    let error = app.fail("place", save(), "SAVE_FAILED");
    assert!(error.message.contains("File too large"), "{error}");
    assert_eq!(std::fs::read(&file).unwrap(), saved);
    let beside = std::fs::read_dir(std::path::Path::new(&file).parent().unwrap()).unwrap();
    assert_eq!(beside.count(), 1, "half a file was left behind");

    assert_eq!(app.call("find", json!({ "nameContains": "Noise" })).output["total"], 60);
    app.call("undo", json!({ "action": "undo" }));
    app.call("place", save());
}

#[test]
fn a_host_that_is_killed_in_the_middle_of_a_write_leaves_the_file_whole() {
    // Passing the limit sends a signal that ends the process there and then.
    let (app, file, saved) = outgrown("true");
    app.fail("place", save(), "HOST_DIED");
    assert_eq!(std::fs::read(&file).unwrap(), saved);
    studlink_testkit::wait_until("the file to open again", || {
        app.client.call("place", json!({ "op": "open", "file": file })).is_ok()
    });
    assert_eq!(app.call("find", json!({ "tag": "Coin" })).output["total"], 8);
}

#[test]
fn of_many_starts_at_once_one_serves() {
    let sandbox = Sandbox::new();
    let start =
        |_| sandbox.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut starts: Vec<_> = (0..6).map(start).collect();
    let mut running =
        || starts.iter_mut().filter_map(|start| start.try_wait().unwrap().is_none().then_some(())).count();
    studlink_testkit::wait_until("all but one to hand over", || running() == 1);
    sandbox.run(&["quit"]);
    let outputs: Vec<_> = starts.into_iter().map(|start| start.wait_with_output().unwrap()).collect();
    assert!(outputs.iter().all(|output| output.status.success() && output.stdout == outputs[0].stdout), "{outputs:?}");
}
