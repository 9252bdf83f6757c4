//! Decides whether a call may run. The client's access level, the user's packs and the place's
//! read-only switch must all allow it. `docs/policy.md` is the manual.

mod facts;
mod loose;
mod pack;
mod protected;
mod selector;
mod verdict;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use facts::{Facts, Names};
pub use pack::Pack;
use serde::{Deserialize, Serialize};
use verdict::Judge;
pub(super) use verdict::denied;
pub use verdict::{Conditions, Reach};

use super::Catalogue;
use crate::bridge::SessionInfo;
use crate::place::reflection;
use crate::setup::SettingsStore;
use crate::sync::lock;
use crate::toolkit::checkpoints::place_key;
use crate::toolkit::{Effect, Entry, Plan};
use crate::{Error, Result};

const BUNDLED: [(&str, &str); 6] = [
    ("read-only", include_str!("packs/read-only.json")),
    ("ask", include_str!("packs/ask.json")),
    ("edit", include_str!("packs/edit.json")),
    ("full", include_str!("packs/full.json")),
    ("quarantine", include_str!("packs/quarantine.json")),
    ("local-dev", include_str!("packs/local-dev.json")),
];
const MAX_PACK_BYTES: u64 = 1 << 20;

/// A pack that applies on top of the access levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackStatus {
    /// A file, or the name of a bundled pack.
    pub source: PathBuf,
    /// Given by `--policy` or `STUDLINK_POLICY`, not chosen in the settings.
    pub given_at_start: bool,
    /// Why it did not load, in which case nothing is allowed.
    pub error: Option<Error>,
    pub warnings: Vec<String>,
}

pub struct Policy {
    catalogue: Arc<Catalogue>,
    settings: Arc<SettingsStore>,
    given_at_start: Option<PathBuf>,
    /// By source: the text last read, and what it meant.
    parsed: Mutex<HashMap<PathBuf, (String, Arc<Pack>)>>,
}

/// The packs that apply to one call, each with its title for messages.
pub struct Packs(Vec<(String, Arc<Pack>)>);

impl Policy {
    pub(super) fn new(
        settings: Arc<SettingsStore>,
        catalogue: Arc<Catalogue>,
        given_at_start: Option<PathBuf>,
    ) -> Self {
        Self { catalogue, settings, given_at_start, parsed: Mutex::default() }
    }

    /// Read afresh for each call, so that a change takes hold at once, also in a running workflow.
    pub fn packs_for(&self, facts: &Facts) -> Result<Packs> {
        let settings = self.settings.load()?;
        let client = settings.clients.get(&facts.actor).ok_or_else(|| denied("The user has removed this client."))?;
        if let Some(place) = &facts.place
            && (facts.plan.effect == Effect::Write || facts.plan.runs_code)
            && std::iter::once(place).chain(&facts.editor).any(|place| settings.read_only_places.contains(&place.key()))
        {
            return Err(denied(format!("The user has made {} read-only.", place.place_name)));
        }

        let level = client.access.name();
        let mut packs = vec![(format!("the access level {level}"), self.load(Path::new(level))?)];
        for source in self.given_at_start.iter().chain(&settings.policy) {
            let pack = self.load(source).map_err(|error| {
                denied(format!("Nothing is allowed. {}", error.message)).hint("Ask the user to mend the pack.")
            })?;
            packs.push((format!("the policy pack {}", source.file_name().unwrap_or_default().display()), pack));
        }
        if let Some(paths) = facts.place.as_ref().and_then(|place| settings.protected.get(&place_key(place))) {
            packs.extend(protected::pack(paths, facts)?.map(|pack| ("what is protected".to_owned(), Arc::new(pack))));
        }
        // Such a pack has its say once the place is known, which it is before the call runs.
        packs.retain(|(_, pack)| {
            !(facts.lacks_place() && pack.rules.iter().any(|rule| rule.selector.depends_on_place()))
        });
        Ok(Packs(packs))
    }

    /// Whether the client's access level allows the tool anything. Packs depend on the place, so they have no say here.
    pub fn level_can_use(&self, client: &str, entry: &Entry) -> Result<bool> {
        let settings = self.settings.load()?;
        let level =
            settings.clients.get(client).ok_or_else(|| denied("The user has removed this client."))?.access.name();
        let packs = Packs(vec![(level.to_owned(), self.load(Path::new(level))?)]);
        Ok(entry.sample_calls().iter().any(|call| packs.precheck(&Facts::of(client, entry, call, false, None)).is_ok()))
    }

    pub fn status(&self) -> Vec<PackStatus> {
        let settings = self.settings.load().unwrap_or_default();
        let clients: Vec<&str> = settings.clients.keys().map(String::as_str).collect();
        let status = |(source, given_at_start): (Option<PathBuf>, bool)| {
            let source = source?;
            let pack = self.load(&source);
            let warnings = pack.as_ref().map(|pack| pack.warnings(&clients, &self.catalogue)).unwrap_or_default();
            Some(PackStatus { source, given_at_start, error: pack.err(), warnings })
        };
        [(self.given_at_start.clone(), true), (settings.policy.clone(), false)].into_iter().filter_map(status).collect()
    }

    /// Chooses the pack in the settings, unless it does not load.
    pub fn choose(&self, source: Option<PathBuf>) -> Result<()> {
        source.as_deref().map(|source| self.load(source)).transpose()?;
        self.settings.update(|settings| settings.policy = source)
    }

    pub fn is_read_only(&self, place: &SessionInfo) -> bool {
        self.settings.load().is_ok_and(|settings| settings.read_only_places.contains(&place.key()))
    }

    pub fn set_read_only(&self, place: &SessionInfo, read_only: bool) -> Result<()> {
        self.settings.update(|settings| {
            settings.read_only_places.remove(&place.key());
            settings.read_only_places.extend(read_only.then(|| place.key()));
        })
    }

    pub fn protected(&self, place: &SessionInfo) -> BTreeSet<String> {
        self.settings.load().ok().and_then(|it| it.protected.get(&place_key(place)).cloned()).unwrap_or_default()
    }

    pub fn set_protected(&self, place: &SessionInfo, path: String, is_protected: bool) -> Result<()> {
        if is_protected && !facts::spot(&path)?.first().is_some_and(|service| reflection::is_service(service)) {
            return Err(Error::client("BAD_PATH", format!("{path} is in no service, so it cannot be protected.")));
        }
        self.settings.update(|settings| {
            let paths = settings.protected.entry(place_key(place)).or_default();
            paths.remove(&path);
            paths.extend(is_protected.then_some(path));
            settings.protected.retain(|_, paths| !paths.is_empty());
        })
    }

    fn load(&self, source: &Path) -> Result<Arc<Pack>> {
        let failed = |cause: String| {
            Error::client("BAD_POLICY", format!("The policy pack {} did not load. {cause}", source.display()))
        };
        let text = match bundled(source) {
            Some(text) => text.to_owned(),
            None if source.metadata().is_ok_and(|file| file.len() > MAX_PACK_BYTES) => {
                return Err(failed("It is over 1 MB.".into()));
            }
            None => std::fs::read_to_string(source).map_err(|cause| failed(format!("It cannot be read: {cause}.")))?,
        };
        let mut parsed = lock(&self.parsed);
        if let Some((_, pack)) = parsed.get(source).filter(|(known, _)| *known == text) {
            return Ok(pack.clone());
        }
        let pack = Arc::new(Pack::parse(&text).map_err(failed)?);
        parsed.insert(source.to_owned(), (text, pack.clone()));
        Ok(pack)
    }
}

/// The text of the bundled pack of that name.
pub fn bundled(name: &Path) -> Option<&'static str> {
    BUNDLED.iter().find(|(bundled, _)| name == Path::new(bundled)).map(|(_, text)| *text)
}

impl Packs {
    /// The verdict before the call runs. It is `None` for a patch that must be judged by its paths.
    pub fn precheck(&self, facts: &Facts) -> Result<Option<Conditions>> {
        self.judges(facts).try_for_each(|judge| judge.refuse_replacing_place(facts))?;
        if !facts.plan.patches || facts.plan.runs_code {
            let reach = if facts.plan.touches_instances() { Reach::everything() } else { Reach::default() };
            return self.judge(facts, &reach).map(Some);
        }
        let verdicts: Vec<_> = self.judges(facts).map(|judge| judge.precheck()).collect::<Result<_>>()?;
        Ok(verdicts.into_iter().try_fold(Conditions::default(), |so_far, verdict| Some(so_far.and(verdict?))))
    }

    pub fn judge(&self, facts: &Facts, reach: &Reach) -> Result<Conditions> {
        self.judges(facts).try_fold(Conditions::default(), |so_far, judge| Ok(so_far.and(judge.judge(reach)?)))
    }

    /// Whether the client could not run code here without a person, for a call that has code run indirectly.
    pub fn guard_code(&self, facts: &Facts) -> bool {
        let as_code = Facts { plan: Plan { runs_code: true, ..facts.plan }, ..facts.clone() };
        !self.judge(&as_code, &Reach::default()).is_ok_and(|conditions| conditions.person.is_empty())
    }

    fn judges<'a>(&'a self, facts: &'a Facts) -> impl Iterator<Item = Judge<'a>> {
        self.0.iter().map(|(title, pack)| Judge::new(title, pack, facts))
    }
}
