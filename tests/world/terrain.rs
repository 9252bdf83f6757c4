use studlink_testkit::{App, Studio, json};

use crate::{refuse, studio_with, undo};

fn at(studio: &Studio, point: &str) -> String {
    studio.eval(&format!("return host.terrainAt({point})")).as_str().unwrap().to_owned()
}

fn cells(app: &App) -> u64 {
    app.call("terrain", json!({})).output["cells"].as_u64().unwrap()
}

fn slab(app: &App) {
    app.call("terrain", json!({ "op": "fill", "shapes": [{ "position": "0, 2, 0", "size": "16, 4, 16" }] }));
}

#[test]
fn every_shape_is_filled_in_order_as_one_undo_step() {
    let (app, studio) = studio_with("");
    let shapes = json!([
        { "position": "2, 2, 2", "size": "36, 4, 4", "orientation": "0, 90, 0" },
        { "shape": "ball", "position": "2, 2, 2", "radius": 3, "material": "Air" },
        { "shape": "cylinder", "position": "102, 2, 2", "radius": 3, "height": 20, "material": "rock" },
        { "shape": "wedge", "position": "200, 0, 0", "size": "8, 16, 16", "material": "Enum.Material.Sand" },
    ]);
    let filled = app.call("terrain", json!({ "op": "fill", "shapes": shapes }));
    assert_eq!((&filled.output["undoable"], &filled.output["cells"]), (&json!(true), &json!(cells(&app))));
    let points = ["2, 2, 18", "18, 2, 2", "2, 2, 2", "102, 10, 2", "110, 2, 2", "202, 2, 6", "202, 6, -6"];
    assert_eq!(points.map(|point| at(&studio, point)), ["Grass", "Air", "Air", "Rock", "Air", "Sand", "Air"]);
    undo(&app);
    assert_eq!(cells(&app), 0);
}

#[test]
fn replace_grows_its_box_to_the_grid() {
    let (app, studio) = studio_with("");
    slab(&app);
    let replace = json!({ "op": "replace", "position": "-1, 1, -1", "size": "1, 1, 1", "from": "Grass", "to": "Snow" });
    app.call("terrain", replace.clone());
    assert_eq!(["-2, 2, -2", "2, 2, 2"].map(|point| at(&studio, point)), ["Snow", "Grass"]);
    assert!(app.call("terrain", replace).text.contains("nothing to undo"));
}

#[test]
fn clearing_everything_needs_confirm_and_half_a_box_is_never_everything() {
    let (app, _studio) = studio_with("");
    slab(&app);
    app.fail("terrain", json!({ "op": "clear" }), "CONFIRM_REQUIRED");
    app.fail("terrain", json!({ "op": "clear", "position": "0, 0, 0", "confirm": true }), "BAD_PARAMS");
    app.call("terrain", json!({ "op": "clear", "position": "0, 2, 0", "size": "8, 4, 8" }));
    assert_eq!(cells(&app), 12);
    app.call("terrain", json!({ "op": "clear", "confirm": true }));
    assert_eq!(cells(&app), 0);
    undo(&app);
    assert_eq!(cells(&app), 12);
}

#[test]
fn one_bad_shape_stops_them_all() {
    let (app, _studio) = studio_with("");
    for (bad, code, words) in [
        (json!({ "size": "4, 4, 4", "material": "Neon" }), "BAD_PARAMS", "not a terrain material"),
        (json!({ "size": "4, 0, 4" }), "BAD_PARAMS", "shapes[1].size"),
        (json!({ "shape": "ball" }), "BAD_PARAMS", "shapes[1].radius"),
        (json!({ "shape": "cylinder", "radius": 4, "height": -1 }), "BAD_PARAMS", "shapes[1].height"),
        (json!({ "size": "4, 4, 4", "position": "200000, 0, 0" }), "BAD_PARAMS", "Terrain ends"),
        (json!({ "size": "2000, 64, 2000" }), "REGION_TOO_LARGE", "4000000"),
    ] {
        let mut shapes = json!([{ "position": "0, 0, 0", "size": "8, 8, 8" }, { "position": "0, 0, 0" }]);
        shapes[1].as_object_mut().unwrap().extend(bad.as_object().unwrap().clone());
        let error = app.fail("terrain", json!({ "op": "fill", "shapes": shapes }), code);
        assert!(error.message.contains(words), "{error}");
    }
    assert_eq!(cells(&app), 0);
}

#[test]
fn a_fill_that_the_engine_stops_says_how_far_it_got() {
    let (app, studio) = studio_with("");
    refuse(&studio, "Terrain.FillBall", "Extents are too large");
    let shapes =
        json!([{ "position": "0, 0, 0", "size": "8, 8, 8" }, { "shape": "ball", "position": "0, 0, 0", "radius": 9 }]);
    let error = app.fail("terrain", json!({ "op": "fill", "shapes": shapes }), "TERRAIN_FAILED");
    assert_eq!(error.message, "Studio stopped after 1 of 2 edits: Extents are too large");
    undo(&app);
    assert_eq!(cells(&app), 0);
}

#[test]
fn every_listed_material_is_one_of_the_engines() {
    let (app, _studio) = studio_with("");
    let materials = App::start().call("terrain", json!({ "op": "materials" })).output["materials"].take();
    let cell = |(material, index): (_, u32)| json!({ "position": format!("{}, 2, 2", index * 4 + 2), "size": "4, 4, 4", "material": material });
    let shapes: Vec<_> = materials.as_array().unwrap().iter().zip(0..).map(cell).collect();
    app.call("terrain", json!({ "op": "fill", "shapes": shapes }));
    assert_eq!(cells(&app), 22);
}
