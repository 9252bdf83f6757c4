//! The engine's classes and properties: the bundled database, and what a newer Studio adds to it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use rbx_reflection::{
    ClassDescriptor, ClassTag, DataType, PropertyDescriptor, PropertyKind, PropertySerialization, PropertyTag,
    ReflectionDatabase, Scriptability,
};

use super::value::{Shape, Type};

fn database() -> &'static ReflectionDatabase<'static> {
    rbx_reflection_database::get_bundled()
}

fn lineage(class: &str) -> impl Iterator<Item = &'static ClassDescriptor<'static>> + use<> {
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

/// Names and values, by name. Empty for an enum that the database lacks.
pub fn enum_items(kind: &str) -> Vec<(&'static str, u32)> {
    let items = database().enums.get(kind).into_iter().flat_map(|kind| &kind.items);
    let mut items: Vec<_> = items.map(|(name, value)| (*name, *value)).collect();
    items.sort_unstable();
    items
}

/// What a plugin may do with a property.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Write,
    Read,
    Closed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Property {
    pub name: String,
    /// The class that declares it.
    pub owner: String,
    pub declared: Type,
    pub access: Access,
    pub deprecated: bool,
    /// It is saved in the place file, rather than worked out from others.
    pub stored: bool,
}

/// A model has no property that moves it, so the plugin offers `GetPivot` and `PivotTo` as one.
pub const PIVOT: &str = "Pivot";

impl Property {
    fn pivot() -> Self {
        Self {
            name: PIVOT.to_owned(),
            owner: "Model".to_owned(),
            declared: Type::Numbers(Shape::CFrame),
            access: Access::Write,
            deprecated: false,
            stored: false,
        }
    }

    fn bundled(owner: &str, descriptor: &PropertyDescriptor) -> Self {
        Self {
            name: descriptor.name.to_owned(),
            owner: owner.to_owned(),
            declared: match &descriptor.data_type {
                DataType::Enum(kind) => Type::Enum((*kind).to_owned()),
                other => Type::named(&format!("{:?}", other.ty())),
            },
            access: match descriptor.scriptability {
                Scriptability::ReadWrite | Scriptability::Write => Access::Write,
                Scriptability::Custom if descriptor.name == "Source" => Access::Write,
                Scriptability::Read => Access::Read,
                _ => Access::Closed,
            },
            deprecated: descriptor.tags.contains(&PropertyTag::Deprecated),
            stored: matches!(
                descriptor.kind,
                PropertyKind::Canonical {
                    serialization: PropertySerialization::Serializes | PropertySerialization::SerializesAs(_)
                }
            ),
        }
    }

    /// The other properties that a write to this one changes, and that writing its old value back
    /// would not restore exactly.
    pub fn backing(&self) -> Vec<String> {
        let names: &[&str] = match (self.owner.as_str(), self.name.as_str()) {
            ("BasePart", "Orientation" | "Rotation") => &["CFrame"],
            ("BasePart", "BrickColor" | "brickColor") => &["Color"],
            ("Part", "Shape") => &["Size"],
            ("Attachment", name) if !matches!(name, "CFrame" | "Visible") => &["CFrame"],
            ("Model", "PrimaryPart" | PIVOT) => &["WorldPivot"],
            ("Camera", "DiagonalFieldOfView" | "MaxAxisFieldOfView") => &["FieldOfView"],
            ("Lighting", "TimeOfDay") => &["ClockTime"],
            ("UICorner", "CornerRadius") => {
                &["TopLeftRadius", "TopRightRadius", "BottomLeftRadius", "BottomRightRadius"]
            }
            ("ScreenGui", "IgnoreGuiInset") => &["ScreenInsets"],
            ("TextLabel" | "TextButton" | "TextBox", "Font") => &["FontFace"],
            ("TextLabel" | "TextButton" | "TextBox", "FontSize") => &["TextSize"],
            ("TextLabel" | "TextButton" | "TextBox", "TextScaled") => &["TextWrapped"],
            ("Humanoid", "MaxHealth") => &["Health"],
            // `HeadColor` and `TextColor` are coarse views of `HeadColor3` and `TextColor3`.
            (_, name) if self.declared.name() == "BrickColor" => return vec![format!("{name}3")],
            _ => &[],
        };
        names.iter().map(|name| (*name).to_owned()).collect()
    }

    /// The engine rounds it or shares it with another, so the plugin tries a value on a spare instance
    /// first. Without that, making the same call twice would look like a change the second time too.
    pub fn is_probed(&self) -> bool {
        match (self.owner.as_str(), self.name.as_str()) {
            ("BasePart", name) => {
                matches!(name, "BrickColor" | "CFrame" | "Color" | "Orientation" | "Position" | "Rotation" | "Size")
            }
            ("Attachment", name) => matches!(name, "Axis" | "CFrame" | "Orientation" | "Position" | "SecondaryAxis"),
            _ => false,
        }
    }

    /// It depends on where other instances are, so on a new instance it waits until they are in place.
    pub fn is_set_late(&self) -> bool {
        self.name == PIVOT
            || (self.owner == "WeldConstraint" && self.name.starts_with("Part"))
            || (self.owner == "Attachment" && self.name.starts_with("World"))
    }
}

/// The classes that declare each property name, subclasses first.
static OWNERS: LazyLock<HashMap<&'static str, Vec<&'static ClassDescriptor<'static>>>> = LazyLock::new(|| {
    let mut classes: Vec<_> = database().classes.values().collect();
    classes.sort_by_cached_key(|class| (std::cmp::Reverse(lineage(class.name).count()), class.name));
    let mut owners: HashMap<_, Vec<_>> = HashMap::new();
    for class in classes {
        for name in class.properties.keys() {
            owners.entry(*name).or_default().push(class);
        }
    }
    owners
});

/// The database, with what one Studio has said of the classes that it was asked about.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    learnt: BTreeMap<String, Vec<Property>>,
}

impl Catalog {
    pub fn has_learnt(&self, class: &str) -> bool {
        self.learnt.contains_key(class)
    }

    /// Where the database knows a property, its finer account of type and access is kept.
    pub fn learn(&mut self, class: &str, properties: Vec<Property>) {
        let added = properties.into_iter().filter(|property| bundled(class, &property.name).is_none());
        let added = added.map(|property| bundled(&property.owner, &property.name).unwrap_or(property));
        self.learnt.insert(class.to_owned(), added.collect());
    }

    pub fn property(&self, class: &str, name: &str) -> Option<Property> {
        bundled(class, name).or_else(|| self.learnt.get(class)?.iter().find(|property| property.name == name).cloned())
    }

    /// The class's own first, then each superclass's, each by name.
    pub fn properties(&self, class: &str) -> Vec<Property> {
        let mut all = self.learnt.get(class).cloned().unwrap_or_default();
        all.extend(bundled(class, PIVOT));
        for class in lineage(class) {
            let mut own: Vec<_> = class.properties.values().map(|it| Property::bundled(class.name, it)).collect();
            own.retain(|property| all.iter().all(|nearer| nearer.name != property.name));
            own.sort_by(|a, b| a.name.cmp(&b.name));
            all.extend(own);
        }
        all
    }

    /// Every property of that name on any class, subclasses first.
    pub fn declarations(&self, name: &str) -> Vec<Property> {
        if name == PIVOT {
            return vec![Property::pivot()];
        }
        let learnt = self.learnt.values().flatten().filter(|property| property.name == name).cloned();
        let owners = OWNERS.get(name).into_iter().flatten();
        learnt.chain(owners.map(|class| Property::bundled(class.name, &class.properties[name]))).collect()
    }
}

pub fn property_names() -> impl Iterator<Item = &'static str> {
    OWNERS.keys().copied().chain([PIVOT])
}

fn bundled(class: &str, name: &str) -> Option<Property> {
    if name == PIVOT && is_a(class, "Model") {
        return Some(Property::pivot());
    }
    lineage(class).find_map(|class| Some(Property::bundled(class.name, class.properties.get(name)?)))
}
