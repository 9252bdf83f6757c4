//! The panel that shows a player's coins.

use rbx_dom_weak::{
    InstanceBuilder,
    types::{Color3, Font, FontStyle, FontWeight, UDim, UDim2},
};

use super::{named, script};

pub fn hud() -> InstanceBuilder {
    let score = text("TextLabel", "Score", "Coins: 0", 8).with_property("BackgroundTransparency", 1.0_f32);
    let restart = text("TextButton", "Restart", "Start over", 52)
        .with_property("BackgroundColor3", Color3::new(0.2, 0.5, 0.9))
        .with_child(InstanceBuilder::new("UICorner"));
    let panel = named("Frame", "Panel")
        .with_property("Position", pixels(16, 16))
        .with_property("Size", pixels(200, 100))
        .with_property("BackgroundColor3", Color3::new(0.1, 0.1, 0.15))
        .with_children([InstanceBuilder::new("UICorner"), score, restart]);
    named("ScreenGui", "Hud").with_property("ResetOnSpawn", false).with_children([
        panel,
        script("LocalScript", "Display", include_str!("scripts/StarterGui/Hud/Display.client.luau")),
    ])
}

fn text(class: &str, name: &str, words: &str, top: i32) -> InstanceBuilder {
    let font = Font::new("rbxasset://fonts/families/BuilderSans.json", FontWeight::Bold, FontStyle::Normal);
    named(class, name)
        .with_property("Position", pixels(12, top))
        .with_property("Size", pixels(176, 36))
        .with_property("Text", words)
        .with_property("TextSize", 22.0_f32)
        .with_property("TextColor3", Color3::new(1.0, 1.0, 1.0))
        .with_property("FontFace", font)
}

fn pixels(x: i32, y: i32) -> UDim2 {
    UDim2::new(UDim::new(0.0, x), UDim::new(0.0, y))
}
