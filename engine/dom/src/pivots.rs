//! Pivots, bounding boxes and scale.

use glam::{Mat3, Vec3};
use rbx_dom_weak::types::Variant;

use crate::{
    Error, Frame, Id, Result, Tree, Typed,
    bounds::{Block, Bounds},
};

/// By class, the lengths that scale with a model. A light's range does not.
const LENGTHS: [(&str, &[&str]); 10] = [
    ("Attachment", &["CFrame"]),
    ("BasePart", &["Size", "PivotOffset"]),
    ("DataModelMesh", &["Offset"]),
    ("Fire", &["Size"]),
    ("JointInstance", &["C0", "C1"]),
    ("Model", &["Scale"]),
    ("ParticleEmitter", &["Size", "Speed"]),
    ("RodConstraint", &["Length"]),
    ("RopeConstraint", &["Length"]),
    ("SpringConstraint", &["FreeLength", "MinLength", "MaxLength"]),
];

impl Tree {
    /// The parts among the descendants, without terrain.
    pub fn parts_in(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        self.subtree(id).skip(1).filter(|part| self.is_part(*part))
    }

    /// Terrain is one only in name.
    pub fn is_part(&self, id: Id) -> bool {
        self.is_a(id, "BasePart") && !self.is_a(id, "Terrain")
    }

    pub fn pivot(&self, id: Id) -> Frame {
        if !self.is_a(id, "Model") {
            return self.frame(id, "CFrame") * self.frame(id, "PivotOffset");
        }
        self.primary_part(id).map_or_else(|| self.world_pivot(id), |part| self.pivot(part))
    }

    pub fn primary_part(&self, model: Id) -> Option<Id> {
        self.target(model, "PrimaryPart").filter(|part| self.is_a(*part, "BasePart"))
    }

    /// Until one is set, it is the middle of the model's parts.
    pub(crate) fn world_pivot(&self, model: Id) -> Frame {
        self.stored(model, "WorldPivotData").unwrap_or_else(|| self.box_around(model, Mat3::IDENTITY).0)
    }

    /// Its centre and size. It is turned as the pivot is.
    pub fn bounding_box(&self, model: Id) -> (Frame, Vec3) {
        let pivot = self.primary_part(model).map(|part| self.pivot(part));
        self.box_around(model, pivot.unwrap_or_else(|| self.frame(model, "WorldPivotData")).rotation)
    }

    pub fn pivot_to(&mut self, id: Id, target: Frame) {
        let pivot = self.pivot(id);
        if target == pivot {
            return;
        }
        let shift = pivot.shift_to(target);
        let leader = self.is_a(id, "BasePart").then(|| (id, target * self.frame(id, "PivotOffset").inverse()));
        if self.is_a(id, "Model") {
            let own = self.primary_part(id).map_or(target, |_| shift * self.world_pivot(id));
            self.store(id, "WorldPivotData", own);
        } else if leader.is_none() {
            self.store(id, "CFrame", target);
        }
        let parts = self.assemblies(self.parts_in(id).chain(leader.map(|(part, _)| part)));
        self.shift_parts(&parts, shift, leader);
        for model in self.subtree(id).skip(1).filter(|id| self.is_a(*id, "Model")).collect::<Vec<_>>() {
            if let Some(pivot) = self.stored::<Frame>(model, "WorldPivotData") {
                self.store(model, "WorldPivotData", shift * pivot);
            }
        }
    }

    /// A model with no parts stays where it is.
    pub fn translate_by(&mut self, model: Id, delta: Vec3) {
        if self.parts_in(model).next().is_some() {
            self.pivot_to(model, self.pivot(model).moved(delta));
        }
    }

    pub fn scale(&self, model: Id) -> f32 {
        self.stored(model, "Scale").unwrap_or(1.0)
    }

    /// Scales about the pivot.
    pub fn scale_to(&mut self, model: Id, scale: f32) -> Result<()> {
        if scale.is_nan() || scale <= 0.0 {
            return Err(Error("Only positive non-zero scale values are allowed.".into()));
        }
        let (factor, centre) = (scale / self.scale(model), self.pivot(model).position);
        for id in self.subtree(model).skip(1).collect::<Vec<_>>() {
            let class = self[id].class;
            let lengths = LENGTHS.iter().filter(|(owner, _)| class.is_a(owner)).flat_map(|(_, names)| *names);
            let is_file_mesh = self.item_name(id, "MeshType") == Some("FileMesh");
            let lengths = lengths.copied().chain(is_file_mesh.then_some("Scale")).map(|name| (name, Vec3::ZERO));
            let place = if class.is_a("BasePart") { "CFrame" } else { "WorldPivotData" };
            for (name, around) in lengths.chain([(place, centre)]) {
                if let Some(value) = self.stored(id, name).and_then(|value| scaled(value, factor, around)) {
                    self.store(id, name, value);
                }
            }
        }
        for weld in self.welds_of(&self.parts_in(model).collect::<Vec<_>>()) {
            self.refresh_weld(weld);
        }
        self.store(model, "Scale", scale);
        Ok(())
    }

    fn box_around(&self, model: Id, rotation: Mat3) -> (Frame, Vec3) {
        let turned = Frame { position: Vec3::ZERO, rotation };
        let block = |part| Block::new(turned.inverse() * self.frame(part, "CFrame"), self.size(part).as_dvec3());
        match Bounds::around(self.parts_in(model).map(block)) {
            Some(bounds) => (turned * Frame::at(bounds.center().as_vec3()), bounds.size().as_vec3()),
            None => (turned, Vec3::ZERO),
        }
    }
}

fn scaled(mut value: Variant, factor: f32, around: Vec3) -> Option<Variant> {
    if let Some(frame) = Frame::from_variant(&value) {
        return Some(frame.moved((frame.position - around) * (factor - 1.0)).into_variant());
    }
    let numbers = match &mut value {
        Variant::Float32(number) => vec![number],
        Variant::Vector3(size) => vec![&mut size.x, &mut size.y, &mut size.z],
        Variant::NumberRange(range) => vec![&mut range.min, &mut range.max],
        Variant::NumberSequence(sequence) => {
            sequence.keypoints.iter_mut().flat_map(|key| [&mut key.value, &mut key.envelope]).collect()
        }
        _ => return None,
    };
    numbers.into_iter().for_each(|number| *number *= factor);
    Some(value)
}
