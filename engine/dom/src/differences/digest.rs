//! Numbers that tell instances apart. Equal ones suggest the same instance, and prove nothing.

use std::hash::{DefaultHasher, Hash, Hasher};

use rbx_dom_weak::{Ustr, types::Variant};
use studlink_formats::{target_of, values};

use super::values::{IDENTITIES, is_blank};
use crate::{ATTRIBUTES, Id, TAGS, Tree};

/// What copies of one name usually differ in. The first says where a part is.
const TELLING: [&str; 12] = [
    "CFrame",
    "Anchored",
    "Color",
    "Material",
    "MeshId",
    "Position",
    "Size",
    "SoundId",
    "Source",
    "Text",
    "Transparency",
    "Value",
];

/// For each instance, by its id: a digest of its class, its telling values and all that is in it, but not of its own name.
pub fn of_contents(tree: &Tree) -> Vec<u64> {
    let mut digests = vec![0_u64; tree.capacity()];
    for id in tree.subtree(Tree::ROOT).collect::<Vec<_>>().into_iter().rev() {
        let mut hasher = DefaultHasher::new();
        (tree[id].class.name, digests[id.0 as usize]).hash(&mut hasher);
        TELLING.iter().for_each(|name| add(tree, id, name, &mut hasher));
        for name in [*ATTRIBUTES, *TAGS] {
            tree[id].values.get(name).and_then(values::bytes).unwrap_or_default().hash(&mut hasher);
        }
        digests[id.0 as usize] = hasher.finish();
        if let Some(parent) = tree[id].parent {
            tree[id].name.hash(&mut hasher);
            // A sum, so that the order of the children is left out.
            digests[parent.0 as usize] = digests[parent.0 as usize].wrapping_add(hasher.finish());
        }
    }
    digests
}

/// Of where a part is, or of where the first part in a model is.
pub fn of_position(tree: &Tree, id: Id) -> u64 {
    let mut hasher = DefaultHasher::new();
    [id].into_iter().chain(tree.children(id).take(1)).for_each(|id| add(tree, id, TELLING[0], &mut hasher));
    hasher.finish()
}

/// Like that of the contents, but of every value. It is slow, and settles what the other leaves open.
pub fn of_everything(tree: &Tree, top: Id) -> u64 {
    let of_one = |id: Id| {
        let (node, mut hasher) = (&tree[id], DefaultHasher::new());
        (node.class.name, (id != top).then_some(&node.name)).hash(&mut hasher);
        let is_telling = |(name, value): &(Ustr, &Variant)| {
            let default = node.class.layout.slot_stored_as(*name).and_then(|slot| slot.default.as_ref());
            !IDENTITIES.contains(&name.as_str()) && !default.map_or(is_blank(value), |it| values::same(it, value))
        };
        let of_value = |(name, value): (Ustr, &Variant)| {
            let mut hasher = hasher.clone();
            let target = target_of(value).and_then(|it| tree.find(it));
            (name, target.map(|target| (&tree[target].name, of_position(tree, target)))).hash(&mut hasher);
            add_value(value, &mut hasher);
            hasher.finish()
        };
        node.values.iter().filter(is_telling).map(of_value).fold(hasher.finish(), u64::wrapping_add)
    };
    tree.subtree(top).map(of_one).fold(0, u64::wrapping_add)
}

fn add(tree: &Tree, id: Id, name: &str, hasher: &mut DefaultHasher) {
    let stored = tree[id].class.property(name).filter(|property| property.slot.is_some_and(|slot| slot.saved));
    stored.and_then(|property| tree.read(id, property)).into_iter().for_each(|value| add_value(&value, hasher));
}

fn add_value(value: &Variant, hasher: &mut DefaultHasher) {
    match (value, values::bytes(value)) {
        (_, Some(bytes)) => bytes.hash(hasher),
        (Variant::CFrame(it), _) => [it.position.x, it.position.y, it.position.z].map(f32::to_bits).hash(hasher),
        (Variant::Vector3(it), _) => [it.x, it.y, it.z].map(f32::to_bits).hash(hasher),
        (Variant::Color3uint8(it), _) => [it.r, it.g, it.b].hash(hasher),
        (Variant::Float32(it), _) => it.to_bits().hash(hasher),
        (Variant::Enum(it), _) => it.to_u32().hash(hasher),
        (Variant::Bool(it), _) => it.hash(hasher),
        // Each reading of a file gives its instances new referents.
        (other, _) if target_of(other).is_some() => {}
        (other, _) => format!("{other:?}").hash(hasher),
    }
}
