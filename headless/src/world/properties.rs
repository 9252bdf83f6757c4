//! Reads stored values and works out the edits that write them.

use std::{borrow::Cow, sync::LazyLock};

use rbx_dom_weak::{
    Ustr,
    types::{Attributes, Variant},
};
use studlink_formats::values;

use super::{Change, Id, Tree, class::Property};

pub static ATTRIBUTES: LazyLock<Ustr> = LazyLock::new(|| "AttributesSerialize".into());
pub static TAGS: LazyLock<Ustr> = LazyLock::new(|| "Tags".into());

impl Tree {
    /// The instance's own value, else its class's default if the database has one.
    pub fn read<'a>(&'a self, id: Id, property: &'a Property) -> Option<Cow<'a, Variant>> {
        let (values, slot) = (&self[id].values, property.slot?);
        let transient = property.transient.and_then(|name| values.get(&name));
        transient.map(Cow::Borrowed).or_else(|| slot.read(values)).or(slot.default.as_ref().map(Cow::Borrowed))
    }

    pub fn read_named(&self, id: Id, name: &str) -> Option<Cow<'_, Variant>> {
        self.read(id, self[id].class.property(name)?)
    }

    /// No edits when the property already has the value.
    pub fn edits_to_write(&self, id: Id, property: &Property, value: Variant) -> Vec<Change> {
        let Some(slot) = property.slot else {
            return Vec::new();
        };
        if self.read(id, property).is_some_and(|current| looks_the_same(&current, &value)) {
            return Vec::new();
        }
        let node = &self[id];
        // Older files hold some values that today's do not, and there they must stay current.
        let name = property.transient.filter(|_| !node.values.contains_key(&slot.name)).unwrap_or(slot.name);
        slot.older_names()
            .flat_map(|older| node.class.layout.retire(older, &node.values))
            .filter(|(retired, _)| *retired != name)
            .chain([(name, Some(value))])
            .map(|(name, value)| Change::Value { id, name, value })
            .collect()
    }

    pub fn is_archivable(&self, id: Id) -> bool {
        self.read_named(id, "Archivable").as_deref() != Some(&Variant::Bool(false))
    }

    pub fn tags(&self, id: Id) -> Vec<Vec<u8>> {
        tags_in(self[id].values.get(&TAGS))
    }

    pub fn attributes(&self, id: Id) -> Option<Cow<'_, Attributes>> {
        attributes_in(self[id].values.get(&ATTRIBUTES))
    }
}

/// Scripts do not see the low bits of a huge integer.
fn looks_the_same(stored: &Variant, new: &Variant) -> bool {
    match (stored, new) {
        (Variant::Int64(old), Variant::Int64(new)) => *old as f64 == *new as f64,
        _ if stored.ty() == new.ty() => values::same(stored, new),
        _ => values::convert(stored, new.ty()).is_some_and(|stored| values::same(&stored, new)),
    }
}

pub fn tags_in(stored: Option<&Variant>) -> Vec<Vec<u8>> {
    let bytes = stored.and_then(values::bytes).unwrap_or_default();
    bytes.split(|byte| *byte == 0).filter(|tag| !tag.is_empty()).map(Vec::from).collect()
}

/// `None` when one of them has a type that this version cannot decode.
pub fn attributes_in(stored: Option<&Variant>) -> Option<Cow<'_, Attributes>> {
    match stored {
        None => Some(Cow::Owned(Attributes::new())),
        Some(Variant::Attributes(attributes)) => Some(Cow::Borrowed(attributes)),
        Some(encoded) => Attributes::from_reader(&*values::bytes(encoded)?).ok().map(Cow::Owned),
    }
}
