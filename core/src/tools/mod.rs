//! The tools, one to a file.

mod analysis;
mod assets;
mod checkpoint;
mod collision;
mod console;
mod device;
pub mod execute_luau;
mod generate;
mod geometry;
pub mod instances;
mod list_studios;
pub(crate) mod locator;
mod place;
pub mod play;
pub mod reading;
pub(crate) mod scene;
pub mod scripts;
mod set_active_studio;
mod studio_status;
mod terrain;
mod test;
mod viewport;

use crate::toolkit::Entry;

/// Every tool of this module, in the order of `tools/list`.
pub fn all() -> Vec<Entry> {
    vec![
        // Sessions
        Entry::new(studio_status::StudioStatus),
        Entry::new(list_studios::ListStudios),
        Entry::new(set_active_studio::SetActiveStudio),
        // Reading
        Entry::new(reading::tree::Tree),
        Entry::new(reading::inspect::Inspect),
        Entry::new(reading::find::Find),
        Entry::new(reading::api::Api),
        // Understanding
        Entry::new(analysis::overview::OverviewTool),
        Entry::new(analysis::references::References),
        Entry::new(analysis::check::Check),
        // Scripts
        Entry::new(scripts::read::ScriptRead),
        Entry::new(scripts::grep::ScriptGrep),
        Entry::new(scripts::create::ScriptCreate),
        Entry::new(scripts::edit::ScriptEdit),
        // Instances
        Entry::new(instances::create::Create),
        Entry::new(instances::modify::Modify),
        Entry::new(instances::delete::Delete),
        Entry::new(instances::move_items::Move),
        Entry::new(instances::undo::Undo),
        Entry::new(checkpoint::CheckpointTool),
        // World
        Entry::new(geometry::Geometry),
        Entry::new(assets::Assets),
        Entry::new(collision::Collision),
        Entry::new(terrain::Terrain),
        Entry::new(generate::Generate),
        Entry::new(viewport::Viewport),
        Entry::new(device::Device),
        // Running and debugging
        Entry::new(play::playtest::Playtest::default()),
        Entry::new(test::Test),
        Entry::new(execute_luau::ExecuteLuau),
        Entry::new(play::character::Character),
        Entry::new(play::input::Input),
        Entry::new(console::Console),
        Entry::new(play::debug::Debug),
        Entry::new(play::performance::Performance),
        Entry::new(play::screenshot::Screenshot),
        // Files and scenes
        Entry::new(place::Place),
        Entry::new(scene::SceneTool),
    ]
}
