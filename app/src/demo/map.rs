//! The island: a meadow with trees and a hut, and a lava pool with stones that lead to a tower.

use rbx_dom_weak::{
    InstanceBuilder,
    types::{Attributes, CFrame, Color3uint8, Enum, Matrix3, Tags, Vector3},
};

use super::named;

type Point = [f32; 3];

/// An `Enum.Material` value and a colour.
#[derive(Clone, Copy)]
struct Look(u32, [u8; 3]);

const SEA: Look = Look(272, [52, 140, 196]);
const SAND: Look = Look(1296, [226, 205, 155]);
const GRASS: Look = Look(1280, [94, 158, 74]);
const LEAVES: Look = Look(1280, [52, 120, 62]);
const WOOD: Look = Look(512, [124, 88, 58]);
const PLANKS: Look = Look(528, [176, 130, 86]);
const STONE: Look = Look(800, [128, 128, 134]);
const LAVA: Look = Look(288, [255, 92, 24]);
const GOLD: Look = Look(1088, [255, 200, 40]);

const SMOOTH: Enum = Enum::from_u32(0);
const BALL: Enum = Enum::from_u32(0);
const CYLINDER: Enum = Enum::from_u32(2);

pub fn workspace() -> InstanceBuilder {
    let camera = camera();
    InstanceBuilder::new("Workspace").with_property("CurrentCamera", camera.referent()).with_children([
        camera,
        InstanceBuilder::new("Terrain"),
        map(),
        coins(),
    ])
}

/// Looks down on the island from the south, along (0, -0.6, -0.8).
fn camera() -> InstanceBuilder {
    let tilt = Matrix3::new(vector([1.0, 0.0, 0.0]), vector([0.0, 0.8, 0.6]), vector([0.0, -0.6, 0.8]));
    InstanceBuilder::new("Camera")
        .with_property("CFrame", CFrame::new(vector([0.0, 60.0, 80.0]), tilt))
        .with_property("Focus", upright([0.0; 3]))
}

fn map() -> InstanceBuilder {
    let trees = [[-38.0, 30.0], [-30.0, -36.0], [36.0, 34.0], [40.0, -8.0]];
    let stones = [1.0, 2.0, 3.0]
        .map(|step| block(&format!("Stone{step}"), [0.0, step, -2.0 - step * 7.0], [4.0, step * 2.0, 4.0], STONE));
    named("Folder", "Map").with_children([
        block("Sea", [0.0, -3.0, 0.0], [512.0, 2.0, 512.0], SEA),
        block("Beach", [0.0, -2.0, 0.0], [124.0, 2.0, 124.0], SAND),
        block("Meadow", [0.0, -1.0, 0.0], [100.0, 2.0, 100.0], GRASS),
        part("SpawnLocation", "Spawn", [0.0, 0.5, 32.0], [8.0, 1.0, 8.0], STONE).with_property("Duration", 0),
        tagged(block("Lava", [0.0, 0.25, -18.0], [26.0, 0.5, 26.0], LAVA), "Hazard", "Damage", 25.0),
        named("Folder", "Stones").with_children(stones),
        block("Tower", [0.0, 4.0, -32.0], [8.0, 8.0, 8.0], STONE),
        named("Folder", "Trees").with_children(trees.map(tree)),
        hut(),
    ])
}

fn tree([x, z]: [f32; 2]) -> InstanceBuilder {
    let crown = block("Crown", [x, 12.0, z], [10.0; 3], LEAVES).with_property("Shape", BALL);
    model("Tree", block("Trunk", [x, 4.0, z], [2.0, 8.0, 2.0], WOOD), [crown])
}

fn hut() -> InstanceBuilder {
    let lamp = InstanceBuilder::new("PointLight").with_property("Range", 14.0_f32);
    model(
        "Hut",
        block("Floor", [-32.0, 0.5, 0.0], [14.0, 1.0, 14.0], PLANKS),
        [
            block("BackWall", [-38.5, 5.0, 0.0], [1.0, 8.0, 14.0], PLANKS),
            block("NorthWall", [-31.5, 5.0, -6.5], [13.0, 8.0, 1.0], PLANKS),
            block("SouthWall", [-31.5, 5.0, 6.5], [13.0, 8.0, 1.0], PLANKS),
            block("Roof", [-32.0, 9.5, 0.0], [16.0, 1.0, 16.0], WOOD).with_child(lamp),
        ],
    )
}

/// The harder a coin is to reach, the more it pays.
fn coins() -> InstanceBuilder {
    let coins = [
        ([-12.0, 3.0, 20.0], 1.0),
        ([12.0, 3.0, 20.0], 1.0),
        ([28.0, 3.0, 8.0], 1.0),
        ([30.0, 3.0, -30.0], 1.0),
        ([-33.0, 4.0, 0.0], 2.0),
        ([0.0, 5.0, -9.0], 2.0),
        ([0.0, 7.0, -16.0], 2.0),
        ([0.0, 11.0, -32.0], 10.0),
    ];
    named("Folder", "Coins").with_children(coins.into_iter().zip(1..).map(|((at, value), number)| {
        let coin = block(&format!("Coin{number}"), at, [0.5, 3.0, 3.0], GOLD)
            .with_property("Shape", CYLINDER)
            .with_property("CanCollide", false);
        tagged(coin, "Coin", "Value", value)
    }))
}

fn model(name: &str, primary: InstanceBuilder, others: impl IntoIterator<Item = InstanceBuilder>) -> InstanceBuilder {
    named("Model", name)
        .with_property("PrimaryPart", primary.referent())
        .with_property("NeedsPivotMigration", false)
        .with_child(primary)
        .with_children(others)
}

fn block(name: &str, at: Point, size: Point, look: Look) -> InstanceBuilder {
    part("Part", name, at, size, look)
}

fn part(class: &str, name: &str, at: Point, size: Point, Look(material, [r, g, b]): Look) -> InstanceBuilder {
    named(class, name)
        .with_property("Anchored", true)
        .with_property("CFrame", upright(at))
        .with_property("Size", vector(size))
        .with_property("Material", Enum::from_u32(material))
        .with_property("Color", Color3uint8::new(r, g, b))
        .with_property("TopSurface", SMOOTH)
        .with_property("BottomSurface", SMOOTH)
}

fn tagged(instance: InstanceBuilder, tag: &str, attribute: &str, value: f64) -> InstanceBuilder {
    instance
        .with_property("Tags", Tags::from(vec![tag.to_owned()]))
        .with_property("Attributes", Attributes::new().with(attribute, value))
}

fn upright(at: Point) -> CFrame {
    CFrame::new(vector(at), Matrix3::identity())
}

fn vector([x, y, z]: Point) -> Vector3 {
    Vector3::new(x, y, z)
}
