//! The methods of parts, models and the rest of the world, which the place model works out.

use glam::Vec3;
use mlua::{FromLua, Lua, Table, Value};
use studlink_dom::{Frame, Id, Tree};

use crate::{
    DataModel,
    datatypes::{Datatype, type_name},
    vm::{Detail, errors::fail, instance::Instance},
};

pub struct Given<T>(pub T);

impl<T: Datatype> FromLua for Given<T> {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        T::read(&value)
            .map_or_else(|| fail(format!("Unable to cast {} to {}", type_name(&value), T::NAME)), |it| Ok(Self(it)))
    }
}

fn primary_part(model: &DataModel, id: Id, method: &str) -> mlua::Result<Id> {
    let found = model.tree.borrow().primary_part(id);
    found.map_or_else(|| fail(format!("Model:{method}() failed because no PrimaryPart has been set")), Ok)
}

/// A joint that was deleted, or a copy with no parent yet, still names the part.
fn joints_near(tree: &Tree, part: Id) -> impl Iterator<Item = Id> {
    tree.joints_of(part).into_iter().filter(move |joint| tree.top_of(*joint) == tree.top_of(part))
}

fn install_pivots(model: &DataModel) -> mlua::Result<()> {
    model
        .method("PVInstance:GetPivot() -> CFrame", |model, id, ()| model.tree.borrow().pivot(id).create(&model.lua))?;
    model.method("PVInstance:PivotTo(targetCFrame: CFrame)", |model, id, Given(target)| {
        model.change_in(Detail::StoredOnly, |tree| {
            tree.pivot_to(id, target);
            Ok(())
        })
    })?;
    model.method("Model:GetBoundingBox() -> Tuple", |model, id, ()| {
        let (center, size) = model.tree.borrow().bounding_box(id);
        Ok((center.create(&model.lua)?, size.create(&model.lua)?))
    })?;
    model.method("Model:GetExtentsSize() -> Vector3", |model, id, ()| {
        model.tree.borrow().bounding_box(id).1.create(&model.lua)
    })?;
    model.method("Model:TranslateBy(delta: Vector3)", |model, id, Given::<Vec3>(delta)| {
        model.edit(|tree| tree.translate_by(id, delta))
    })?;
    model.method("Model:SetPrimaryPartCFrame(cframe: CFrame)", |model, id, Given::<Frame>(frame)| {
        let part = primary_part(model, id, "SetPrimaryPartCFrame")?;
        model.edit(|tree| tree.pivot_to(id, frame * tree.frame(part, "PivotOffset")))
    })?;
    model.method("Model:GetPrimaryPartCFrame() -> CFrame", |model, id, ()| {
        model.index(primary_part(model, id, "GetPrimaryPartCFrame")?, b"CFrame")
    })?;
    model.method("Model:GetScale() -> float", |model, id, ()| Ok(model.tree.borrow().scale(id)))?;
    model.method("Model:ScaleTo(newScaleFactor: float)", |model, id, scale| {
        model.change(|tree| tree.scale_to(id, scale))
    })?;
    model.method("WorldRoot:BulkMoveTo(partList: Instances, cframeList: Array, eventMode: BulkMoveMode?)", bulk_move)
}

fn bulk_move(model: &DataModel, _: Id, (parts, frames): (Table, Table)) -> mlua::Result<()> {
    let (part_count, frame_count) = (parts.raw_len(), frames.raw_len());
    if part_count != frame_count {
        return fail(format!(
            "Length of part list ({part_count}) and length of CFrame list ({frame_count}) do not match."
        ));
    }
    let mut moves = Vec::with_capacity(part_count);
    for position in 1..=part_count {
        let (Instance(part), Given::<Frame>(frame)) = (parts.raw_get(position)?, frames.raw_get(position)?);
        let class = model.tree.borrow()[part].class;
        if !class.is_a("BasePart") {
            return fail(format!("Can only call BulkMoveTo on BaseParts, partList[{position}] is a {}.", class.name));
        }
        moves.push((part, frame));
    }
    model.change(|tree| moves.into_iter().try_for_each(|(part, frame)| tree.assign(part, "CFrame", frame)))
}

fn install_assemblies(model: &DataModel) -> mlua::Result<()> {
    model.method("BasePart:GetMass() -> float", |model, id, ()| model.index(id, b"Mass"))?;
    model.method("BasePart:GetRootPart() -> Instance", |model, id, ()| model.index(id, b"AssemblyRootPart"))?;
    model.method("BasePart:IsGrounded() -> bool", |model, id, ()| Ok(model.tree.borrow().is_grounded(id)))?;
    model.method("BasePart:GetJoints() -> Instances", |model, id, ()| {
        model.wrap_all(joints_near(&model.tree.borrow(), id))
    })?;
    model.method(
        "BasePart:GetConnectedParts(recursive: bool?) -> List<BasePart>",
        |model, id, is_recursive: bool| {
            let tree = model.tree.borrow();
            if is_recursive {
                return model.wrap_all(tree.assemblies([id]));
            }
            let others = tree.rigid_links(id).map(|(_, other)| other);
            let mut neighbours: Vec<Id> = others.filter(|other| tree.root_part(*other) == tree.root_part(id)).collect();
            neighbours.sort_unstable_by_key(|other| tree[*other].number);
            neighbours.dedup();
            model.wrap_all(neighbours)
        },
    )?;
    model.method("Attachment:GetConstraints() -> List<Constraint>", |model, id, ()| {
        let tree = model.tree.borrow();
        let part = tree.lineage(id).find(|ancestor| tree.is_a(*ancestor, "BasePart"));
        let ends_here =
            |joint: &Id| ["Attachment0", "Attachment1"].iter().any(|end| tree.target(*joint, end) == Some(id));
        model.wrap_all(part.into_iter().flat_map(|part| joints_near(&tree, part)).filter(ends_here))
    })
}

pub fn install(model: &DataModel) -> mlua::Result<()> {
    model.native("followJoint", |model, Instance(joint)| model.edit(|tree| tree.follow_offsets(joint)))?;
    install_pivots(model)?;
    install_assemblies(model)?;
    model.method("Humanoid:TakeDamage(amount: float)", |model, id, amount| {
        model.edit(|tree| tree.take_damage(id, amount))
    })?;
    model.method("Lighting:GetMinutesAfterMidnight() -> double", |model, id, ()| {
        Ok(model.tree.borrow().minutes_after_midnight(id))
    })?;
    model.method("Lighting:SetMinutesAfterMidnight(minutes: double)", |model, id, minutes| {
        model.edit(|tree| tree.set_minutes_after_midnight(id, minutes))
    })
}
