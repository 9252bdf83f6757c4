//! Datatypes, globals and the `task` library, from the engine reference's YAML pages.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{
    corrections::corrected,
    types::{Parameter, Types, list, required},
};

/// Declared by the prelude, the dump's enums, or Luau itself.
const DECLARED_ELSEWHERE: &[&str] =
    &["Enum", "EnumItem", "Enums", "RBXScriptConnection", "RBXScriptSignal", "script", "typeof"];
/// Every other datatype is immutable.
const MUTABLE: &[&str] = &["CatalogSearchParams", "OverlapParams", "RaycastParams"];

pub struct Reference {
    datatypes: Vec<Page>,
    globals: Page,
    task: Page,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    name: String,
    constructors: Vec<Entry>,
    constants: Vec<Entry>,
    properties: Vec<Entry>,
    methods: Vec<Entry>,
    functions: Vec<Entry>,
    math_operations: Vec<Operation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    name: String,
    r#type: String,
    parameters: Vec<Entry>,
    returns: Vec<Entry>,
    #[serde(deserialize_with = "present")]
    default: bool,
}

#[derive(Deserialize)]
struct Operation {
    operation: String,
    type_b: String,
    return_type: String,
}

fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    serde::de::IgnoredAny::deserialize(value).map(|_| true)
}

/// The types of each member by name. A function may have several.
type Members = BTreeMap<String, Vec<String>>;

impl Entry {
    fn short_name(&self) -> &str {
        self.name.rsplit(['.', ':']).next().unwrap_or_default()
    }

    fn signature(&self, types: &Types, receiver: Option<&str>, made: Option<&str>) -> String {
        let taken = self.parameters.iter().map(|each| {
            let luau = types.argument(&each.r#type);
            let luau = if each.name == "..." && !luau.starts_with("...") { format!("...{luau}") } else { luau };
            Parameter { luau, optional: each.default }
        });
        let taken = list(receiver.map(|name| required(name.into())).into_iter().chain(taken));
        let returned = list(self.returns.iter().map(|each| required(types.value(&each.r#type))));
        format!("({taken}) -> ({})", made.unwrap_or(&returned))
    }
}

impl Page {
    fn read(file: &Path) -> Result<Self> {
        let page = || anyhow::Ok(serde_norway::from_str(&fs::read_to_string(file)?)?);
        page().with_context(|| format!("cannot read {}", file.display()))
    }

    /// What the global of the page's name holds.
    fn statics(&self, types: &Types) -> Members {
        let constructors =
            self.constructors.iter().map(|entry| (entry, entry.signature(types, None, Some(&self.name))));
        let functions = self.functions.iter().map(|entry| (entry, entry.signature(types, None, None)));
        let constants = self.constants.iter().map(|entry| (entry, types.value(&entry.r#type)));
        group(constructors.chain(functions).chain(constants).map(|(entry, luau)| (entry.short_name(), luau)))
    }

    fn methods(&self, types: &Types) -> Members {
        let name = self.name.as_str();
        let mut methods: Vec<_> =
            (self.methods.iter()).map(|entry| (entry.short_name(), entry.signature(types, Some(name), None))).collect();
        for each in &self.math_operations {
            let metamethod = match each.operation.as_str() {
                "+" => "__add",
                "-" => "__sub",
                "*" => "__mul",
                "/" => "__div",
                _ => "__idiv",
            };
            let (other, result) = (types.value(&each.type_b), types.value(&each.return_type));
            methods.push((metamethod, format!("({name}, {other}) -> {result}")));
        }
        if name.starts_with("Vector") {
            methods.push(("__unm", format!("({name}) -> {name}")));
        }
        group(methods)
    }

    /// One `name: type` for each member, between `before` and `after`.
    fn list_members(&self, members: Members, before: &str, after: &str, lines: &mut Vec<String>) {
        for (name, overloads) in members.iter().filter(|(name, _)| !DECLARED_ELSEWHERE.contains(&name.as_str())) {
            let luau =
                corrected(&self.name, name).map_or_else(|| format!("({})", overloads.join(") & (")), String::from);
            lines.push(format!("{before}{name}: {luau}{after}"));
        }
    }

    fn properties(&self, types: &Types) -> Members {
        group(self.properties.iter().map(|entry| (entry.short_name(), types.value(&entry.r#type))))
    }

    fn declare_global(&self, types: &Types, lines: &mut Vec<String>) {
        lines.push(format!("declare {}: {{", self.name));
        self.list_members(self.statics(types), "\t", ",", lines);
        lines.push("}".into());
    }
}

fn group<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> Members {
    let mut members = Members::new();
    for (name, luau) in entries {
        members.entry(name.into()).or_default().push(luau);
    }
    members
}

impl Reference {
    /// Of the libraries only `task` is read: Luau's own types for the rest are more exact.
    pub fn read(folder: &Path) -> Result<Self> {
        let listing = fs::read_dir(folder.join("datatypes"))
            .with_context(|| format!("the engine reference is not at {}", folder.display()))?;
        let mut datatypes = listing.map(|entry| Page::read(&entry?.path())).collect::<Result<Vec<_>>>()?;
        datatypes.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(Self {
            datatypes,
            globals: Page::read(&folder.join("globals/RobloxGlobals.yaml"))?,
            task: Page::read(&folder.join("libraries/task.yaml"))?,
        })
    }

    pub fn datatype_names(&self) -> impl Iterator<Item = &str> {
        self.datatypes.iter().map(|page| page.name.as_str())
    }

    pub fn declare(&self, types: &Types, lines: &mut Vec<String>) {
        for page in self.datatypes.iter().filter(|page| !DECLARED_ELSEWHERE.contains(&page.name.as_str())) {
            // The dump has Instance's members; this page has only its constructors.
            if page.name != "Instance" {
                let access = if MUTABLE.contains(&page.name.as_str()) { "\t" } else { "\tread " };
                lines.push(format!("declare extern type {} with", page.name));
                page.list_members(page.properties(types), access, "", lines);
                page.list_members(page.methods(types), "\t", "", lines);
                lines.push("end".into());
            }
            page.declare_global(types, lines);
        }
        self.task.declare_global(types, lines);
        self.globals.list_members(self.globals.properties(types), "declare ", "", lines);
        self.globals.list_members(self.globals.statics(types), "declare ", "", lines);
    }
}
