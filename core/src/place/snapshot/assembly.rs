//! Puts snapshots together as trees, and compares two.

use std::collections::{BTreeMap, HashMap, HashSet};

use rbx_types::{Ref, Variant};
use studlink_dom::differences::{Changed, Differences, Field, Guess, Pair};
use studlink_dom::reflection::Class;
use studlink_dom::{Id, Tree};
use studlink_formats::{Contents, Item, Properties, attributes, target_of};

use super::{Piece, Snapshot, damaged};
use crate::place::comparison::{Paths, Places};
use crate::place::value::axes;
use crate::place::{Path, count};
use crate::{Error, Result};

/// How much of two snapshots is put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Of the pieces that they share, only the names at the top. It costs in proportion to what differs.
    Differing,
}

/// One snapshot as a tree.
pub struct Side {
    pub tree: Tree,
    handles: String,
    serials: HashMap<Id, u64>,
    ids: HashMap<u64, Id>,
    fixed: HashSet<Id>,
    /// By handle, with its parent: each instance that is left out because it is not Archivable.
    pub unsaved: BTreeMap<String, Id>,
}

pub struct Comparison {
    pub old: Side,
    pub new: Side,
    pub differences: Differences,
    /// The number of filled cells before and after, if that has changed.
    terrain: Option<(u64, u64)>,
}

impl Side {
    pub fn whole(snapshot: &Snapshot) -> Result<Self> {
        Self::of(snapshot, |_, _| true)
    }

    fn of(snapshot: &Snapshot, is_wanted: impl Fn(u64, &Piece) -> bool) -> Result<Self> {
        let (mut items, mut positions) = (Vec::<Item>::new(), HashMap::<u64, usize>::new());
        let (mut serials, mut links) = (Vec::new(), Vec::new());
        for (parent, piece) in &snapshot.pieces {
            let (legend, start, home) = (&piece.legend, items.len(), positions.get(parent).copied());
            let own: Vec<(u64, Item)> = if is_wanted(*parent, piece) {
                links.extend(&legend.links);
                legend.serials.iter().copied().zip(Contents::read(&piece.model.bytes).map_err(damaged)?.items).collect()
            } else {
                legend.roots.iter().map(|(serial, class, name)| (*serial, bare(class, &name.0))).collect()
            };
            for (serial, item) in own {
                positions.insert(serial, items.len());
                serials.push((serial, item.referent, legend.is_fixed));
                items.push(Item { parent: item.parent.map(|parent| start + parent).or(home), ..item });
            }
        }
        for link in links {
            let (Some(from), Some(to)) = (positions.get(&link.from), positions.get(&link.to)) else { continue };
            let stored = match link.name.strip_prefix('$') {
                Some(attribute) => Some(format!("{}{attribute}", attributes::REFERENCE).into()),
                None => Class::of(items[*from].class).property(&link.name).and_then(|it| it.slot).map(|slot| slot.name),
            };
            let target = items[*to].referent;
            stored.into_iter().for_each(|name| items[*from].properties.insert(name, target));
        }

        let tree = Tree::of_place(items, "game");
        let placed = || serials.iter().filter_map(|(serial, it, is_fixed)| Some((*serial, tree.find(*it)?, *is_fixed)));
        let ids: HashMap<u64, Id> = placed().map(|(serial, id, _)| (serial, id)).collect();
        let fixed = placed().filter_map(|(_, id, is_fixed)| is_fixed.then_some(id)).collect();
        let serials = ids.iter().map(|(serial, id)| (*id, *serial)).collect();
        let handles = snapshot.handles.clone();
        let unsaved = |(serial, parent): &(u64, u64)| Some((format!("{handles}{serial}"), *ids.get(parent)?));
        let unsaved = snapshot.unsaved.iter().filter_map(unsaved).collect();
        Ok(Self { tree, handles, serials, ids, fixed, unsaved })
    }

    /// Whether only the engine can make, move or remove it.
    pub fn is_fixed(&self, id: Id) -> bool {
        self.fixed.contains(&id)
    }

    pub fn paths(&self) -> Paths<'_> {
        Paths::ranked(&self.tree, &self.serials)
    }

    /// How the plugin that read it knows an instance.
    pub fn handle(&self, id: Id) -> String {
        self.serials.get(&id).map_or_else(|| self.paths().of(id), |serial| format!("{}{serial}", self.handles))
    }

    /// Its handle, if the other place has it too but leaves it out.
    pub fn unsaved_in(&self, other: &Self, id: Id) -> Option<String> {
        Some(self.handle(id)).filter(|handle| other.unsaved.contains_key(handle))
    }

    /// Every instance that the path can mean.
    pub fn find(&self, path: &Path) -> Vec<Id> {
        let start = match path.start() {
            Some(handle) => handle.strip_prefix(&self.handles).and_then(|it| self.ids.get(&it.parse().ok()?).copied()),
            None => Some(Tree::ROOT),
        };
        start.map(|start| self.paths().find(start, path)).unwrap_or_default()
    }

    /// A file gains a service when it is first used, so one that it lacks is as good as one with no changes.
    fn supply_services_of(&mut self, other: &Self) {
        let mut pending = vec![(Tree::ROOT, Tree::ROOT)];
        while let Some((own, theirs)) = pending.pop() {
            let is_supplied = |id: &Id| other.tree.is_service(*id) || other.tree.is_a(*id, "StarterPlayerScripts");
            for child in other.tree.children(theirs).filter(is_supplied) {
                let id = self.tree.supply(own, other.tree[child].class);
                self.fixed.insert(id);
                pending.push((id, child));
            }
        }
    }
}

fn bare(class: &str, name: &[u8]) -> Item {
    Item {
        class: class.into(),
        referent: Ref::new(),
        name: name.into(),
        parent: None,
        properties: Properties::default(),
    }
}

impl Comparison {
    pub fn of(old: &Snapshot, new: &Snapshot, extent: Extent) -> Result<Self> {
        // Within one load, an instance that is moved or renamed keeps its serial.
        let guess = if old.handles == new.handles { Guess::Replacements } else { Guess::Anything };
        Self::knowing(old, new, extent, &[], guess)
    }

    /// The serials of each instance that both places have.
    pub fn serials(&self) -> HashMap<u64, u64> {
        let new_of = |old: Id| self.new.serials.get(&self.differences.counterparts.new_of(old)?);
        self.old.ids.iter().filter_map(|(serial, old)| Some((*serial, *new_of(*old)?))).collect()
    }

    /// `known` has pairs of serials.
    pub fn knowing(old: &Snapshot, new: &Snapshot, extent: Extent, known: &[(u64, u64)], guess: Guess) -> Result<Self> {
        let is_one_load = old.handles == new.handles;
        let skipped = if is_one_load && extent == Extent::Differing { untouched(old, new) } else { HashSet::new() };
        let side = |snapshot| Side::of(snapshot, |parent, piece| !skipped.contains(&identity(parent, piece)));
        let terrain = old.terrain_cells.zip(new.terrain_cells).filter(|(before, after)| before != after);
        let (mut old, mut new) = (side(old)?, side(new)?);
        old.supply_services_of(&new);
        new.supply_services_of(&old);

        let kept = old.ids.keys().filter(|_| is_one_load).map(|serial| (*serial, *serial));
        let pair = |(was, is): (u64, u64)| Some(Pair { old: *old.ids.get(&was)?, new: *new.ids.get(&is)? });
        let known = kept.chain(known.iter().copied()).filter_map(pair);
        let mut differences = Differences::knowing(&old.tree, &new.tree, known, guess);
        differences.changed.retain_mut(|(pair, changes)| {
            changes.retain(|change| is_an_edit(&new, pair.new, change));
            !changes.is_empty()
        });
        Ok(Self { old, new, differences, terrain })
    }

    pub fn places(&self) -> Places<'_> {
        Places { old: self.old.paths(), new: self.new.paths() }
    }

    pub fn terrain_note(&self) -> Option<String> {
        self.terrain.map(|(before, after)| {
            let before = count(before as usize, "cell");
            format!("Terrain has changed, from {before} to {after}, and checkpoints do not cover it")
        })
    }

    /// The differences at or under these paths, each of which may be in either place.
    pub fn under(&self, paths: &[Path]) -> Result<Differences> {
        if paths.is_empty() {
            return Ok(self.differences.clone());
        }
        let (mut old, mut new, pairs) = (HashSet::new(), HashSet::new(), &self.differences.counterparts);
        for path in paths {
            let (before, now) = (self.old.find(path), self.new.find(path));
            if before.is_empty() && now.is_empty() {
                let message = format!("Neither the checkpoint nor the place has {}.", path.text());
                return Err(Error::client("NOT_FOUND", message).hint("Give a path as op \"diff\" spells it."));
            }
            if before.len().max(now.len()) > 1 {
                let message = format!("Several siblings share a name in {}.", path.text());
                return Err(Error::client("AMBIGUOUS_PATH", message).hint("Add an index, as op \"diff\" does."));
            }
            for top in before.iter().copied().chain(now.iter().filter_map(|id| pairs.old_of(*id))) {
                old.extend(self.old.tree.subtree(top));
            }
            for top in now.iter().copied().chain(before.iter().filter_map(|id| pairs.new_of(*id))) {
                new.extend(self.new.tree.subtree(top));
            }
        }
        Ok(self.differences.among([&self.old.tree, &self.new.tree], |id| old.contains(&id), |id| new.contains(&id)))
    }
}

type Identity<'a> = (u64, &'a str, &'a str);

fn identity(parent: u64, piece: &Piece) -> Identity<'_> {
    (parent, &piece.model.hash, &piece.stored_legend.hash)
}

/// The pieces that both have, but for those at either end of a reference that may have changed.
fn untouched<'a>(old: &'a Snapshot, new: &'a Snapshot) -> HashSet<Identity<'a>> {
    let listed = |it: &'a Snapshot| it.pieces.iter().map(|(parent, piece)| (identity(*parent, piece), &piece.legend));
    let [before, after] = [old, new].map(|snapshot| listed(snapshot).collect::<HashMap<_, _>>());
    let own = [(&before, &after), (&after, &before)]
        .map(|(own, other)| Vec::from_iter(own.iter().filter(|(it, _)| !other.contains_key(*it)).map(|(_, it)| *it)));
    let targets: HashSet<u64> = own.iter().flatten().flat_map(|legend| &legend.links).map(|link| link.to).collect();
    let [was, is] = own.map(|legends| HashSet::<u64>::from_iter(legends.iter().flat_map(|it| &it.serials).copied()));
    let shared = before.iter().filter(|(identity, _)| after.contains_key(*identity));
    let is_apart = |legend: &super::piece::Legend| {
        !legend.serials.iter().any(|serial| targets.contains(serial))
            && legend.links.iter().all(|link| was.contains(&link.to) == is.contains(&link.to))
    };
    shared.filter(|(_, legend)| is_apart(legend)).map(|(identity, _)| *identity).collect()
}

/// Leaves out what comes of a new version of Studio, and the rounding of a part that a joint has carried.
fn is_an_edit(side: &Side, id: Id, Changed { field, before, after }: &Changed) -> bool {
    let Field::Property(name) = field else { return true };
    let is_carried = || side.tree.is_a(id, "WeldConstraint") || side.tree.is_a(id, "BasePart") && *name == "CFrame";
    match (before, after) {
        (Some(Variant::CFrame(before)), Some(Variant::CFrame(after))) if is_carried() => {
            let tolerance = 1e-4 + axes(before.position).map(f32::abs).iter().sum::<f32>() * 1e-6;
            let numbers = |it: &rbx_types::CFrame| [it.position, it.orientation.x, it.orientation.y].map(axes).concat();
            !numbers(before).iter().zip(numbers(after)).all(|(before, after)| (before - after).abs() <= tolerance)
        }
        (Some(only), None) | (None, Some(only)) if target_of(only).is_none() => {
            !side.is_fixed(id) && side.tree[id].class.property(name).is_some_and(|property| property.is_readable())
        }
        _ => true,
    }
}
