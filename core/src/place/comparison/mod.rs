//! Puts the difference between two places into words, with like changes folded into one entry.

mod entry;
mod paths;
mod record;
mod values;

use std::hash::Hash;

pub use entry::{Deed, Entry, Told};
pub use paths::{Paths, step};
use serde_json::json;
use sha2::{Digest, Sha256};
use studlink_dom::differences::{Changed, Differences, Pair};
use studlink_dom::{Id, Tree};

use super::bytes::visible;
use super::grouped;

/// More unlike entries of one kind than this are told as one.
const MAX_APART: usize = 5;
pub const VARIOUS: &str = "various";

/// A summary, then the entries.
pub fn describe(old: &Tree, new: &Tree) -> Vec<String> {
    let (differences, places) = (Differences::between(old, new), Places { old: Paths::new(old), new: Paths::new(new) });
    [summary(&differences)].into_iter().chain(places.entries(&differences).iter().map(Entry::to_string)).collect()
}

pub fn summary(differences: &Differences) -> String {
    tally(differences).map_or_else(|| "No differences.".to_owned(), |tally| format!("Instances: {tally}."))
}

/// Like "3 added, 1 changed".
pub fn tally(Differences { added, removed, moved, renamed, changed, .. }: &Differences) -> Option<String> {
    let with_inside = |tops: &[(Id, usize)]| tops.iter().map(|(_, inside)| inside + 1).sum();
    let tally = [
        (with_inside(added), "added"),
        (with_inside(removed), "removed"),
        (moved.len(), "moved"),
        (renamed.len(), "renamed"),
        (changed.len(), "changed"),
    ];
    let tally: Vec<String> =
        tally.iter().filter(|(number, _)| *number > 0).map(|(n, verb)| format!("{n} {verb}")).collect();
    (!tally.is_empty()).then(|| tally.join(", "))
}

/// Splits each group by `finer`, unless that makes too many.
fn folded<T: Clone, K: Hash + Eq>(groups: Vec<Vec<T>>, finer: impl Fn(&T) -> K) -> impl Iterator<Item = Vec<T>> {
    groups.into_iter().flat_map(move |group| match grouped(group.clone(), &finer) {
        parts if parts.len() > MAX_APART => vec![group],
        parts => parts,
    })
}

pub struct Places<'a> {
    pub old: Paths<'a>,
    pub new: Paths<'a>,
}

/// What an entry says of one of its instances.
#[derive(Clone)]
struct Member {
    id: Id,
    inside: usize,
    to: Option<String>,
    values: Vec<Told>,
}

impl Member {
    fn new(id: Id) -> Self {
        Self { id, inside: 0, to: None, values: Vec::new() }
    }

    /// A script's own diff is never folded away, so it is part of what makes two alike.
    fn fields(&self) -> Vec<(&str, Option<&str>)> {
        self.values.iter().map(|it| (it.name.as_str(), it.diff.as_deref())).collect()
    }
}

impl Places<'_> {
    pub fn entries(&self, differences: &Differences) -> Vec<Entry> {
        let entries = [
            self.whole_instances(Deed::Added, &differences.added),
            self.whole_instances(Deed::Removed, &differences.removed),
            self.moves(&differences.moved),
            self.renames(&differences.renamed),
            self.changes(&differences.changed),
        ];
        entries.concat()
    }

    fn side(&self, deed: Deed) -> &Paths<'_> {
        if deed.is_told_in_new() { &self.new } else { &self.old }
    }

    fn whole_instances(&self, deed: Deed, tops: &[(Id, usize)]) -> Vec<Entry> {
        let (paths, tree) = (self.side(deed), self.side(deed).tree);
        let member = |&(id, inside)| Member { inside, values: values::looks(paths, id, deed), ..Member::new(id) };
        let members: Vec<Member> = tops.iter().map(member).collect();
        let by_parent = folded(grouped(&members, |&it| (tree[it.id].class.name, it.fields())), |it| tree[it.id].parent);
        folded(by_parent.collect(), |it| &tree[it.id].name).map(|group| self.entry(deed, &group)).collect()
    }

    fn moves(&self, moved: &[Pair]) -> Vec<Entry> {
        let (old, home) = (self.old.tree, |pair: &Pair| self.new.tree[pair.new].parent.map(|id| self.new.of(id)));
        let members: Vec<Member> =
            moved.iter().map(|pair| Member { to: home(pair), ..Member::new(pair.old) }).collect();
        let groups = folded(grouped(&members, |&it| (old[it.id].class.name, &it.to)), |it| &old[it.id].name);
        groups.map(|group| self.entry(Deed::Moved, &group)).collect()
    }

    fn renames(&self, renamed: &[Pair]) -> Vec<Entry> {
        let name = |pair: &Pair| Some(values::text(&self.new.tree[pair.new].name));
        let members: Vec<Member> = renamed.iter().map(|it| Member { to: name(it), ..Member::new(it.old) }).collect();
        let groups = folded(grouped(&members, |it| self.old.tree[it.id].class.name), |&it| &it.to);
        groups.map(|group| self.entry(Deed::Renamed, &group)).collect()
    }

    fn changes(&self, changed: &[(Pair, Vec<Changed>)]) -> Vec<Entry> {
        let member = |(pair, changes): &(Pair, Vec<Changed>)| Member {
            values: changes.iter().map(|change| values::tell(self, *pair, change)).collect(),
            ..Member::new(pair.new)
        };
        let members: Vec<Member> = changed.iter().map(member).collect();
        let kinds = grouped(&members, |&it| (self.new.tree[it.id].class.name, it.fields()));
        let groups = folded(kinds, |&it| Vec::from_iter(it.values.iter().map(|told| &told.after)));
        groups.map(|group| self.entry(Deed::Changed, &group)).collect()
    }

    fn entry(&self, deed: Deed, group: &[&Member]) -> Entry {
        let (paths, first) = (self.side(deed), group[0]);
        let members: Vec<Id> = group.iter().map(|member| member.id).collect();
        let told = |(position, told): (usize, &Told)| Told {
            before: common(group.iter().map(|member| &member.values[position].before)),
            after: common(group.iter().map(|member| &member.values[position].after)),
            ..told.clone()
        };
        let mut hasher = Sha256::new();
        group
            .iter()
            .for_each(|it| hasher.update(json!([deed, paths.of(it.id), it.inside, it.to, it.values]).to_string()));
        Entry {
            deed,
            path: paths.of(first.id),
            name: visible(&paths.tree[first.id].name),
            class_name: paths.tree[first.id].class.name.to_string(),
            count: group.len(),
            around: paths.of(paths.around(&members)),
            inside: group.iter().map(|member| member.inside).sum(),
            to: first.to.as_ref().map(|_| common(group.iter().filter_map(|member| member.to.as_ref()))),
            values: first.values.iter().enumerate().map(told).collect(),
            key: hex::encode(&hasher.finalize()[..8]),
            members,
        }
    }
}

fn common<'a>(mut texts: impl Iterator<Item = &'a String>) -> String {
    let first = texts.next();
    first.filter(|first| texts.all(|text| text == *first)).map_or(VARIOUS, String::as_str).to_owned()
}
