//! An instance as a file or a folder, by Rojo's conventions.

use std::path::{Path, PathBuf};

use serde_json::json;
use studlink_dom::differences::Field;
use studlink_dom::{Id, Tree};

use super::{Node, Planner};
use crate::origins::Origin;
use crate::{Error, Result, json};

/// They only keep a folder in git, or are the system's own.
const TRIVIAL: [&str; 3] = [".gitkeep", ".DS_Store", "Thumbs.db"];
const KINDS: [&str; 4] = [".server", ".client", ".plugin", ".model"];
const BOM: &[u8] = "\u{FEFF}".as_bytes();

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Like `.server.luau`.
fn ending_of(file: &Path, old_name: &str) -> String {
    let name = name_of(file);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let usual = || format!("{}.{extension}", KINDS.iter().find(|kind| stem.ends_with(*kind)).unwrap_or(&""));
    name.strip_prefix(old_name).filter(|rest| rest.starts_with('.')).map_or_else(usual, str::to_owned)
}

pub(super) fn read(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).map_err(|cause| Error::unreadable(file, cause))
}

/// The property that a file of its own holds.
fn text_property(tree: &Tree, id: Id) -> Option<&'static str> {
    [("LuaSourceContainer", "Source"), ("StringValue", "Value")]
        .into_iter()
        .find(|(class, _)| tree.is_a(id, class))
        .map(|it| it.1)
}

fn text_of(tree: &Tree, id: Id) -> String {
    text_property(tree, id).and_then(|name| tree.stored(id, name)).unwrap_or_default()
}

impl Planner<'_> {
    /// Gives the file or the folder.
    pub(super) fn entry(&mut self, id: Id, folder: &Path) -> Result<PathBuf> {
        let own = self
            .origin_of(id)
            .filter(|it| it.is_pinned() || self.outgrown(id).is_none() && !self.changes_kind(id, it))
            .map(|it| (it, it.folder.as_deref().or(it.file.as_deref())));
        let Some((origin, source)) = own.filter(|(it, source)| source.is_some() || it.is_pinned()) else {
            return self.new_entry(id, folder);
        };
        let is_settled = self.has_stayed(id) && self.has_its_name(id);
        if origin.is_pinned() {
            let is_unmoved =
                is_settled && self.tree[id].parent.and_then(|it| self.origin_of(it)?.folder.as_deref()) == Some(folder);
            let refusal = || {
                self.refusal(
                    id,
                    "it is a link or a project of its own, which is not moved or renamed from here",
                    "Change the files by hand.",
                )
            };
            return is_unmoved
                .then_some(())
                .ok_or_else(refusal)
                .and_then(|()| self.in_place(id))
                .map(|()| folder.to_owned());
        }
        let (source, old_name) = (
            source.unwrap_or(folder),
            self.old_of(id).map(|old| String::from_utf8_lossy(&self.project.base[old].name)),
        );
        let ending =
            if origin.folder.is_some() { String::new() } else { ending_of(source, &old_name.unwrap_or_default()) };
        let path = folder.join(if is_settled { name_of(source) } else { self.name(id) + &ending });
        let has_children = self.tree.children(id).next().is_some();
        if origin.folder.is_none()
            && self.tree.is_a(id, "LuaSourceContainer")
            && ending.contains(".lua")
            && has_children
        {
            let folder = folder.join(self.name(id));
            self.fill(id, origin, Some(&folder), Some(&folder.join(format!("init{ending}"))), &[])?;
            return Ok(folder);
        }
        match path == source && origin.declared.is_empty() {
            true => self.in_place(id)?,
            false => self.with_files(id, origin, Some(&path), &[])?,
        }
        Ok(path)
    }

    fn has_legacy_scripts(&self, id: Id) -> bool {
        self.tree.lineage(id).skip(1).find_map(|it| self.origin_of(it)).is_none_or(|it| it.has_legacy_scripts)
    }

    /// In its new home, a file with its ending would make another kind of script.
    fn changes_kind(&self, id: Id, origin: &Origin) -> bool {
        self.tree.is_a(id, "BaseScript") && origin.has_legacy_scripts != self.has_legacy_scripts(id)
    }

    /// `path` is where its file or its folder is to be.
    pub(super) fn with_files(&mut self, id: Id, origin: &Origin, path: Option<&Path>, nodes: &[Node]) -> Result<()> {
        match (&origin.folder, path) {
            (Some(_), Some(folder)) => {
                let init = origin.file.as_deref().map(|file| folder.join(name_of(file)));
                self.fill(id, origin, Some(folder), init.as_deref(), nodes)
            }
            (_, file) => self.fill(id, origin, None, file, nodes),
        }
    }

    fn fill(
        &mut self,
        id: Id,
        origin: &Origin,
        folder: Option<&Path>,
        file: Option<&Path>,
        nodes: &[Node],
    ) -> Result<()> {
        self.kept.extend(self.old_of(id));
        let model = origin.file.as_deref().zip(file).filter(|(old, _)| super::models::is_model(old));
        if let Some((old, file)) = model {
            let bytes = self.model(id, old)?;
            self.changes.relocate(old, file, bytes);
            if let Some(meta) = &origin.meta {
                self.changes.relocate(meta, &self.meta_beside(id, origin, file), read(meta)?);
            }
            return self.children(id, None, None);
        }
        if let Some((old, file)) = origin.file.as_deref().zip(file) {
            let bytes = self.text(id, old)?;
            self.changes.relocate(old, file, bytes);
        }
        // What its node in the project file said of it goes with it.
        let all = if nodes.is_empty() && !origin.declared.is_empty() { &self.settings } else { &self.edits };
        let values = Self::values(all, id, text_property(self.tree, id).filter(|_| file.is_some()));
        let meta = origin.meta.as_deref().map(json::parse).transpose()?.unwrap_or_else(json::empty);
        let (object, dialect) =
            nodes.first().map_or((meta.object_value_or_set(), json::PLAIN), |it| (it.object.clone(), json::PROJECT));
        if nodes.is_empty() && file.is_none() && !self.tree.is_a(id, "Folder") {
            json::set(&object, "className", json!(self.tree[id].class.name.as_str()));
        }
        json::apply(&object, dialect, self.tree, id, &values).map_err(|field| self.unwritable(id, field))?;
        let in_folder = folder.map(|it| {
            it.join(origin.meta.as_deref().filter(|_| origin.folder.is_some()).map_or("init.meta.json".into(), name_of))
        });
        let is_wanted =
            !meta.object_value_or_set().properties().is_empty() || values.is_empty() && origin.meta.is_some();
        self.changes.removals.extend(origin.meta.clone());
        if let Some(path) = in_folder.or(file.map(|it| self.meta_beside(id, origin, it))).filter(|_| is_wanted) {
            self.changes.put(path, meta.to_string().into_bytes());
        }
        if let Some((old, folder)) = origin.folder.as_deref().zip(folder) {
            self.carry_strangers(old, folder)?;
            let was_empty = self.old_of(id).is_some_and(|old| self.project.base.children(old).next().is_none());
            let has_filled = was_empty && old == folder && self.tree.children(id).next().is_some();
            self.changes.removals.extend(
                Some(old.join(TRIVIAL[0])).filter(|it| has_filled && it.metadata().is_ok_and(|it| it.len() == 0)),
            );
            self.keep_folder(id, folder, file.is_some() || is_wanted || was_empty && old == folder);
        }
        if folder.is_none() && nodes.is_empty() && self.tree.children(id).next().is_some() {
            return Err(self.refusal(
                id,
                "it is made from a file of data, which holds no children",
                "Put them beside it.",
            ));
        }
        self.children(id, folder, nodes.last())
    }

    fn meta_beside(&self, id: Id, origin: &Origin, file: &Path) -> PathBuf {
        let kept = origin.meta.clone().filter(|_| origin.file.as_deref() == Some(file));
        let stem =
            name_of(file).strip_suffix(&ending_of(file, &self.name(id))).map_or_else(|| self.name(id), str::to_owned);
        let has_comments = origin.meta.as_ref().is_some_and(|it| it.extension().is_some_and(|it| it == "jsonc"));
        kept.unwrap_or_else(|| {
            file.with_file_name(format!("{stem}.meta.{}", if has_comments { "jsonc" } else { "json" }))
        })
    }

    /// Git keeps no empty folder.
    pub(super) fn keep_folder(&mut self, id: Id, folder: &Path, has_files: bool) {
        self.changes.folders.insert(folder.to_owned());
        if !has_files && self.tree.children(id).next().is_none() && !folder.join(TRIVIAL[0]).exists() {
            self.changes.put(folder.join(TRIVIAL[0]), Vec::new());
        }
    }

    /// What its file is to hold, with the line ends and the mark that it had.
    fn text(&self, id: Id, file: &Path) -> Result<Vec<u8>> {
        let (bytes, name) = (read(file)?, text_property(self.tree, id).map(Field::Property));
        if !self.edits.get(&id).is_some_and(|edits| edits.iter().any(|it| Some(&it.field) == name.as_ref())) {
            return Ok(bytes);
        }
        let (old, text) =
            (self.old_of(id).map(|old| text_of(&self.project.base, old)).unwrap_or_default(), text_of(self.tree, id));
        let plain = |text: &str| text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        if plain(&String::from_utf8_lossy(&bytes)) != plain(&old) {
            let cause = format!("Rojo makes its text from the data in {}", self.project.shown(file));
            return Err(self.refusal(id, &cause, "Edit that file."));
        }
        let has_only_crlf = bytes.contains(&b'\n') && bytes.windows(2).all(|it| it[1] != b'\n' || it[0] == b'\r');
        let text = if has_only_crlf && self.tree.is_a(id, "LuaSourceContainer") {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        };
        Ok([if bytes.starts_with(BOM) && !text.as_bytes().starts_with(BOM) { BOM } else { b"" }, text.as_bytes()]
            .concat())
    }

    /// The files in a folder that make no instance, such as a README.
    fn strangers(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let unowned = entries.filter(|path| !self.project.origins.owned.contains(path));
        unowned
            .flat_map(|path| if path.is_dir() && !path.is_symlink() { self.strangers(&path) } else { vec![path] })
            .collect()
    }

    fn carry_strangers(&mut self, old: &Path, folder: &Path) -> Result<()> {
        for file in if old == folder { Vec::new() } else { self.strangers(old) } {
            self.changes.relocate(&file, &folder.join(file.strip_prefix(old).unwrap_or(&file)), read(&file)?);
        }
        self.changes.emptied.extend((old != folder).then(|| old.to_owned()));
        Ok(())
    }

    pub(super) fn remove_files(&mut self, origin: &Origin, path: &str) -> Result<()> {
        let strangers = origin.folder.as_deref().map(|folder| self.strangers(folder)).unwrap_or_default();
        if let Some(file) = strangers.iter().find(|file| !TRIVIAL.contains(&name_of(file).as_str())) {
            let message = format!(
                "The folder of {path} also holds {}, which is no part of the place and would be lost.",
                self.project.shown(file)
            );
            return Err(Error::new("NOT_IN_FILES", message, "Move or delete that file first."));
        }
        self.changes.removals.extend(strangers.into_iter().chain(origin.file.clone()).chain(origin.meta.clone()));
        self.changes.emptied.extend(origin.folder.clone());
        Ok(())
    }

    /// Like `.server.luau`, and whether the file's name alone gives the script its RunContext.
    fn script_ending(&self, id: Id) -> Result<(String, bool)> {
        let tree = self.tree;
        let is_legacy = self.has_legacy_scripts(id);
        let context = tree.item_name(id, "RunContext").unwrap_or("Legacy");
        let (kind, implied) = match (tree[id].class.name.as_str(), is_legacy, context) {
            ("LocalScript", false, _) => {
                return Err(self.refusal(
                    id,
                    "with emitLegacyScripts off, no file makes a LocalScript",
                    "Make a Script whose RunContext is Client.",
                ));
            }
            ("LocalScript", ..) => (".client", "Legacy"),
            ("Script", false, "Client") => (".client", "Client"),
            ("Script", ..) => (".server", if is_legacy { "Legacy" } else { "Server" }),
            _ => ("", "Legacy"),
        };
        Ok((format!("{kind}.{}", self.project.origins.script_extension()), context == implied))
    }

    pub(super) fn new_entry(&mut self, id: Id, parent: &Path) -> Result<PathBuf> {
        if let Some(entry) = self.revive(id, parent)? {
            return Ok(entry);
        }
        let (tree, name) = (self.tree, self.name(id));
        let is_script = |id| ["Script", "LocalScript", "ModuleScript"].contains(&tree[id].class.name.as_str());
        let has_references = tree.subtree(id).any(|it| tree[it].values.references().any(|(_, to)| to.is_some()));
        let is_plain_folder =
            tree.is_a(id, "Folder") && (tree.subtree(id).any(is_script) || self.check_names(id).is_ok());
        let holds_code = tree.subtree(id).any(is_script) && self.check_names(id).is_ok();
        if !is_script(id) && (has_references || !is_plain_folder && !holds_code) {
            return self.new_model(id, parent);
        }
        let (ending, is_context_implied) = if is_script(id) { self.script_ending(id)? } else { (String::new(), true) };
        let meta = json::empty();
        let (object, mut values) =
            (meta.object_value_or_set(), Self::values(&self.settings, id, is_script(id).then_some("Source")));
        if !is_script(id) && !tree.is_a(id, "Folder") {
            json::set(&object, "className", json!(tree[id].class.name.as_str()));
        }
        values.retain(|it| !is_script(id) || it.field != Field::Property("RunContext"));
        json::apply(&object, json::PLAIN, tree, id, &values).map_err(|field| self.unwritable(id, field))?;
        if !is_context_implied {
            json::set(&object.object_value_or_set("properties"), "RunContext", json!(tree.item_name(id, "RunContext")));
        }

        let is_folder = !is_script(id) || tree.children(id).next().is_some();
        let (folder, stem) = if is_folder { (parent.join(&name), "init") } else { (parent.to_owned(), name.as_str()) };
        let has_meta = !object.properties().is_empty();
        if has_meta {
            self.changes.put(folder.join(format!("{stem}.meta.json")), meta.to_string().into_bytes());
        }
        if is_script(id) {
            self.changes.put(folder.join(format!("{stem}{ending}")), text_of(tree, id).into_bytes());
        }
        if !is_folder {
            return Ok(folder.join(format!("{stem}{ending}")));
        }
        self.keep_folder(id, &folder, has_meta);
        self.children(id, Some(&folder), None).map(|()| folder)
    }
}
