//! Which instances Rojo makes from files, by the output of `rojo sourcemap`.

use serde::Deserialize;

use super::Path;
use super::outcome::{Action, Touched};

/// Files that hold a whole tree, so that all under their instance is theirs too.
const TREE_FILES: [&str; 3] = [".rbxm", ".rbxmx", ".model.json"];

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sourcemap {
    name: String,
    pub class_name: String,
    #[serde(default)]
    file_paths: Vec<String>,
    #[serde(default)]
    children: Vec<Sourcemap>,
}

impl Sourcemap {
    /// The script before its `.meta.json`.
    fn file(&self) -> Option<&str> {
        self.file_paths.iter().min_by_key(|file| file.ends_with(".json")).map(String::as_str)
    }

    fn any_file_within(&self) -> Option<&str> {
        self.file().or_else(|| self.children.iter().find_map(Self::any_file_within))
    }

    /// The file that the next sync would undo this change from.
    pub fn file_to_edit(&self, touched: &Touched) -> Option<&str> {
        let is_new = matches!(touched.action, Action::Created | Action::Cloned);
        let path = Path::parse(touched.path_before.as_ref().filter(|_| !is_new).unwrap_or(&touched.path)).ok()?;
        let mut node = self;
        for (depth, segment) in path.segments().iter().enumerate() {
            if let Some(file) = node.file().filter(|file| TREE_FILES.iter().any(|ending| file.ends_with(ending))) {
                return Some(file);
            }
            // Paths name a service by its class.
            let is_named = |child: &&Self| {
                child.name.as_bytes() == segment.name.0 || (depth == 0 && child.class_name.as_bytes() == segment.name.0)
            };
            node = node.children.iter().find(is_named)?;
        }
        let is_renamed = touched.changes.iter().any(|change| change.key == "Name");
        match touched.action {
            _ if is_new => None,
            Action::Modified if !is_renamed => node.file(),
            _ => node.any_file_within(),
        }
    }
}
