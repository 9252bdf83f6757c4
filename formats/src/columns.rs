//! The binary format stores a property as one column for all instances of a class, so they must
//! agree on its name and type, and each needs a value.

use rbx_dom_weak::{
    Ustr, UstrMap, WeakDom,
    types::{BinaryString, Ref, Variant, VariantType},
};

use crate::{Layout, NAME_BYTES, values};

/// How many values of a column are looked at to guess its default.
const SAMPLE: usize = 64;

#[derive(Default)]
struct Column {
    filled: usize,
    types: Vec<VariantType>,
    sample: Vec<Variant>,
}

pub fn align(dom: &mut WeakDom) {
    let mut classes = UstrMap::<Vec<Ref>>::default();
    for instance in dom.descendants().skip(1) {
        classes.entry(instance.class).or_default().push(instance.referent());
    }
    for (class, members) in classes {
        let layout = Layout::of(class);
        let mut columns = survey(dom, &members);
        if retire_mixed_names(dom, &members, layout, &columns) {
            columns = survey(dom, &members);
        }
        for (name, column) in columns {
            if column.filled < members.len() || column.types.len() > 1 {
                complete(dom, &members, layout, name, &column);
            }
        }
    }
}

fn survey(dom: &WeakDom, members: &[Ref]) -> UstrMap<Column> {
    let mut columns = UstrMap::<Column>::default();
    for instance in members.iter().filter_map(|member| dom.get_by_ref(*member)) {
        for (name, value) in &instance.properties {
            let column = columns.entry(*name).or_default();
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
    columns
}

/// A default filled in under one name would override the real value under the other.
fn retire_mixed_names(dom: &mut WeakDom, members: &[Ref], layout: &Layout, columns: &UstrMap<Column>) -> bool {
    let is_partial = |name: &Ustr| columns.get(name).is_some_and(|column| column.filled < members.len());
    let mixed: Vec<Ustr> = columns
        .keys()
        .filter(|name| {
            let successors = layout.successors(**name);
            !successors.is_empty() && (is_partial(name) || successors.iter().any(is_partial))
        })
        .copied()
        .collect();
    for member in members {
        let Some(instance) = dom.get_by_ref_mut(*member) else {
            continue;
        };
        for older in &mixed {
            for (name, value) in layout.retire(*older, &instance.properties) {
                match value {
                    Some(value) => instance.properties.insert(name, value),
                    None => instance.properties.remove(&name),
                };
            }
        }
    }
    !mixed.is_empty()
}

fn complete(dom: &mut WeakDom, members: &[Ref], layout: &Layout, name: Ustr, column: &Column) {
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
    let default = layout.default_of(name).or_else(commonest).and_then(|value| values::convert(value, ty));
    for member in members {
        let Some(instance) = dom.get_by_ref_mut(*member) else {
            continue;
        };
        let value = match instance.properties.get(&name) {
            Some(value) if value.ty() == ty => continue,
            Some(value) => values::convert(value, ty),
            None if name == NAME_BYTES => Some(BinaryString::from(instance.name.as_bytes()).into()),
            None => default.clone(),
        };
        if let Some(value) = value {
            instance.properties.insert(name, value);
        }
    }
}
