//! The `Instance` userdata: what `instance.Member` reads and writes, and how long an instance lives.

use std::rc::Rc;

use mlua::{FromLua, Lua, LuaString, Table, UserDataFields, UserDataRef, Value};
use rbx_dom_weak::types::Variant;
use studlink_dom::{
    Id, MemberKind,
    reflection::{Access, Class, Property},
};

use super::{
    DataModel, Role,
    errors::{fail, refused},
    gaps::{self, not_simulated},
    members::{Kind, Member},
    owners::is_game,
};
use crate::datatypes::{FromLuau, type_name};

const MAX_NAME_CHARACTERS: usize = 100;

#[derive(Clone, Copy)]
pub struct Instance(pub Id);

impl FromLuau for Instance {
    const EXPECTED: &'static str = "Instance";

    fn from_luau(value: &Value) -> Option<Self> {
        value.as_userdata()?.borrow_scoped(|instance: &Self| *instance).ok()
    }
}

impl FromLua for Instance {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Self::from_luau(&value).map_or_else(|| fail(format!("Instance expected, got {}", type_name(&value))), Ok)
    }
}

impl DataModel {
    pub(super) fn install_instances(&self) -> mlua::Result<()> {
        type Own = UserDataRef<Instance>;
        let index = self.function(|model, (own, key): (Own, LuaString)| model.index(own.0, &key.as_bytes()))?;
        let assign = self.function(|model, (own, key, value): (Own, LuaString, Value)| {
            model.assign(own.0, &key.as_bytes(), value)
        })?;
        let name = self.function(|model, own: Own| model.string(&model.tree.borrow()[own.0].name))?;
        self.lua.register_userdata_type::<Instance>(|registry| {
            registry.add_meta_field("__type", "Instance");
            registry.add_meta_field("__index", index);
            registry.add_meta_field("__newindex", assign);
            registry.add_meta_field("__tostring", name);
        })?;

        // These reach past what Luau has declared and past access rules. The first two do no more than store.
        self.native("get", |model, (Instance(id), name): (_, String)| {
            let tree = model.tree.borrow();
            let property = tree.property_of(id, &name).map_err(refused)?;
            model.property_to_luau(property, &*tree.get_stored(id, property).map_err(refused)?)
        })?;
        self.native("set", |model, (Instance(id), name, value): (_, String, Value)| {
            let (property, value) = model.checked_by_name(id, &name, &value)?;
            match name.as_str() {
                // The tree holds it apart from the properties.
                "Name" => model.write(id, property, value),
                _ => model.edit(|tree| tree.write(id, property, value)),
            }
        })?;
        self.native("assign", |model, (Instance(id), name, value): (_, String, Value)| {
            let (property, value) = model.checked_by_name(id, &name, &value)?;
            model.write(id, property, value)
        })?;
        // Nil until the property has been given a value.
        self.native("peek", |model, (Instance(id), name): (_, String)| {
            let tree = model.tree.borrow();
            let property = tree.property_of(id, &name).map_err(refused)?;
            tree.read(id, property).map_or(Ok(Value::Nil), |value| model.property_to_luau(property, &value))
        })?;
        self.native("stores", |model, (Instance(id), name): (_, String)| {
            Ok(model.tree.borrow()[id].values.contains(name.into()))
        })
    }

    pub(crate) fn wrap(&self, id: Id) -> mlua::Result<Value> {
        // Negative, since Luau rehashes a table with holes at each key that just extends its array.
        let key = -i64::from(id.0);
        match self.wrappers.raw_get(key)? {
            Value::Nil => {
                let wrapper = Value::UserData(self.lua.create_any_userdata(Instance(id))?);
                self.wrappers.raw_set(key, &wrapper).map(|()| wrapper)
            }
            wrapper => Ok(wrapper),
        }
    }

    pub(crate) fn wrap_option(&self, id: Option<Id>) -> mlua::Result<Value> {
        id.map_or(Ok(Value::Nil), |id| self.wrap(id))
    }

    pub(crate) fn wrap_all(&self, ids: impl IntoIterator<Item = Id>) -> mlua::Result<Table> {
        let ids = Vec::from_iter(ids);
        let list = self.lua.create_table_with_capacity(ids.len(), 0)?;
        for (id, position) in ids.into_iter().zip(1..) {
            list.raw_seti(position, self.wrap(id)?)?;
        }
        Ok(list)
    }

    /// Runs work that calls Luau while it holds ids that nothing else may hold.
    pub(crate) fn pinned<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        self.pins.update(|pins| pins + 1);
        let outcome = work();
        self.pins.update(|pins| pins - 1);
        outcome
    }

    /// Frees the instances that neither the place, the undo history nor Luau can reach, once enough are new.
    pub(crate) fn collect_garbage_if_due(&self) -> mlua::Result<()> {
        if self.pins.get() > 0 || !self.tree.borrow().is_collection_due() {
            return Ok(());
        }
        self.lua.gc_collect()?;
        let mut tree = self.tree.borrow_mut();
        let mut held: Vec<Id> = self.history.borrow().held(&tree).collect();
        self.wrappers.for_each(|key: i32, _: Value| {
            held.push(Id(key.unsigned_abs()));
            Ok(())
        })?;
        let freed = tree.collect_garbage(held);
        self.guis.forget(&freed);
        freed.into_iter().for_each(|id| self.signals.disconnect_all(id));
        Ok(())
    }

    pub(crate) fn index(&self, id: Id, key: &[u8]) -> mlua::Result<Value> {
        let class = self.tree.borrow()[id].class;
        match key {
            b"Name" => return self.string(&self.tree.borrow()[id].name),
            b"ClassName" | b"className" => return self.string(class.name.as_str()),
            b"Parent" => return self.wrap_option(self.tree.borrow()[id].parent),
            _ => {}
        }
        if let Some(member) = self.permitted_member(class, key, "access")? {
            match (member.kind, member.method(), &member.get) {
                (Kind::Event | Kind::Quiet, ..) => return self.signal(id, key),
                (_, Some(method), _) => return Ok(Value::Function(method)),
                (_, _, Some(get)) => return get.call(self.wrap(id)?),
                _ => {}
            }
        }
        let tree = self.tree.borrow();
        match class.properties.get(key) {
            Some(property) if property.is_readable() => {
                let note = |_: &_| gaps::note(&self.lua, &format!("{}.{}", property.owner, property.descriptor.name));
                self.property_to_luau(property, &*tree.get(id, property).inspect_err(note).map_err(refused)?)
            }
            None if let Some((owner, kind)) = self.members.missing(class, key) => {
                self.unsimulated(owner.as_str(), key, kind)
            }
            unreadable => match (tree.child_named(id, key), unreadable.map(|property| property.access)) {
                (Some(child), _) => self.wrap(child),
                (None, Some(Access::Restricted)) => lacking("read", key, "RobloxScript"),
                (None, None) if let Some(name) = self.capitalised(class, key) => {
                    drop(tree);
                    self.index(id, &name)
                }
                (None, _) => fail(tree.not_a_member(id, key)),
            },
        }
    }

    /// A method fails only once it is called, since scripts keep methods in variables that they may never use.
    fn unsimulated(&self, owner: &str, key: &[u8], kind: MemberKind) -> mlua::Result<Value> {
        if kind != MemberKind::Method {
            return not_simulated(&self.lua, &format!("{owner}.{}", key.escape_ascii()));
        }
        let subject = format!("{owner}:{}", key.escape_ascii());
        // Always the same one, since games compare methods to detect cheats.
        let mut known = self.members.unsimulated.borrow_mut();
        if !known.contains_key(&subject) {
            let own = subject.clone();
            known.insert(subject.clone(), self.lua.create_function(move |lua, ()| not_simulated::<()>(lua, &own))?);
        }
        Ok(Value::Function(known[&subject].clone()))
    }

    /// Older games rely on the engine taking `parent` for `Parent`, and `kick` for `Kick`.
    fn capitalised(&self, class: &Class, key: &[u8]) -> Option<Vec<u8>> {
        let (first, rest) =
            key.split_first().filter(|(first, _)| first.is_ascii_lowercase() && self.role != Role::Edit)?;
        let name = [&[first.to_ascii_uppercase()], rest].concat();
        (class.properties.contains_key(&name[..]) || class.real_member(&name).is_some()).then_some(name)
    }

    pub(crate) fn assign(&self, id: Id, key: &[u8], value: Value) -> mlua::Result<()> {
        let class = self.tree.borrow()[id].class;
        let setter = self.permitted_member(class, key, "write")?.and_then(|member| member.setter());
        let property = class.properties.get(key);
        match (property.map(|property| (property, property.access)), setter) {
            (Some((property, Access::ReadWrite)), None) => self.write(id, property, self.checked(property, &value)?),
            (Some((property, Access::ReadWrite)), Some(set)) => {
                set.call((self.wrap(id)?, self.property_to_luau(property, &self.checked(property, &value)?)?))
            }
            (Some((_, Access::ReadOnly)), _) => {
                fail(format!("Unable to assign property {}. Property is read only", key.escape_ascii()))
            }
            (Some((_, Access::Restricted)), _) => lacking("write", key, "RobloxScript"),
            (None, Some(set)) => set.call((self.wrap(id)?, value)),
            (None, None) if let Some((owner, MemberKind::Callback)) = self.members.missing(class, key) => {
                self.unsimulated(owner.as_str(), key, MemberKind::Callback).map(drop)
            }
            (None, None) if let Some(name) = self.capitalised(class, key) => self.assign(id, &name, value),
            _ => fail(self.tree.borrow().not_a_member(id, key)),
        }
    }

    /// Whether the property can be set, and yet no file keeps its value or anything in its place.
    pub fn is_unstored(&self, class: &str, name: &str) -> bool {
        Class::known(class).is_some_and(|class| {
            let has_setter = self.members.find(class, name.as_bytes()).is_some_and(|member| member.set.is_some());
            !has_setter && class.property(name).is_some_and(Property::is_unstored)
        })
    }

    fn write(&self, id: Id, property: &Property, value: Variant) -> mlua::Result<()> {
        match (property.descriptor.name, value) {
            ("Parent", Variant::Ref(parent)) => {
                let parent = self.tree.borrow().find(parent);
                self.set_parent(id, parent)
            }
            ("Name", Variant::String(name)) => {
                self.rename(id, name.chars().take(MAX_NAME_CHARACTERS).collect::<String>().into())
            }
            ("Name", Variant::BinaryString(name)) => self.rename(id, name.into_vec()),
            (_, value) => self.change(|tree| tree.set(id, property, value)),
        }
    }

    fn checked(&self, property: &Property, value: &Value) -> mlua::Result<Variant> {
        let name = property.descriptor.name;
        self.property_from_luau(property, value)
            .or_else(|reason| fail(format!("Unable to assign property {name}. {reason}")))
    }

    fn checked_by_name(&self, id: Id, name: &str, value: &Value) -> mlua::Result<(&'static Property, Variant)> {
        let property = self.tree.borrow().property_of(id, name).map_err(refused)?;
        Ok((property, self.checked(property, value)?))
    }

    fn permitted_member(&self, class: &Class, key: &[u8], verb: &str) -> mlua::Result<Option<Rc<Member>>> {
        match self.members.find(class, key) {
            Some(member) if member.signature.is_plugin_only && is_game(self.owners.current.get()) => {
                lacking(verb, key, "Plugin")
            }
            member => Ok(member),
        }
    }
}

fn lacking<T>(verb: &str, key: &[u8], capability: &str) -> mlua::Result<T> {
    fail(format!("The current thread cannot {verb} '{}' (lacking capability {capability})", key.escape_ascii()))
}
