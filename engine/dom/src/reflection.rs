//! The engine's classes, properties and enums as scripts see them, from the bundled database.

use std::sync::{LazyLock, Mutex, PoisonError};

use rbx_dom_weak::{AHashMap, Ustr, UstrMap};
use rbx_reflection::{
    ClassDescriptor, ClassTag, PropertyDescriptor, PropertyKind, PropertyMigration, PropertySerialization, PropertyTag,
    ReflectionDatabase, Scriptability,
};
use studlink_formats::{Layout, Slot};

use crate::derived::{self, Derived};

/// Starts the name under which an unsaved value is kept.
pub(crate) const TRANSIENT: char = '~';

pub fn database() -> &'static ReflectionDatabase<'static> {
    rbx_reflection_database::get_bundled()
}

/// The class itself, then its superclasses. Empty for a class that the database lacks.
pub fn lineage(class: &str) -> impl Iterator<Item = &'static ClassDescriptor<'static>> + use<> {
    database().classes.get(class).into_iter().flat_map(|class| database().superclasses_iter(class))
}

pub fn class_names() -> impl Iterator<Item = &'static str> {
    database().classes.keys().copied()
}

pub fn is_class(class: &str) -> bool {
    database().classes.contains_key(class)
}

pub fn is_a(class: &str, ancestor: &str) -> bool {
    lineage(class).any(|class| class.name == ancestor)
}

pub fn superclass(class: &str) -> Option<&'static str> {
    lineage(class).nth(1).map(|class| class.name)
}

pub fn is_service(class: &str) -> bool {
    lineage(class).next().is_some_and(|class| class.tags.contains(&ClassTag::Service))
}

pub(crate) fn migration_of<'a>(property: &'a PropertyDescriptor<'a>) -> Option<&'a PropertyMigration<'a>> {
    match &property.kind {
        PropertyKind::Canonical { serialization: PropertySerialization::Migrate(migration) } => Some(migration),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EnumItem {
    pub kind: &'static str,
    pub name: &'static str,
    pub value: u32,
}

impl EnumItem {
    /// In the order of their values. Empty for an enum that the database lacks.
    pub fn all(kind: &str) -> &'static [Self] {
        static ITEMS: LazyLock<AHashMap<&'static str, Vec<EnumItem>>> = LazyLock::new(|| {
            let enums = database().enums.iter().map(|(&kind, descriptor)| {
                let mut items: Vec<_> =
                    descriptor.items.iter().map(|(&name, &value)| EnumItem { kind, name, value }).collect();
                items.sort_unstable_by_key(|item| (item.value, item.name));
                (kind, items)
            });
            enums.collect()
        });
        ITEMS.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn with_value(kind: &str, value: u32) -> Option<Self> {
        let items = Self::all(kind);
        items.get(items.partition_point(|item| item.value < value)).filter(|item| item.value == value).copied()
    }

    /// An item with several names always goes by the same one.
    pub fn named(kind: &str, name: &str) -> Option<Self> {
        Self::with_value(kind, *database().enums.get(kind)?.items.get(name)?)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    ReadOnly,
    /// Real, but only for Roblox's own scripts.
    Restricted,
    /// Stored in files and unknown to scripts.
    Absent,
}

impl Access {
    pub fn to(property: &PropertyDescriptor) -> Self {
        match property.scriptability {
            Scriptability::ReadWrite => Self::ReadWrite,
            Scriptability::Read => Self::ReadOnly,
            Scriptability::Custom if property.name == "Source" => Self::ReadWrite,
            Scriptability::None if !property.tags.contains(&PropertyTag::NotScriptable) => Self::Restricted,
            _ => Self::Absent,
        }
    }

    pub fn is_readable(self) -> bool {
        matches!(self, Self::ReadWrite | Self::ReadOnly)
    }
}

pub struct Property {
    pub descriptor: &'static PropertyDescriptor<'static>,
    pub owner: &'static str,
    pub access: Access,
    pub slot: Option<&'static Slot>,
    /// Where a value is kept that files do not store.
    pub(crate) transient: Option<Ustr>,
    pub(crate) derived: Option<&'static Derived>,
}

impl Property {
    pub fn is_readable(&self) -> bool {
        self.access.is_readable() || self.is_worked_out()
    }

    /// Whether what it shows comes from other values.
    pub fn is_worked_out(&self) -> bool {
        self.derived.is_some_and(|derived| derived.read.is_some())
    }

    /// Whether no file keeps its value, or anything in its place.
    pub fn is_unstored(&self) -> bool {
        let writes_another = self.derived.is_some_and(|derived| derived.read.is_some() && derived.write.is_some());
        self.transient.is_some() && !writes_another && !matches!(self.descriptor.name, "Name" | "Parent")
    }
}

pub struct Class {
    pub name: Ustr,
    /// The class itself, then its superclasses.
    pub lineage: Vec<Ustr>,
    pub layout: &'static Layout,
    pub properties: AHashMap<&'static [u8], Property>,
    shown_as: UstrMap<Vec<&'static str>>,
    descriptor: Option<&'static ClassDescriptor<'static>>,
}

impl Class {
    pub fn known(name: &str) -> Option<&'static Self> {
        is_class(name).then(|| Self::of(name.into()))
    }

    /// A class from a file that is newer than our database behaves as a plain `Instance`.
    pub fn of(name: Ustr) -> &'static Self {
        static CLASSES: LazyLock<Mutex<UstrMap<&'static Class>>> = LazyLock::new(Mutex::default);
        let mut classes = CLASSES.lock().unwrap_or_else(PoisonError::into_inner);
        classes.entry(name).or_insert_with(|| Box::leak(Box::new(Self::build(name))))
    }

    pub fn is_a(&self, name: &str) -> bool {
        self.lineage.iter().any(|class| *class == name)
    }

    pub fn has_tag(&self, tag: ClassTag) -> bool {
        self.descriptor.is_some_and(|class| class.tags.contains(&tag))
    }

    pub fn is_creatable(&self) -> bool {
        self.descriptor.is_some() && !self.has_tag(ClassTag::NotCreatable)
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name.as_bytes())
    }

    /// The properties that change with a stored value: its own first, then those derived from it.
    pub fn properties_showing(&self, stored: Ustr) -> &[&'static str] {
        self.shown_as.get(&stored).map_or(&[], Vec::as_slice)
    }

    fn build(name: Ustr) -> Self {
        let descriptor = database().classes.get(name.as_str());
        let ancestors: Vec<_> = lineage(if descriptor.is_some() { &name } else { "Instance" }).collect();
        let inherited = ancestors.iter().map(|class| Ustr::from(class.name)).filter(|class| *class != name);
        let lineage: Vec<Ustr> = [name].into_iter().chain(inherited).collect();
        let layout = Layout::of(name);
        let mut properties = AHashMap::default();
        for class in ancestors {
            for descriptor in class.properties.values() {
                let slot = layout.slot(descriptor.name);
                properties.entry(descriptor.name.as_bytes()).or_insert_with(|| Property {
                    descriptor,
                    owner: class.name,
                    access: Access::to(descriptor),
                    slot,
                    transient: slot.filter(|slot| !slot.saved).map(|slot| format!("{TRANSIENT}{}", slot.name).into()),
                    derived: lineage.iter().find_map(|class| derived::find(class, descriptor.name)),
                });
            }
        }
        Self { name, lineage, layout, shown_as: shown_as(&properties), properties, descriptor }
    }
}

fn shown_as(properties: &AHashMap<&'static [u8], Property>) -> UstrMap<Vec<&'static str>> {
    let mut sorted: Vec<&Property> = properties.values().filter(|property| property.is_readable()).collect();
    let sources = |property: &Property| property.derived.map_or(&[][..], |derived| &derived.sources);
    sorted.sort_by_key(|property| (!sources(property).is_empty(), property.descriptor.name));
    let mut shown_as = UstrMap::<Vec<_>>::default();
    for property in sorted {
        let mut pending = vec![property];
        while let Some(source) = pending.pop() {
            pending.extend(sources(source).iter().filter_map(|name| properties.get(name.as_bytes())));
            for stored in source.slot.map(|slot| slot.name).into_iter().chain(source.transient) {
                let names = shown_as.entry(stored).or_default();
                if !names.contains(&property.descriptor.name) {
                    names.push(property.descriptor.name);
                }
            }
        }
    }
    shown_as
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_frame_shows_in_the_properties_derived_from_it() {
        let names = Class::of("Attachment".into()).properties_showing("CFrame".into());
        assert_eq!(names[0], "CFrame");
        assert!(names.contains(&"Position") && names.contains(&"WorldPosition"));
    }

    #[test]
    fn an_enum_item_is_found_by_name_and_by_value() {
        let neon = EnumItem::named("Material", "Neon").unwrap();
        assert_eq!(EnumItem::with_value("Material", neon.value), Some(neon));
        assert_eq!(EnumItem::with_value("Material", neon.value + 1), None);
    }
}
