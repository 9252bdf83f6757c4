//! Reads `SmoothGrid`: cubes of 32 cells a side, each coded in runs, with X changing fastest and Y slowest.

use glam::IVec3;
use rbx_dom_weak::AHashMap;

pub const SIDE: i32 = 32;
pub const CELL_STUDS: f64 = 4.0;
const CELLS: usize = (SIDE * SIDE * SIDE) as usize;
/// The version, and the side as a power of two.
const HEADER: [u8; 2] = [1, 5];
/// The engine refuses a chunk that is further out.
const MAX_CHUNK: u32 = 1 << 18;
const HAS_OCCUPANCY: u8 = 0x40;
const HAS_COUNT: u8 = 0x80;

pub const AIR: u8 = 0;
pub const WATER: u8 = 1;
pub const MATERIALS: [&str; 23] = [
    "Air",
    "Water",
    "Grass",
    "Slate",
    "Concrete",
    "Brick",
    "Sand",
    "WoodPlanks",
    "Rock",
    "Glacier",
    "Snow",
    "Sandstone",
    "Mud",
    "Basalt",
    "Ground",
    "CrackedLava",
    "Asphalt",
    "Cobblestone",
    "Ice",
    "LeafyGrass",
    "Salt",
    "Limestone",
    "Pavement",
];

#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// A position in `MATERIALS`.
    pub material: u8,
    /// Of 255.
    pub occupancy: u8,
}

/// A chunk's runs stay as they are until it is needed, since the cells of a large map take gigabytes.
#[derive(Default)]
pub struct Voxels {
    bytes: Vec<u8>,
    pub starts: AHashMap<IVec3, usize>,
}

/// A cell and how often it repeats.
fn run(bytes: &mut &[u8]) -> Option<(Cell, usize)> {
    let mut next = || bytes.split_off_first().copied();
    let flags = next()?;
    let occupancy = if flags & HAS_OCCUPANCY == 0 { u8::MAX } else { next()? };
    let repeats = if flags & HAS_COUNT == 0 { 0 } else { next()? };
    // A count of none stands for the water that shares a cell of the shore.
    if flags & HAS_COUNT != 0 && repeats == 0 {
        next()?;
    }
    let material = flags & !(HAS_OCCUPANCY | HAS_COUNT);
    (usize::from(material) < MATERIALS.len()).then_some((Cell { material, occupancy }, usize::from(repeats) + 1))
}

impl Voxels {
    /// `None` if they are in a form that is not known.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut rest = if bytes.is_empty() { bytes } else { bytes.strip_prefix(&HEADER)? };
        let (mut starts, mut chunk) = (AHashMap::default(), IVec3::ZERO);
        while !rest.is_empty() {
            // The step from the last chunk: three big-endian numbers, with their bytes interleaved.
            let step = rest.split_off(..12)?;
            let along = |axis: usize| i32::from_be_bytes([0, 3, 6, 9].map(|at| step[at + axis]));
            chunk = chunk.wrapping_add([0, 1, 2].map(along).into());
            starts.insert(chunk, bytes.len() - rest.len());
            let mut cells = 0;
            while cells < CELLS {
                cells += run(&mut rest)?.1;
            }
            if cells > CELLS || chunk.to_array().iter().any(|it| it.unsigned_abs() > MAX_CHUNK) {
                return None;
            }
        }
        Some(Self { bytes: bytes.to_vec(), starts })
    }

    pub fn skinned_chunks(&self) -> Vec<IVec3> {
        // A face on the low side of a chunk belongs to the neighbour there, which may hold nothing else.
        let steps = [IVec3::ZERO, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z];
        let mut positions = Vec::from_iter(self.starts.keys().flat_map(|chunk| steps.map(|step| chunk + step)));
        positions.sort_unstable_by_key(|position| position.to_array());
        positions.dedup();
        positions
    }

    /// Gives each stretch of like cells along X that is not air: where it starts in the whole grid, and its length.
    pub fn visit(&self, chunk: IVec3, mut each: impl FnMut(IVec3, i32, Cell)) {
        let Some(mut rest) = self.starts.get(&chunk).map(|start| &self.bytes[*start..]) else { return };
        let mut at = 0;
        while let Some((cell, count)) = (at < CELLS as i32).then(|| run(&mut rest)).flatten() {
            let end = at + count as i32;
            while at < end && cell.material != AIR {
                let length = (SIDE - at % SIDE).min(end - at);
                each(chunk * SIDE + IVec3::new(at % SIDE, at / (SIDE * SIDE), at / SIDE % SIDE), length, cell);
                at += length;
            }
            at = end;
        }
    }
}
