//! The convex hulls that a mesh or a union carries for collisions. What is drawn is not in the file.

use std::cell::RefCell;
use std::io::Cursor;
use std::sync::{Arc, Weak};

use glam::Vec3;
use parry3d_f64::math::Pose;
use parry3d_f64::shape::{Shape, SharedShape};
use parry3d_f64::transformation::try_convex_hull;
use rbx_dom_weak::AHashMap;
use rbx_dom_weak::types::{SharedString, Variant};
use rbx_mesh::union_physics::{self, Mesh, UnionPhysics};
use studlink_dom::{Id, Tree};
use studlink_formats::values;

use crate::solid::{narrow, wide};

/// The newer first.
const PROPERTIES: [&str; 2] = ["PhysicalConfigData", "PhysicsData"];
const VERSION_5: &[u8] = b"CSGPHS\x05\0\0\0";
const VERSION_6: &[u8] = b"CSGPHS\x06\0\0\0";
/// The volume, the centre of mass and the inertia, which is all that version 6 adds.
const MASS_BYTES: usize = 40;

pub enum Carried {
    Hulls(SharedShape),
    /// It was set to collide as its box.
    Block,
    Nothing,
}

/// A mesh's data and its scale.
type Recipe = (SharedString, [u32; 3]);

thread_local! {
    /// Games hold thousands of copies of a mesh, and each DataModel of a playtest has them all again.
    static BUILT: RefCell<AHashMap<Recipe, Weak<dyn Shape>>> = RefCell::default();
}

pub fn hull_data(tree: &Tree, part: Id) -> Option<SharedString> {
    let shared = |value: &Variant| match value {
        Variant::SharedString(shared) => Some(shared.clone()),
        Variant::NetAssetRef(shared) => Some(shared.clone().into()),
        _ => values::bytes(value).filter(|bytes| !bytes.is_empty()).map(|bytes| SharedString::new(bytes.into())),
    };
    let stored = PROPERTIES.iter().filter_map(|name| tree[part].values.get((*name).into()));
    stored.filter_map(shared).find(|shared| !shared.data().is_empty())
}

/// What its hulls' corners are multiplied by.
pub fn hull_scale(tree: &Tree, part: Id) -> Vec3 {
    let size = tree.size(part);
    size / tree.stored(part, "InitialSize").filter(|it: &Vec3| it.min_element() > 0.0).unwrap_or(size)
}

/// The corners of each hull. `None` if it collides as its box.
fn corners_in(data: &[u8]) -> Option<Vec<Vec<[f32; 3]>>> {
    // The library reads only the first hull of version 6.
    let older = data.strip_prefix(VERSION_6).and_then(|rest| rest.get(MASS_BYTES..)).map(|it| [VERSION_5, it].concat());
    let corners = |meshes: Vec<Mesh>| Vec::from_iter(meshes.into_iter().map(|mesh| mesh.positions));
    let mut hulls = match union_physics::read_versioned(Cursor::new(older.as_deref().unwrap_or(data))) {
        Ok(UnionPhysics::Block(_)) => return None,
        Ok(UnionPhysics::V3(it)) => corners(it.meshes),
        Ok(UnionPhysics::V5(it)) => corners(it.meshes),
        Ok(UnionPhysics::V7(it)) => corners(it.meshes),
        Ok(UnionPhysics::V8(it)) => it.mesh.hulls.iter_hulls().map(|hull| hull.positions.to_vec()).collect(),
        _ => Vec::new(),
    };
    hulls.retain(|corners| corners.as_flattened().iter().all(|number| number.is_finite()));
    Some(hulls)
}

/// The triangles of the smallest convex shape that holds these points.
pub fn hull_around(points: &[[f32; 3]]) -> Vec<[Vec3; 3]> {
    let points = Vec::from_iter(points.iter().map(|point| wide(Vec3::from(*point))));
    let (corners, triangles) = try_convex_hull(&points).unwrap_or_default();
    triangles.into_iter().map(|triangle| triangle.map(|at| narrow(corners[at as usize]))).collect()
}

pub fn hull_triangles(data: &[u8]) -> Vec<[Vec3; 3]> {
    corners_in(data).iter().flatten().flat_map(|corners| hull_around(corners)).collect()
}

pub fn of(tree: &Tree, part: Id) -> Carried {
    let Some(data) = hull_data(tree, part) else { return Carried::Nothing };
    let scale = hull_scale(tree, part);
    let recipe = (data, scale.to_array().map(f32::to_bits));
    BUILT.with_borrow_mut(|built| {
        if let Some(shape) = built.get(&recipe).and_then(Weak::upgrade) {
            return Carried::Hulls(SharedShape(shape));
        }
        let carried = build(recipe.0.data(), scale);
        if let Carried::Hulls(shape) = &carried {
            if built.len() == built.capacity() {
                built.retain(|_, shape| shape.strong_count() > 0);
                let kept = built.len();
                built.reserve(kept);
            }
            built.insert(recipe, Arc::downgrade(&shape.0));
        }
        carried
    })
}

fn build(data: &[u8], scale: Vec3) -> Carried {
    let Some(hulls) = corners_in(data) else { return Carried::Block };
    let shape = |corners: Vec<[f32; 3]>| {
        let corners = Vec::from_iter(corners.into_iter().map(|corner| wide(Vec3::from(corner) * scale)));
        let is_finite = corners.iter().all(|corner| corner.is_finite());
        Some((Pose::IDENTITY, is_finite.then(|| SharedShape::convex_hull(&corners))??))
    };
    let shapes = Vec::from_iter(hulls.into_iter().filter_map(shape));
    if shapes.is_empty() { Carried::Nothing } else { Carried::Hulls(SharedShape::compound(shapes)) }
}
