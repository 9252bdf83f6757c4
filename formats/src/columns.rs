//! The binary format stores a property as one column for all instances of a class, so they must
//! agree on its name and type, and each needs a value.

use rbx_dom_weak::{
    Instance, Ustr, UstrMap, WeakDom,
    types::{BinaryString, Ref, Variant, VariantType},
};

use crate::{Layout, RAW_NAME, values};

/// How many values of a column are looked at to guess its default.
const SAMPLE: usize = 64;

#[derive(Default)]
struct Column {
    filled: usize,
    types: Vec<VariantType>,
    sample: Vec<Variant>,
}

#[derive(Default)]
struct Class {
    members: Vec<Ref>,
    columns: UstrMap<Column>,
}

impl Class {
    fn add(&mut self, instance: &Instance) {
        self.members.push(instance.referent());
        for (name, value) in &instance.properties {
            let column = self.columns.entry(*name).or_default();
            column.filled += 1;
            if !column.types.contains(&value.ty()) {
                column.types.push(value.ty());
            }
            let is_scalar = matches!(
                value,
                Variant::Bool(_) | Variant::Enum(_) | Variant::Float32(_) | Variant::Float64(_) | Variant::Int32(_)
            );
            if is_scalar && column.sample.len() < SAMPLE {
                column.sample.push(value.clone());
            }
        }
    }

    fn is_partial(&self, name: &Ustr) -> bool {
        self.columns.get(name).is_some_and(|column| column.filled < self.members.len())
    }
}

pub fn align(dom: &mut WeakDom) {
    let mut classes = UstrMap::<Class>::default();
    for instance in dom.descendants().skip(1) {
        classes.entry(instance.class).or_default().add(instance);
    }
    for (name, class) in classes {
        let layout = Layout::of(name);
        let class = retire_mixed_names(dom, class, layout);
        complete(dom, &class, layout);
    }
}

/// A default filled in under one name would override the real value under the other.
fn retire_mixed_names(dom: &mut WeakDom, class: Class, layout: &Layout) -> Class {
    let is_mixed = |name: &&Ustr| {
        let successors = layout.successors(**name);
        !successors.is_empty() && (class.is_partial(name) || successors.iter().any(|name| class.is_partial(name)))
    };
    let mixed: Vec<&Ustr> = class.columns.keys().filter(is_mixed).collect();
    if mixed.is_empty() {
        return class;
    }
    let mut renamed = Class::default();
    for member in &class.members {
        let Some(instance) = dom.get_by_ref_mut(*member) else {
            continue;
        };
        for older in &mixed {
            for (name, value) in layout.retire(**older, &instance.properties) {
                match value {
                    Some(value) => instance.properties.insert(name, value),
                    None => instance.properties.remove(&name),
                };
            }
        }
        renamed.add(instance);
    }
    renamed
}

fn complete(dom: &mut WeakDom, class: &Class, layout: &Layout) {
    let uneven = class.columns.iter().filter(|(name, column)| class.is_partial(name) || column.types.len() > 1);
    let fillers: Vec<_> = uneven.map(|(name, column)| (*name, filler(layout, *name, column))).collect();
    if fillers.is_empty() {
        return;
    }
    for member in &class.members {
        let Some(instance) = dom.get_by_ref_mut(*member) else {
            continue;
        };
        for (name, (ty, default)) in &fillers {
            let value = match instance.properties.get(name) {
                Some(value) if value.ty() == *ty => continue,
                Some(value) => values::convert(value, *ty),
                None if *name == *RAW_NAME => Some(BinaryString::from(instance.name.as_bytes()).into()),
                None => default.clone(),
            };
            if let Some(value) = value {
                instance.properties.insert(*name, value);
            }
        }
    }
}

/// The type that a column takes, and the value for an instance that has none.
fn filler(layout: &Layout, name: Ustr, column: &Column) -> (VariantType, Option<Variant>) {
    let ty = match (column.types.as_slice(), layout.declared_type(name)) {
        ([only], _) => *only,
        (_, Some(VariantType::String | VariantType::ContentId) | None) => VariantType::BinaryString,
        (_, Some(declared)) => declared,
    };
    // Where the database has no default, the commonest value is likelier to be it than zero is.
    let commonest = || {
        let count = |value: &&Variant| column.sample.iter().filter(|other| other == value).count();
        column.sample.iter().max_by_key(count)
    };
    (ty, layout.default_of(name).or_else(commonest).and_then(|value| values::convert(value, ty)))
}
