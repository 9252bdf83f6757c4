//! A call that ends early leaves nothing going in Studio.

use studlink_testkit::{App, json, wait_until};

use crate::shim::{Shim, modern};
use crate::window::add_part;

#[test]
fn code_whose_results_cannot_be_gathered_still_closes_its_undo_step() {
    let app = App::start();
    let studio = app.studio();
    // Neither the value nor the error that it gives can be put into words.
    let source = "local function unprintable(problem)
            local value = newproxy(true)
            getmetatable(value).__tostring = function() error(problem) end
            return value
        end
        Instance.new('Folder', workspace)
        return unprintable(unprintable('no words'))";
    app.fail("execute_luau", json!({ "source": source }), "HANDLER_ERROR");

    add_part(&app.client, "Door");
    app.call("undo", json!({ "action": "undo" }));
    let left = "return { workspace:FindFirstChild('Door') ~= nil, workspace:FindFirstChild('Folder') ~= nil }";
    assert_eq!(studio.eval(left), json!([false, true]));
}

#[test]
fn input_that_is_cancelled_between_steps_sends_no_more_and_lets_go() {
    let app = App::start();
    let _studio = app.studio();
    app.call("playtest", json!({ "op": "play" }));
    let on_client = |source: &str| app.call("execute_luau", json!({ "source": source, "target": "client" })).output;
    on_client(
        "workspace:SetAttribute('Seen', '')
        for _, event in { 'InputBegan', 'InputEnded' } do
            game:GetService('UserInputService')[event]:Connect(function(input)
                workspace:SetAttribute('Seen', `{workspace:GetAttribute('Seen')}{event} {input.KeyCode.Name};`)
            end)
        end",
    );
    let seen = || on_client("return workspace:GetAttribute('Seen')")["values"][0].as_str().unwrap().to_owned();

    let mut shim = Shim::start(&app);
    let steps = json!([{ "key": "W", "action": "press", "after": 10 }, { "key": "A" }]);
    shim.send(50, "tools/call", modern(json!({ "name": "input", "arguments": { "steps": steps } })));
    wait_until("the key to go down", || !seen().is_empty());
    shim.write(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 50 } }));
    wait_until("the key to come up", || seen().contains("InputEnded W"));
    assert_eq!(seen(), "InputBegan W;InputEnded W;");
}
