//! A restore or a revert touches the instance that it is about, and no other that is like it.

use studlink_testkit::{Json, json};

use crate::bench::{Bench, assert_mentions};

const LIGHTS: &str = r#"
    local lights = make("Folder", "Lights")
    for index = 1, 3 do make("PointLight", "Light", lights, { Brightness = index }) end"#;

fn revert(run_id: &str) -> Json {
    json!({ "op": "revert", "runId": run_id })
}

impl Bench {
    fn listed(&self, parent: &str, property: &str) -> Json {
        self.eval(&format!(
            "local list = {{}} for _, it in {parent}:GetChildren() do table.insert(list, it.{property}) end return list"
        ))
    }

    /// The plugin then knows no instance from before.
    fn reload(&mut self) {
        self.studio.reload(&self.app);
        studlink_testkit::wait_until("the old session to go", || self.status().places.len() == 1);
        self.call("set_active_studio", json!({ "studioId": self.status().places[0].info.studio_id }));
    }
}

#[test]
fn a_restore_of_one_folder_leaves_a_new_namesake_in_another() {
    for reloads in [false, true] {
        let mut bench =
            Bench::new(r#"make("Script", "Main", make("Folder", "A"), { Source = "old()" }) make("Folder", "B")"#);
        bench.checkpoint("create", "Start");
        bench.eval(r#"workspace.A.Main:Destroy() make("Script", "Main", workspace.B, { Source = "new()" })"#);
        if reloads {
            bench.reload();
        }
        bench.restore("Start", json!(["Workspace.A"]));
        assert_eq!(["Workspace.A.Main", "Workspace.B.Main"].map(|path| bench.source(path)), ["old()", "new()"]);
    }
}

#[test]
fn what_code_deleted_comes_back_beside_a_later_namesake() {
    for reloads in [false, true] {
        let mut bench = Bench::new(LIGHTS);
        let deletion = bench.run("workspace.Lights:GetChildren()[1]:Destroy()").run_id;
        bench.eval(r#"make("PointLight", "Light", workspace.Lights, { Brightness = 9 })"#);
        if reloads {
            bench.reload();
        }
        bench.call("history", revert(&deletion));
        assert_eq!(bench.listed("workspace.Lights", "Brightness"), json!([1, 2, 3, 9]));
    }
}

#[test]
fn a_revert_writes_to_no_sibling_in_place_of_one_that_is_gone() {
    let mut bench = Bench::new(LIGHTS);
    let edit = bench.run("workspace.Lights:GetChildren()[1].Range = 30").run_id;
    bench.eval("workspace.Lights.Light:Destroy() workspace.Lights.Light.Range = 30");
    bench.reload();
    assert_mentions(bench.fail("history", revert(&edit), "REVERT_CONFLICT"), &["Light[1]", "was deleted"]);
}

#[test]
fn twins_get_their_order_back_in_a_reopened_place() {
    for second in [0.5, 0.25] {
        let mut bench = Bench::new(&format!(
            r#"local list = make("Frame", "List")
            make("Frame", "Row", list, {{ BackgroundTransparency = 0.25 }}) make("Frame", "Line", list)
            make("Frame", "Row", list, {{ BackgroundTransparency = {second} }})"#
        ));
        bench.checkpoint("create", "Start");
        bench.eval("workspace.List.Row:Destroy()");
        bench.reload();
        assert!(!bench.checkpoint("diff", "Start").contains("changed"));
        bench.checkpoint("restore", "Start");
        assert_eq!(bench.listed("workspace.List", "BackgroundTransparency"), json!([0.25, 0, second]));
    }
}

#[test]
fn no_reference_is_cut_or_overwritten_in_silence() {
    let bench = Bench::new(r#"make("ObjectValue", "Pointer", make("Folder", "Box"), { Value = make("Part", "Old") })"#);
    let creation = bench.run("Instance.new('Part', workspace).Name = 'New'").run_id;
    let pointing = bench.run("workspace.Box.Pointer.Value = workspace.New").run_id;
    assert_mentions(bench.fail("history", revert(&creation), "REVERT_CONFLICT"), &["Pointer", "refers to"]);

    bench.eval("workspace.Old:Destroy()");
    assert_mentions(bench.fail("history", revert(&pointing), "REVERT_CONFLICT"), &["Workspace.Old", "was deleted"]);
    let restored = bench.restore("cp-1", json!(["Workspace.Box"]));
    assert_mentions(restored, &["Cannot be restored: the reference from Workspace.Box.Pointer to Workspace.Old"]);
    assert_eq!(bench.eval("return workspace.Box.Pointer.Value.Name"), "New");
}

#[test]
fn what_is_not_archivable_is_neither_lost_nor_doubled() {
    let bench = Bench::new(r#"make("Part", "Wall", make("Model", "Hut"))"#);
    let moving = bench.run("workspace.Hut:PivotTo(CFrame.new(5, 5, 5))").run_id;
    bench.eval(r#"make("Part", "Guide", workspace.Hut, { Archivable = false })"#);
    bench.call("history", revert(&moving));
    assert_eq!(bench.listed("workspace.Hut", "Name"), json!(["Wall", "Guide"]));

    let swap = bench.run("workspace.Hut.Wall.Archivable = false workspace.Hut.Guide.Archivable = true").run_id;
    bench.call("history", revert(&swap));
    assert_eq!(bench.listed("workspace.Hut", "Archivable"), json!([true, false]));
}

#[test]
fn a_move_that_a_later_one_stands_in_the_way_of_is_refused() {
    let bench = Bench::new(r#"make("Folder", "Inner", make("Folder", "Outer"))"#);
    let first = bench.run("workspace.Outer.Inner.Parent = workspace").run_id;
    bench.run("workspace.Outer.Parent = workspace.Inner");
    assert_mentions(bench.fail("history", revert(&first), "NOT_RESTORABLE"), &["Take that move back first"]);
}
