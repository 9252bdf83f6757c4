//! Finds a place's tests, and the copy of the framework that each was written for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use studlink_analysis::{Id, Tree};

use crate::place::script::weave::weave;
use crate::protocol::ops::{Framework, Suite, Tests, WovenText};
use crate::toolkit::survey::Survey;
use crate::{Error, Result};

const JEST_CONFIG: &str = "jest.config";
/// Where Wally and npm keep packages, which bring their own tests along.
const PACKAGE_FOLDERS: [&str; 2] = ["_Index", "node_modules"];

struct Finder<'a> {
    survey: &'a Survey,
    tree: &'a Tree,
    /// By the folder that each is in.
    configs: BTreeMap<Id, Id>,
}

/// Those at or under the survey's marks. `pattern` is text that a test's name must have.
pub fn find(survey: &Survey, pattern: Option<&str>) -> Result<Tests> {
    let tree = &survey.game.tree;
    let configs = modules(survey).filter(|id| tree.name(*id) == JEST_CONFIG);
    let finder = Finder { survey, tree, configs: configs.filter_map(|id| Some((tree.parent(id)?, id))).collect() };
    let suites = [finder.jest(pattern)?, finder.testez(pattern)?].into_iter().flatten().collect::<Vec<_>>();
    if suites.is_empty() {
        return Err(no_tests());
    }
    Ok(Tests { suites, texts: woven_texts(survey) })
}

pub fn no_tests() -> Error {
    Error::client("NO_TESTS", "No TestEZ or Jest test was found there.").hint(
        "TestEZ runs ModuleScripts whose names end in .spec, and Jest those that a jest.config above them matches. \
         A package's own tests run only if paths names it.",
    )
}

fn modules(survey: &Survey) -> impl Iterator<Item = Id> + '_ {
    survey.game.scripts.keys().copied().filter(|id| survey.game.tree.class(*id) == "ModuleScript")
}

/// One that cannot be woven is left out, and the plugin then compiles it as it is.
fn woven_texts(survey: &Survey) -> Vec<WovenText> {
    let mut copies = BTreeMap::<&str, (&[u8], Vec<String>)>::new();
    for (script, text) in modules(survey).map(|id| &survey.scripts[&id]) {
        copies.entry(&script.revision).or_insert((text, Vec::new())).1.push(script.handle.clone());
    }
    let woven = |(text, handles)| Some(WovenText { woven: weave(str::from_utf8(text).ok()?).ok()?, handles });
    copies.into_values().filter_map(woven).collect()
}

impl Finder<'_> {
    fn handle(&self, id: Id) -> String {
        self.survey.scripts[&id].0.handle.clone()
    }

    fn mentions(&self, id: Id, word: &str) -> bool {
        String::from_utf8_lossy(&self.survey.scripts[&id].1).contains(word)
    }

    fn is_for_jest(&self, id: Id) -> bool {
        ["JestGlobals", "jest-globals"].iter().any(|name| self.mentions(id, name))
    }

    fn is_wanted(&self, id: Id) -> bool {
        let outside_packages = self.tree.lineage(id).take_while(|id| !PACKAGE_FOLDERS.contains(&self.tree.name(*id)));
        let reach = outside_packages.count();
        self.tree.lineage(id).take(reach + 1).any(|id| self.survey.marks.contains(&id))
    }

    /// From the nearest outwards.
    fn configs_above(&self, id: Id) -> impl Iterator<Item = Id> {
        self.tree.lineage(id).filter_map(|folder| self.configs.get(&folder).copied())
    }

    /// Of several copies, the one that is nearest to the script in the tree.
    fn nearest(&self, copies: &[Id], script: Id, framework: &str) -> Result<Id> {
        let within = |ancestor| copies.iter().copied().find(|copy| self.tree.is_within(*copy, ancestor));
        self.tree.lineage(script).find_map(within).ok_or_else(|| {
            Error::client(
                "NO_FRAMEWORK",
                format!("{} needs {framework}, which the place lacks.", self.tree.path(script)),
            )
            .hint(format!("Put {framework} in the place, or give paths that leave that script out."))
        })
    }

    fn testez(&self, pattern: Option<&str>) -> Result<Vec<Suite>> {
        let homes = |name: &str| {
            let named = modules(self.survey).filter(|id| self.tree.name(*id) == name);
            BTreeSet::from_iter(named.filter_map(|id| self.tree.parent(id)))
        };
        let copies = &homes("TestPlanner") & &homes("TestRunner");
        let copies = Vec::from_iter(copies.into_iter().filter(|id| self.survey.scripts.contains_key(id)));
        let specs = modules(self.survey).filter(|id| self.tree.name(*id).ends_with(".spec"));
        // A game that is moving to Jest has both kinds side by side.
        let may_be_ours = |id: &Id| !copies.is_empty() && !self.is_for_jest(*id);
        let specs = Vec::from_iter(specs.filter(|id| self.configs_above(*id).next().is_none() || may_be_ours(id)));

        // An `init.spec` has the hooks for all that is in its folder.
        let wanted = specs.iter().filter(|id| self.is_wanted(**id));
        let folders = BTreeSet::from_iter(wanted.flat_map(|id| self.tree.lineage(*id)));
        let has_hooks =
            |id: Id| self.tree.name(id) == "init.spec" && self.tree.parent(id).is_some_and(|it| folders.contains(&it));
        let mut by_copy = BTreeMap::<Id, Vec<String>>::new();
        for spec in specs.into_iter().filter(|id| self.is_wanted(*id) || has_hooks(*id)) {
            if self.is_for_jest(spec) {
                let message = format!("{} is for Jest, but has no {JEST_CONFIG} above it.", self.tree.path(spec));
                let remedy = r#"Add a ModuleScript named jest.config that returns { testMatch = { "**/*.spec" } }."#;
                return Err(Error::client("NO_FRAMEWORK", message).hint(remedy));
            }
            by_copy.entry(self.nearest(&copies, spec, "TestEZ")?).or_default().push(self.handle(spec));
        }
        let suite = |(copy, scripts)| Suite {
            kind: Framework::TestEz,
            framework: self.handle(copy),
            scripts,
            name_pattern: pattern.map(|text| literal(text, '%')),
            path_patterns: Vec::new(),
        };
        Ok(by_copy.into_iter().map(suite).collect())
    }

    fn jest(&self, pattern: Option<&str>) -> Result<Vec<Suite>> {
        // With the marks that narrow each. None means all of it.
        let mut projects = BTreeMap::<Id, Vec<Id>>::new();
        for &mark in &self.survey.marks {
            self.configs_above(mark).take(1).for_each(|config| projects.entry(config).or_default().push(mark));
        }
        for config in self.configs.values().copied().filter(|config| self.is_wanted(*config)) {
            projects.insert(config, Vec::new());
        }

        let is_jest = |id: &Id| self.tree.name(*id).eq_ignore_ascii_case("jest") && self.mentions(*id, "runCLI");
        let copies = Vec::from_iter(modules(self.survey).filter(is_jest));
        let suite = |(config, marks): (Id, Vec<Id>)| {
            Ok(Suite {
                kind: Framework::Jest,
                framework: self.handle(self.nearest(&copies, config, "Jest")?),
                scripts: vec![self.handle(config)],
                name_pattern: pattern.map(|text| literal(text, '\\')),
                path_patterns: marks.into_iter().map(|mark| self.path_pattern(config, mark)).collect(),
            })
        };
        // The innermost first, so that a script counts as its own project ran it.
        let mut projects = Vec::from_iter(projects);
        projects.sort_by_key(|(config, _)| Reverse(self.configs_above(*config).count()));
        projects.into_iter().map(suite).collect()
    }

    /// Jest spells a script's path with slashes, from its project's folder down.
    fn path_pattern(&self, config: Id, mark: Id) -> String {
        let inside = self.tree.lineage(mark).take_while(|id| Some(*id) != self.tree.parent(config));
        let names = Vec::from_iter(inside.map(|id| format!("/{}", literal(self.tree.name(id), '\\'))));
        format!("^[^/]*{}(/|$)", String::from_iter(names.into_iter().rev()))
    }
}

/// A pattern for the text in any case. Both kinds of pattern take any punctuation after their `escape`.
fn literal(text: &str, escape: char) -> String {
    let class = |character: char| match character {
        'a'..='z' | 'A'..='Z' => format!("[{}{}]", character.to_ascii_lowercase(), character.to_ascii_uppercase()),
        _ if character.is_ascii_punctuation() => format!("{escape}{character}"),
        _ => character.into(),
    };
    text.chars().map(class).collect()
}
