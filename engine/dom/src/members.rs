//! The methods, events and callbacks that the real engine has. The reflection database lists none.

use std::sync::LazyLock;

use rbx_dom_weak::{AHashMap, Ustr};

use crate::reflection::Class;

/// A heading is `sort, name, superclass`, and each member under it is a tab, its kind, its name and more.
pub const API_TABLES: [&str; 2] = [include_str!("../api/generated.tsv"), include_str!("../api/corrections.tsv")];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Method,
    Event,
    Callback,
}

type Members = AHashMap<&'static [u8], MemberKind>;

static BY_CLASS: LazyLock<AHashMap<Ustr, Members>> = LazyLock::new(|| {
    let (mut classes, mut class) = (AHashMap::<Ustr, Members>::default(), None);
    for line in API_TABLES.iter().flat_map(|table| table.lines()) {
        let mut fields = line.split('\t');
        let (kind, name) = match [(); 3].map(|()| fields.next().unwrap_or_default()) {
            ["", "method", name] => (MemberKind::Method, name),
            ["", "event", name] => (MemberKind::Event, name),
            ["", "callback", name] => (MemberKind::Callback, name),
            ["", ..] => continue,
            [sort, name, _] => {
                class = (sort == "class").then(|| name.into());
                continue;
            }
        };
        class.and_then(|class| classes.entry(class).or_default().insert(name.as_bytes(), kind));
    }
    classes
});

impl Class {
    /// With the class that declares it.
    pub fn real_member(&self, name: &[u8]) -> Option<(Ustr, MemberKind)> {
        self.lineage.iter().find_map(|class| Some((*class, *BY_CLASS.get(class)?.get(name)?)))
    }
}
