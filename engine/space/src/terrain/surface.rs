//! The skin of one chunk of terrain, as surface nets make it: a corner amid each eight cells that differ.

use glam::IVec3;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::shape::SharedShape;

use super::voxels::{AIR, CELL_STUDS, Cell, MATERIALS, SIDE, Voxels, WATER};
use crate::Solid;

/// A chunk with one more cell on each side.
const PADDED: i32 = SIDE + 2;
/// From a cell to the next along each axis.
const STRIDES: [usize; 3] = [1, (PADDED * PADDED) as usize, PADDED as usize];

pub struct Surface {
    pub solid: Solid,
    /// For each quad, which is two triangles.
    materials: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Land,
    Water,
}

impl Layer {
    fn holds(self, cell: Cell) -> bool {
        cell.material > if self == Self::Land { WATER } else { AIR }
    }

    /// As recorded, a full cell of land reaches to the middle of the next, and one of water to its own edge.
    fn reach(self, cell: Cell) -> f64 {
        f64::from(cell.occupancy) / 255.0 - if self == Self::Land { 0.0 } else { 0.5 }
    }
}

#[derive(Default)]
pub struct Net {
    pub corners: Vec<Vector>,
    /// Positions in `corners`, anticlockwise as seen from outside.
    pub quads: Vec<[u32; 4]>,
    /// For each quad, its material's number in the file, by which the terrain's colours are listed too.
    pub materials: Vec<u8>,
}

impl Net {
    pub fn triangles([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
        [[a, b, c], [a, c, d]]
    }
}

pub struct Cells {
    first: IVec3,
    cells: Vec<Cell>,
}

impl Cells {
    pub fn around(voxels: &Voxels, chunk: IVec3) -> Self {
        let mut own = Self { first: chunk * SIDE - 1, cells: vec![Cell::default(); PADDED.pow(3) as usize] };
        for step in (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1) {
            voxels.visit(chunk + step, |start, length, cell| {
                let (from, to) = (start.x.max(own.first.x), (start.x + length).min(own.first.x + PADDED));
                if let Some(index) = own.index(start.with_x(from)).filter(|_| from < to) {
                    own.cells[index..][..(to - from) as usize].fill(cell);
                }
            });
        }
        own
    }

    fn index(&self, at: IVec3) -> Option<usize> {
        let own = at - self.first;
        (own.min_element() >= 0 && own.max_element() < PADDED)
            .then(|| ((own.y * PADDED + own.z) * PADDED + own.x) as usize)
    }

    /// Amid the eight cells from `low` on: the mean of where the skin passes between two of them.
    fn corner(&self, low: usize, layer: Layer) -> Vector {
        let (mut sum, mut count) = (Vector::ZERO, 0.0);
        for (axis, [u, v]) in [[1, 2], [0, 2], [0, 1]].into_iter().enumerate() {
            for (along_u, along_v) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let from = low + along_u * STRIDES[u] + along_v * STRIDES[v];
                let (first, second) = (self.cells[from], self.cells[from + STRIDES[axis]]);
                let along = match (layer.holds(first), layer.holds(second)) {
                    (true, false) => layer.reach(first),
                    (false, true) => 1.0 - layer.reach(second),
                    _ => continue,
                };
                sum += Vector::AXES[axis] * along + Vector::AXES[u] * along_u as f64 + Vector::AXES[v] * along_v as f64;
                count += 1.0;
            }
        }
        let own = IVec3::from(STRIDES.map(|stride| (low / stride) as i32 % PADDED));
        (Vector::from((self.first + own).as_dvec3().to_array()) + 0.5 + sum / count) * CELL_STUDS
    }

    pub fn net(&self, layer: Layer) -> Net {
        let (mut net, mut numbers) = (Net::default(), vec![None; self.cells.len()]);
        let inside = Vec::from_iter(self.cells.iter().map(|cell| layer.holds(*cell)));
        for (y, z) in (1..=SIDE).flat_map(|y| (1..=SIDE).map(move |z| (y, z))) {
            let row = ((y * PADDED + z) * PADDED + 1) as usize;
            for axis in 0..3 {
                let [along, u, v] = [0, 1, 2].map(|turn| STRIDES[(axis + turn) % 3]);
                // Most rows are wholly in the air or under the ground.
                if inside[row..][..SIDE as usize] == inside[row + along..][..SIDE as usize] {
                    continue;
                }
                for at in (row..row + SIDE as usize).filter(|at| inside[*at] != inside[at + along]) {
                    let (material, lows) = match inside[at] {
                        true => (self.cells[at].material, [at - u - v, at - v, at, at - u]),
                        false => (self.cells[at + along].material, [at - u, at, at - v, at - u - v]),
                    };
                    if (material == WATER) == (layer == Layer::Water) {
                        let quad = lows.map(|low| {
                            *numbers[low].get_or_insert_with(|| {
                                net.corners.push(self.corner(low, layer));
                                net.corners.len() as u32 - 1
                            })
                        });
                        net.quads.push(quad);
                        net.materials.push(material);
                    }
                }
            }
        }
        net
    }

    fn surface(&self, layer: Layer) -> Option<Surface> {
        let Net { corners, quads, materials } = self.net(layer);
        let shape = SharedShape::trimesh(corners, quads.into_iter().flat_map(Net::triangles).collect()).ok()?;
        Some(Surface { solid: Solid { pose: Pose::IDENTITY, shape, is_stand_in: false }, materials })
    }
}

impl Surface {
    pub fn of_chunk(voxels: &Voxels, chunk: IVec3) -> Vec<(Layer, Self)> {
        let cells = Cells::around(voxels, chunk);
        [Layer::Land, Layer::Water].into_iter().filter_map(|layer| Some((layer, cells.surface(layer)?))).collect()
    }

    pub fn material_of(&self, triangle: u32) -> &'static str {
        MATERIALS[usize::from(self.materials[triangle as usize / 2 % self.materials.len()])]
    }
}
