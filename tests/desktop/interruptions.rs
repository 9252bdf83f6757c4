//! A call that ends early leaves nothing going in Studio.

use studlink_testkit::{App, json};

use crate::window::add_part;

#[test]
fn code_whose_results_cannot_be_gathered_still_closes_its_undo_step() {
    let app = App::start();
    let studio = app.studio();
    // More values than Luau unpacks at once.
    let source =
        format!("Instance.new('Folder', workspace) return {} table.unpack(table.create(7990, 0))", "0, ".repeat(20));
    app.fail("execute_luau", json!({ "source": source }), "HANDLER_ERROR");

    add_part(&app.client, "Door");
    app.call("undo", json!({}));
    let left = "return { workspace:FindFirstChild('Door') ~= nil, workspace:FindFirstChild('Folder') ~= nil }";
    assert_eq!(studio.eval(left), json!([false, true]));
}
