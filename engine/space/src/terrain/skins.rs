//! Terrain as faces to draw. Any thread may ask for those of a chunk.

use glam::{IVec3, Vec3};
use studlink_dom::{Id, Tree};

use super::surface::{Cells, Layer, Net};
use super::voxels::{CELL_STUDS, SIDE, Voxels};

pub struct Skins {
    voxels: Voxels,
    pub chunks: Vec<IVec3>,
}

impl Skins {
    /// `None` if the cells are in a form that is not known.
    pub fn of(tree: &Tree, terrain: Id) -> Option<Self> {
        let voxels = Voxels::read(&super::cells_of(tree, terrain).unwrap_or_default())?;
        Some(Self { chunks: voxels.skinned_chunks(), voxels })
    }

    /// The corners of a box that holds all faces of a chunk.
    pub fn bounds(chunk: IVec3) -> [Vec3; 2] {
        [chunk * SIDE - 1, (chunk + 1) * SIDE + 1].map(|cell| cell.as_vec3() * CELL_STUDS as f32)
    }

    /// Of its land, and of its water.
    pub fn nets(&self, chunk: IVec3) -> [Net; 2] {
        let cells = Cells::around(&self.voxels, chunk);
        [Layer::Land, Layer::Water].map(|layer| cells.net(layer))
    }
}
