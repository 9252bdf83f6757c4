//! Functions of the `host` table that the engine's Luau API is built on.

mod encoding;
mod instances;
pub mod json;
mod reflection;

use crate::{DataModel, net};

pub fn install(model: &DataModel) -> mlua::Result<()> {
    encoding::install(model)?;
    instances::install(model)?;
    json::install(model)?;
    reflection::install(model)?;
    net::install(model)
}
