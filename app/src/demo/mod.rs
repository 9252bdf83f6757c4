//! Coin Island, the sample place that `--demo` opens: gather coins, stay out of the lava.

mod hud;
mod map;

use std::path::PathBuf;

use rbx_dom_weak::{InstanceBuilder, WeakDom, types::Enum};
use studlink_core::setup::{Home, storage};

pub const FILE_NAME: &str = "Coin Island.rbxl";

const SHADOW_MAP: Enum = Enum::from_u32(3);

/// The user's copy of the sample place. One that they saved earlier is kept.
pub fn file(home: &Home) -> anyhow::Result<PathBuf> {
    let folder = home.folder().join("demo");
    let file = folder.join(FILE_NAME);
    if !file.exists() {
        storage::create_private_folder(&folder)?;
        storage::write_atomically(&file, &place()?)?;
    }
    Ok(file)
}

/// The bytes of a binary place file.
pub fn place() -> anyhow::Result<Vec<u8>> {
    let dom = WeakDom::new(InstanceBuilder::new("DataModel").with_children(services()));
    let mut bytes = Vec::new();
    rbx_binary::to_writer(&mut bytes, &dom, dom.root().children())?;
    Ok(bytes)
}

fn services() -> Vec<InstanceBuilder> {
    let new = InstanceBuilder::new;
    let remotes = ["Restart", "ScoreChanged"].map(|name| named("RemoteEvent", name));
    vec![
        map::workspace(),
        new("Players"),
        new("Lighting")
            .with_property("Technology", SHADOW_MAP)
            .with_property("Brightness", 2.5_f32)
            .with_property("GlobalShadows", true)
            .with_property("TimeOfDay", "15:00:00")
            .with_child(new("Atmosphere").with_property("Density", 0.25_f32)),
        new("ReplicatedFirst"),
        new("ReplicatedStorage").with_children([
            named("Folder", "Remotes").with_children(remotes),
            script("ModuleScript", "Rules", include_str!("scripts/ReplicatedStorage/Rules.luau")),
        ]),
        new("ServerScriptService").with_children([
            script("Script", "Coins", include_str!("scripts/ServerScriptService/Coins.server.luau")),
            script("Script", "Hazards", include_str!("scripts/ServerScriptService/Hazards.server.luau")),
            script("Script", "Rounds", include_str!("scripts/ServerScriptService/Rounds.server.luau")),
            script("ModuleScript", "Scores", include_str!("scripts/ServerScriptService/Scores.luau")),
        ]),
        new("ServerStorage"),
        new("StarterGui").with_child(hud::hud()),
        new("StarterPack"),
        new("StarterPlayer").with_children([new("StarterPlayerScripts"), new("StarterCharacterScripts")]),
        new("SoundService"),
    ]
}

fn named(class: &str, name: &str) -> InstanceBuilder {
    InstanceBuilder::new(class).with_name(name)
}

fn script(class: &str, name: &str, source: &str) -> InstanceBuilder {
    named(class, name).with_property("Source", source)
}

#[cfg(test)]
mod tests {
    use rbx_dom_weak::{types::Variant, ustr};

    /// A misspelt or mistyped property would be written without complaint, and ignored by Studio.
    #[test]
    fn every_class_and_property_is_the_engines() {
        let database = rbx_reflection_database::get_bundled();
        let dom = rbx_binary::from_reader(&super::place().unwrap()[..]).unwrap();
        for instance in dom.descendants().skip(1) {
            let class = &database.classes[instance.class.as_str()];
            for name in instance.properties.keys() {
                let known = database.superclasses_iter(class).any(|each| each.properties.contains_key(name.as_str()));
                assert!(known, "{}.{name}", instance.class);
            }
        }
    }

    #[test]
    fn the_coins_on_the_map_are_enough_to_win() {
        let dom = rbx_binary::from_reader(&super::place().unwrap()[..]).unwrap();
        let values = dom.descendants().filter_map(|each| match each.properties.get(&ustr("Attributes"))? {
            Variant::Attributes(attributes) => match attributes.get("Value")? {
                Variant::Float64(value) => Some(*value),
                _ => None,
            },
            _ => None,
        });
        let total: f64 = values.sum();
        let rules = include_str!("scripts/ReplicatedStorage/Rules.luau");
        assert!(rules.contains(&format!("coinsToWin = {total},")), "the map holds {total}");
    }
}
