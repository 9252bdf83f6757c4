//! A place's terrain. The skin of a chunk is made when a query first comes near it.

mod skins;
mod surface;
mod voxels;

use std::cell::OnceCell;

use glam::IVec3;
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::Vector;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::Ray;
use parry3d_f64::query::RayCullingMode;
pub use skins::Skins;
use studlink_dom::{Id, Tree};
use studlink_formats::values;
use surface::Layer;
pub use surface::Net;
pub(crate) use surface::Surface;
use voxels::{CELL_STUDS, SIDE, Voxels};

use crate::casts::Meeting;
use crate::{Filter, Hit};

pub const PROPERTY: &str = "SmoothGrid";

struct Chunk {
    position: IVec3,
    surfaces: OnceCell<Vec<(Layer, Surface)>>,
}

pub struct Terrain {
    pub(crate) id: Option<Id>,
    /// Its cells are in a form that is not known, and count as air.
    pub is_unreadable: bool,
    voxels: Voxels,
    chunks: Vec<Chunk>,
    boxes: Bvh,
}

fn cells_of(tree: &Tree, terrain: Id) -> Option<std::borrow::Cow<'_, [u8]>> {
    values::bytes(tree[terrain].values.get(PROPERTY.into())?)
}

impl Terrain {
    pub(crate) fn of(tree: &Tree) -> Self {
        let id = tree.service("Workspace").and_then(|workspace| tree.child_of_class(workspace, "Terrain"));
        let bytes = id.and_then(|id| cells_of(tree, id));
        let voxels = Voxels::read(&bytes.unwrap_or_default());
        let (is_unreadable, voxels) = (voxels.is_none(), voxels.unwrap_or_default());

        let positions = voxels.skinned_chunks();
        let corner = |chunk: IVec3| Vector::from((chunk * SIDE).as_dvec3().to_array()) * CELL_STUDS;
        let bounds = positions.iter().map(|it| Aabb::new(corner(*it), corner(it + 1)).loosened(CELL_STUDS));
        let boxes = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        let chunks = positions.into_iter().map(|position| Chunk { position, surfaces: OnceCell::new() }).collect();
        Self { id, is_unreadable, voxels, chunks, boxes }
    }

    fn surfaces_of(&self, leaf: u32, filter: &Filter) -> impl Iterator<Item = &Surface> + use<'_> {
        let (Chunk { position, surfaces }, ignores_water) = (&self.chunks[leaf as usize], filter.ignores_water);
        let surfaces = surfaces.get_or_init(|| Surface::of_chunk(&self.voxels, *position)).iter();
        surfaces.filter(move |(layer, _)| !(ignores_water && *layer == Layer::Water)).map(|(_, surface)| surface)
    }

    pub(crate) fn surfaces_in(&self, bounds: &Aabb, filter: &Filter) -> Vec<&Surface> {
        self.boxes.intersect_aabb(bounds).flat_map(|leaf| self.surfaces_of(leaf, filter)).collect()
    }

    /// A ray from inside passes out unnoticed.
    pub(crate) fn cast_ray(&self, ray: &Ray, reach: f64, filter: &Filter) -> Option<Hit> {
        let entry = |surface: &Surface| {
            let mesh = surface.solid.shape.as_trimesh()?;
            let found = mesh.cast_local_ray_with_culling(ray, reach, RayCullingMode::IgnoreBackfaces)?;
            let (distance, normal) = (found.time_of_impact, found.normal);
            let touch = Meeting { position: ray.point_at(distance), normal, distance };
            Some(touch.on(self.id?, surface.material_of(found.subshape), false))
        };
        let in_chunk =
            |leaf| self.surfaces_of(leaf, filter).filter_map(entry).min_by(|a, b| a.distance.total_cmp(&b.distance));
        in_chunk(self.boxes.cast_ray(ray, reach, |leaf, _| Some(in_chunk(leaf)?.distance.into()))?.0)
    }
}
