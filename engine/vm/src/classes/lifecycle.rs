//! Making, copying and destroying instances, and the services that the engine supplies.

use mlua::{MultiValue, Value};
use rbx_reflection::ClassTag;
use studlink_dom::{Id, Tree, reflection::Class};

use crate::{
    DataModel,
    datatypes::Call,
    vm::{errors::fail, instance::Instance},
};

/// Studio puts these in every place, whether or not the file has them.
const ALWAYS_PRESENT: [&str; 20] = [
    "Workspace",
    "Players",
    "Lighting",
    "MaterialService",
    "ReplicatedFirst",
    "ReplicatedStorage",
    "ServerScriptService",
    "ServerStorage",
    "CollectionService",
    "ContextActionService",
    "Debris",
    "HttpService",
    "InsertService",
    "PhysicsService",
    "TeleportService",
    "TweenService",
    "StarterGui",
    "StarterPack",
    "StarterPlayer",
    "SoundService",
];

fn known(class: &str) -> mlua::Result<&'static Class> {
    Class::known(class).map_or_else(|| fail(format!("{class} is not a class")), Ok)
}

fn creatable(name: &str) -> mlua::Result<&'static Class> {
    let class = Class::known(name).filter(|class| class.is_creatable() && !class.has_tag(ClassTag::Service));
    class.map_or_else(|| fail(format!("Unable to create an Instance of type \"{name}\"")), Ok)
}

impl DataModel {
    fn make(&self, make: impl FnOnce(&mut Tree) -> Option<Id>) -> mlua::Result<Value> {
        self.collect_garbage_if_due()?;
        self.wrap_option(self.edit(make)?)
    }

    /// `None` for a class that is no service.
    fn service_class(&self, name: &str) -> mlua::Result<Option<&'static Class>> {
        match Class::known(name).filter(|class| !self.members.hidden_services.borrow().contains(&class.name)) {
            Some(class) => Ok(class.has_tag(ClassTag::Service).then_some(class)),
            None => fail(format!("'{name}' is not a valid Service name")),
        }
    }

    /// What a property of a new instance of the same class holds.
    fn default_of(&self, id: Id, property: &str) -> mlua::Result<Value> {
        let class = self.tree.borrow()[id].class;
        if !class.property(property).is_some_and(|property| property.is_readable()) {
            return fail(format!("{property} is not a valid property name."));
        }
        self.index(self.edit(|tree| tree.create_new(class))?, property.as_bytes())
    }
}

fn install_services(model: &DataModel) -> mlua::Result<()> {
    let mut tree = model.tree.borrow_mut();
    let [workspace, .., starter_player, _] =
        ALWAYS_PRESENT.map(|class| tree.supply(Tree::ROOT, Class::of(class.into())));
    let terrain = tree.supply(workspace, known("Terrain")?);
    tree[terrain].parent_locked = true;
    if tree.target(workspace, "CurrentCamera").is_none() {
        tree.supply(workspace, known("Camera")?);
    }
    for class in ["StarterPlayerScripts", "StarterCharacterScripts"] {
        let scripts = tree.supply(starter_player, known(class)?);
        tree[scripts].parent_locked = true;
    }
    drop(tree);
    for (name, id) in [("game", Tree::ROOT), ("Game", Tree::ROOT), ("workspace", workspace), ("Workspace", workspace)] {
        model.lua.globals().set(name, model.wrap(id)?)?;
    }

    model.native("service", |model, class: String| {
        let id = model.tree.borrow_mut().supply(Tree::ROOT, known(&class)?);
        model.wrap(id)
    })?;
    model.method("ServiceProvider:GetService(className: string) -> Instance", |model, _, name: String| {
        let id = model.service_class(&name)?.map(|class| model.tree.borrow_mut().supply(Tree::ROOT, class));
        model.wrap_option(id)
    })?;
    model.method("ServiceProvider:FindService(className: string) -> Instance", |model, _, name: String| {
        model.wrap_option(model.service_class(&name)?.and_then(|_| model.tree.borrow().service(&name)))
    })
}

pub fn install(model: &DataModel) -> mlua::Result<()> {
    install_services(model)?;
    // Also of classes that scripts cannot make.
    model.native("create", |model, class: String| {
        let class = known(&class)?;
        model.make(|tree| Some(tree.create_new(class)))
    })?;
    let new = model.function(|model, values: MultiValue| {
        let call = Call { lua: &model.lua, name: "new", values };
        let class = creatable(&call.get::<String>(0)?)?;
        let made = model.make(|tree| Some(tree.create_new(class)))?;
        if !call.value(1).is_nil() {
            model.assign(model.lua.unpack::<Instance>(made.clone())?.0, b"Parent", call.value(1).clone())?;
        }
        Ok(made)
    })?;
    let from_existing = model.function(|model, values: MultiValue| {
        let call = Call { lua: &model.lua, name: "fromExisting", values };
        let Instance(original) = call.get(0)?;
        creatable(&model.tree.borrow()[original].class.name)?;
        model.make(|tree| tree.copy(original, false))
    })?;
    model
        .lua
        .globals()
        .set("Instance", model.lua.create_table_from([("new", new), ("fromExisting", from_existing)])?)?;

    model.method("Instance:Clone() -> Instance", |model, id, ()| {
        let class = model.tree.borrow()[id].class;
        if id == Tree::ROOT || class.is_a("Terrain") || class.has_tag(ClassTag::Service) {
            return fail(format!("{} cannot be cloned", String::from_utf8_lossy(&model.tree.borrow()[id].name)));
        }
        model.make(|tree| tree.copy(id, true))
    })?;
    model.method("Instance:Destroy()", |model, id, ()| model.destroy(id))?;
    model.method("Instance:Remove()", |model, id, ()| {
        let members: Vec<Id> = model.tree.borrow().subtree(id).collect();
        model.pinned(|| members.into_iter().try_for_each(|member| model.set_parent(member, None)))
    })?;
    model.method("Instance:ClearAllChildren()", |model, id, ()| {
        let tree = model.tree.borrow();
        let children: Vec<Id> = tree.children(id).filter(|child| !tree[*child].parent_locked).collect();
        drop(tree);
        model.pinned(|| children.into_iter().try_for_each(|child| model.destroy(child)))
    })?;

    model.method(
        "Object:GetPropertyChangedSignal(property: string) -> RBXScriptSignal",
        |model, id, name: String| match model.tree.borrow()[id]
            .class
            .property(&name)
            .is_some_and(|property| property.is_readable())
        {
            true => model.signal(id, format!(".{name}").as_bytes()),
            false => fail(format!("{name} is not a valid property name.")),
        },
    )?;
    model.method("Instance:IsPropertyModified(property: string) -> bool", |model, id, name: String| {
        Ok(!model.default_of(id, &name)?.equals(&model.index(id, name.as_bytes())?)?)
    })?;
    model.method("Instance:ResetPropertyToDefault(property: string)", |model, id, name: String| {
        model.assign(id, name.as_bytes(), model.default_of(id, &name)?)
    })
}
