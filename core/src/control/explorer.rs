//! Lists what is in an instance, for the user to choose what to protect.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::place::order::natural;
use crate::place::{Path, reflection};
use crate::protocol::ops::ReadInstances;
use crate::runtime::Runtime;

const MAX_CHILDREN: usize = 5000;
const OFFERED: [&str; 4] = ["Folder", "LuaSourceContainer", "Model", "LayerCollector"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Child {
    pub name: String,
    pub class_name: String,
    /// With no index, since a protection covers all siblings of one name.
    pub path: String,
}

impl Runtime {
    /// The services, or else the folders, models, screens and scripts in the instance at `parent`.
    pub(super) async fn explore(&self, studio_id: &str, parent: Option<&str>) -> Result<Vec<Child>> {
        let read =
            ReadInstances { paths: vec![Path::or_root(parent)?], max_children: MAX_CHILDREN, ..Default::default() };
        let items = self.user_in(studio_id).await?.read_all(read).await?;
        let child = |(name, class_name): (String, String)| {
            let is_supplied =
                reflection::is_service(&class_name) || reflection::is_a(&class_name, "StarterPlayerScripts");
            let is_offered = is_supplied || OFFERED.iter().any(|class| reflection::is_a(&class_name, class));
            let path = match parent {
                Some(parent) => parent.to_owned() + &crate::place::comparison::step(name.as_bytes()),
                None => class_name.clone(),
            };
            is_offered.then_some(Child { name, class_name, path })
        };
        let mut children: Vec<Child> = items.into_iter().flat_map(|item| item.children).filter_map(child).collect();
        children.sort_by(|a, b| natural(&a.name, &b.name));
        children.dedup_by(|a, b| a.path == b.path);
        Ok(children)
    }
}
