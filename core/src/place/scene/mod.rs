//! Scenes: what should be under a root, declared as data, and checks on what is there.

pub mod definition;
pub mod geometry;
pub mod reconcile;
pub mod validate;

/// The attribute that ties an instance to a node of a definition. These names are gox's, so that
/// places built with it stay managed.
pub const ID_ATTRIBUTE: &str = "gox_scene_id";
pub const MANAGED_ATTRIBUTE: &str = "gox_scene_managed";
pub const MANAGED_TAG: &str = "gox.scene.managed";
/// The folder under the root that removed nodes go to.
pub const TRASH: &str = "_GoxTrash";

use super::Value;
use super::bytes::visible;
use super::item::Item;

pub fn scene_id(item: &Item) -> Option<String> {
    match item.attribute(ID_ATTRIBUTE)? {
        Value::Text(id) => Some(visible(&id.0)),
        _ => None,
    }
}

/// A root and all under it, with the trash set apart.
pub struct Scene {
    /// The root first, and parents before children.
    pub items: Vec<Item>,
    /// Each item's children, as positions in `items`.
    pub children: Vec<Vec<usize>>,
    pub parents: Vec<Option<usize>>,
    pub trash: Option<Item>,
}

impl Scene {
    /// `None` without a root.
    pub fn new(read: Vec<Item>) -> Option<Self> {
        let mut scene = Self { items: Vec::new(), children: Vec::new(), parents: Vec::new(), trash: None };
        let mut positions = std::collections::HashMap::new();
        for item in read {
            let parent = item.parent.as_ref().and_then(|parent| positions.get(parent)).copied();
            match parent {
                None if !scene.items.is_empty() => continue,
                Some(0) if item.name.0 == TRASH.as_bytes() => {
                    scene.trash.get_or_insert(item);
                    continue;
                }
                Some(parent) => scene.children[parent].push(scene.items.len()),
                None => {}
            }
            positions.insert(item.path.clone(), scene.items.len());
            scene.items.push(item);
            scene.children.push(Vec::new());
            scene.parents.push(parent);
        }
        (!scene.items.is_empty()).then_some(scene)
    }

    pub fn root(&self) -> &Item {
        &self.items[0]
    }
}
