//! Functions that the engine's Luau is built on. `luau/Native.luau` has their types.

mod encoding;
mod files;
pub mod json;
mod reflection;
mod unicode;

use crate::{DataModel, net};

pub fn install(model: &DataModel) -> mlua::Result<()> {
    encoding::install(model)?;
    files::install(model)?;
    json::install(model)?;
    reflection::install(model)?;
    unicode::install(model)?;
    net::install(model)
}
