//! Which files make each instance. A sourcemap lists no folders, so those follow from the project files' `$path`s.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::Value as Json;
use studlink_dom::{Id, Tree};

use crate::{Result, is_project, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sourcemap {
    name: String,
    pub class_name: String,
    #[serde(default)]
    file_paths: Vec<PathBuf>,
    #[serde(default)]
    children: Vec<Sourcemap>,
}

/// A node of a project file.
#[derive(Clone)]
pub struct Declared {
    pub project: PathBuf,
    /// From its `tree` down.
    pub keys: Vec<String>,
    node: Json,
}

impl Declared {
    pub fn is_only_a_path(&self) -> bool {
        self.node.as_object().is_some_and(|fields| fields.len() == 1 && self.node["$path"].is_string())
            && !self.keys.is_empty()
    }
}

#[derive(Default)]
pub struct Origin {
    name: String,
    /// The outermost project's first.
    pub declared: Vec<Declared>,
    pub folder: Option<PathBuf>,
    /// A script, a model or data. In a folder, it is the `init` file.
    pub file: Option<PathBuf>,
    pub meta: Option<PathBuf>,
    /// Whether a `.client` file makes a LocalScript here.
    pub has_legacy_scripts: bool,
    /// A symbolic link leads to its file or its folder, which others may use too.
    is_linked: bool,
    /// Positions in the list.
    children: Vec<usize>,
}

impl Origin {
    /// Its parent's node in a project file names it.
    pub fn key(&self) -> Option<&Declared> {
        self.declared.first().filter(|it| !it.keys.is_empty())
    }

    fn is_a_project(&self) -> bool {
        self.declared.iter().any(|it| it.keys.is_empty())
    }

    /// It is edited where it is, and never moved or deleted.
    pub fn is_pinned(&self) -> bool {
        self.is_linked || self.is_a_project()
    }

    pub fn shown_file(&self) -> Option<&Path> {
        self.file.as_deref().or(self.folder.as_deref()).or(self.declared.first().map(|it| it.project.as_path()))
    }
}

#[derive(Default)]
pub struct Origins {
    /// The game's is the last.
    list: Vec<Origin>,
    by_id: HashMap<Id, usize>,
    /// All that Rojo reads is at or under these.
    pub roots: Vec<PathBuf>,
    /// The files and folders that make an instance.
    pub owned: HashSet<PathBuf>,
    script_extension: OnceLock<&'static str>,
}

/// With `.` and `..` worked out.
fn joined(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = PathBuf::new();
    for step in dunce::simplified(&folder.join(path)).components() {
        if step != Component::ParentDir || !joined.pop() {
            joined.push(step);
        }
    }
    joined
}

impl Origins {
    pub fn find_roots(&mut self, project: &Path, map: &Sourcemap) -> Result<()> {
        let origin = Origin { has_legacy_scripts: true, ..Origin::default() };
        self.add(project.parent().unwrap_or(project), map, origin).map(drop)
    }

    /// `origin` has what its parent says of it.
    fn add(&mut self, top: &Path, map: &Sourcemap, mut origin: Origin) -> Result<usize> {
        origin.name.clone_from(&map.name);
        for file in map.file_paths.iter().rev().map(|file| joined(top, file)) {
            if is_project(&file) {
                let mut project = json::read(&file)?;
                origin.has_legacy_scripts = project["emitLegacyScripts"].as_bool().unwrap_or(true);
                self.roots.push(file.clone());
                origin.declared.push(Declared { project: file, keys: Vec::new(), node: project["tree"].take() });
            } else if [".meta.json", ".meta.jsonc"].iter().any(|ending| file.to_string_lossy().ends_with(ending)) {
                origin.meta = Some(file);
            } else {
                origin.file = Some(file);
            }
        }
        self.owned.extend(origin.folder.clone().filter(|_| origin.is_a_project()));
        if let Some(Declared { project, node, .. }) = origin.declared.last() {
            let path = node["$path"].as_str().or(node["$path"]["optional"].as_str());
            origin.folder = path.zip(project.parent()).map(|(path, folder)| joined(folder, path));
            self.roots.extend(origin.folder.clone().into_iter().chain(origin.meta.clone()));
        }
        // Rojo gives real paths. Here `folder` is still where its parent or its node would have it.
        let real = origin.folder.as_ref().and_then(|path| dunce::canonicalize(path).ok());
        let home = real.as_deref().or(origin.folder.as_deref()).and_then(Path::parent);
        origin.is_linked = origin.folder.as_ref().is_some_and(|it| it.is_symlink())
            || origin
                .file
                .as_ref()
                .is_some_and(|it| it.is_symlink() || ![home, real.as_deref()].contains(&it.parent()));
        origin.folder = real;
        let is_its_own =
            |folder: &PathBuf| folder.is_dir() && origin.file.as_ref().is_none_or(|it| it.parent() == Some(folder));
        origin.folder = origin.folder.take().filter(is_its_own);
        self.owned.extend([&origin.folder, &origin.file, &origin.meta].into_iter().flatten().cloned());
        self.owned.extend(origin.declared.iter().map(|it| it.project.clone()));

        for child in &map.children {
            let declare = |outer: &Declared| {
                let node =
                    outer.node.get(&child.name).filter(|node| node.is_object() && !child.name.starts_with('$'))?;
                Some(Declared {
                    project: outer.project.clone(),
                    keys: [&outer.keys[..], std::slice::from_ref(&child.name)].concat(),
                    node: node.clone(),
                })
            };
            let declared = Vec::from_iter(origin.declared.iter().filter_map(declare));
            // What is inside a model file has no origin of its own.
            if !declared.is_empty() || origin.folder.is_some() {
                let folder = origin.folder.as_ref().map(|folder| folder.join(&child.name));
                let own =
                    Origin { declared, folder, has_legacy_scripts: origin.has_legacy_scripts, ..Origin::default() };
                origin.children.push(self.add(top, child, own)?);
            }
        }
        self.list.push(origin);
        Ok(self.list.len() - 1)
    }

    /// Rojo lists namesakes in the order in which it builds them.
    pub fn assign(&mut self, tree: &Tree) {
        self.by_id.clear();
        let mut pending = vec![(Tree::ROOT, self.list.len() - 1)];
        while let Some((id, at)) = pending.pop() {
            self.by_id.insert(id, at);
            let mut named = HashMap::<&[u8], Vec<usize>>::new();
            for child in self.list[at].children.iter().rev() {
                named.entry(self.list[*child].name.as_bytes()).or_default().push(*child);
            }
            pending.extend(
                tree.children(id).filter_map(|child| Some((child, named.get_mut(tree[child].name.as_slice())?.pop()?))),
            );
        }
    }

    /// The one that most of the project's own scripts have.
    pub fn script_extension(&self) -> &'static str {
        self.script_extension.get_or_init(|| {
            let own = self.owned.iter().filter(|file| !file.iter().any(|it| it == "_Index" || it == "node_modules"));
            let lead: i32 =
                own.map(|file| file.extension().map_or(0, |it| i32::from(it == "lua") - i32::from(it == "luau"))).sum();
            if lead > 0 { "lua" } else { "luau" }
        })
    }

    pub fn of(&self, id: Id) -> Option<&Origin> {
        self.by_id.get(&id).map(|at| &self.list[*at])
    }
}
