//! What follows from a part's shape and material.

use std::f32::consts::PI;

use glam::Vec3;
use rbx_dom_weak::types::{CustomPhysicalProperties, Faces, PhysicalProperties, Variant};

use super::Table;
use crate::{Id, Result, Tree, materials};

/// Physics takes a thinner part to be this thick.
const MIN_EXTENT: f32 = 0.05;

struct Solid {
    /// For a round part, no wider than its narrowest diameter.
    extents: Vec3,
    volume: f32,
    center_of_mass: Vec3,
}

fn solid(tree: &Tree, part: Id, asked: &str) -> Result<Solid> {
    if tree.is_a(part, "TriangleMeshPart") || tree.is_a(part, "Terrain") {
        return Err(tree.unknown(part, asked));
    }
    let size = tree.size(part).max(Vec3::splat(MIN_EXTENT));
    let diameter = size.y.min(size.z);
    let shape = tree.shape_of(part);
    // With the share of its box that each fills, and where in that box its mass is centred.
    let (extents, share, center) = match shape {
        "Ball" => (Vec3::splat(size.min_element()), PI / 6.0, Vec3::ZERO),
        "Cylinder" => (Vec3::new(size.x, diameter, diameter), PI / 4.0, Vec3::ZERO),
        "Wedge" => (size, 1.0 / 2.0, Vec3::new(0.0, -1.0, 1.0) / 6.0),
        "CornerWedge" => (size, 1.0 / 3.0, Vec3::new(1.0, -2.0, -1.0) / 8.0),
        _ => (size, 1.0, Vec3::ZERO),
    };
    Ok(Solid { extents, volume: extents.element_product() * share, center_of_mass: extents * center })
}

fn physical_properties(tree: &Tree, part: Id) -> CustomPhysicalProperties {
    match tree.stored(part, "CustomPhysicalProperties") {
        Some(PhysicalProperties::Custom(own)) => own,
        _ => materials::physical_properties(tree.item_name(part, "Material").unwrap_or_default()),
    }
}

fn mass(tree: &Tree, part: Id) -> Result<f32> {
    Ok(solid(tree, part, "Mass")?.volume * physical_properties(tree, part).density())
}

fn world_center(tree: &Tree, part: Id) -> Result<Vec3> {
    Ok(tree.frame(part, "CFrame") * solid(tree, part, "CenterOfMass")?.center_of_mass)
}

fn root_of(tree: &Tree, part: Id, asked: &str) -> Result<Id> {
    tree.world_of(part).map(|_| tree.root_part(part)).ok_or_else(|| tree.unknown(part, asked))
}

/// The mass and its centre, kept until the next change: reading each part's would otherwise be quadratic.
fn weigh_assembly(tree: &Tree, root: Id) -> Result<(f32, Vec3)> {
    let mut known = tree.joints.masses.borrow_mut();
    if known.0 != tree.edits {
        *known = (tree.edits, Default::default());
    }
    if let Some(weighed) = known.1.get(&root) {
        return Ok(*weighed);
    }
    let origin = tree.frame(root, "CFrame").position;
    let (mut total, mut moment) = (0.0, Vec3::ZERO);
    for part in tree.parts_from(root).into_iter().filter(|part| *part == root || !tree.is_set(*part, "Massless")) {
        let mass = mass(tree, part)?;
        total += f64::from(mass);
        moment += (world_center(tree, part)? - origin) * mass;
    }
    Ok(*known.1.entry(root).or_insert((total as f32, origin + moment / total as f32)))
}

fn mesh_size(tree: &Tree, part: Id) -> Option<Vec3> {
    tree.stored(part, "InitialSize").filter(|size| *size != Vec3::ZERO)
}

pub(super) fn declare(table: &mut Table) {
    table
        .property("BasePart.CurrentPhysicalProperties")
        .reads(|tree, part| Ok(PhysicalProperties::Custom(physical_properties(tree, part))));
    table.property("BasePart.Mass").reads(mass);
    table.property("BasePart.CenterOfMass").reads(|tree, part| Ok(solid(tree, part, "CenterOfMass")?.center_of_mass));
    table
        .property("BasePart.ExtentsSize")
        .follows(&["Size"])
        .reads(|tree, part| Ok(solid(tree, part, "ExtentsSize")?.extents));
    table
        .property("BasePart.ExtentsCFrame")
        .follows(&["CFrame"])
        .reads(|tree, part| solid(tree, part, "ExtentsCFrame").map(|_| tree.frame(part, "CFrame")));

    table.property("BasePart.AssemblyMass").reads(|tree, part| match root_of(tree, part, "AssemblyMass")? {
        root if tree.is_set(root, "Anchored") => Ok(f32::INFINITY),
        root => Ok(weigh_assembly(tree, root)?.0),
    });
    table.property("BasePart.AssemblyCenterOfMass").reads(|tree, part| {
        match root_of(tree, part, "AssemblyCenterOfMass")? {
            root if tree.is_set(root, "Anchored") => world_center(tree, root),
            root => Ok(weigh_assembly(tree, root)?.1),
        }
    });

    table.property("BasePart.ResizeIncrement").reads(|tree, part| Ok(if tree.is_a(part, "TrussPart") { 2 } else { 1 }));
    table.property("BasePart.ResizeableFaces").reads(|tree, part| match tree.is_a(part, "Terrain") {
        true => Err(tree.unknown(part, "ResizeableFaces")),
        false => Ok(Faces::all()),
    });

    // Studio stores it once it has loaded the mesh.
    table
        .property("TriangleMeshPart.MeshSize")
        .reads(|tree, part| mesh_size(tree, part).ok_or_else(|| tree.unknown(part, "MeshSize")));
    // These start at a default, but a saved mesh has its own inside geometry that we do not decode.
    for name in ["CollisionFidelity", "FluidFidelity"] {
        table.property(&format!("TriangleMeshPart.{name}")).reads(move |tree, part| {
            let is_known = tree.is_assigned(part, name) || mesh_size(tree, part).is_none();
            tree.stored::<Variant>(part, name).filter(|_| is_known).ok_or_else(|| tree.unknown(part, name))
        });
    }
}
