//! Tells what a call used that our engine does not simulate. Studio leaves nothing out.

use std::collections::BTreeMap;

use super::Call;
use crate::Result;
use crate::place::count;
use crate::protocol::host::Gap;

#[derive(Default)]
pub struct Gaps(Vec<Gap>);

impl Call {
    /// With the gaps that the work came upon.
    pub async fn counting_gaps<T>(&self, work: impl Future<Output = Result<T>>) -> Result<(T, Gaps)> {
        let Some(host) = self.host() else { return Ok((work.await?, Gaps::default())) };
        host.take_gaps().await?;
        Ok((work.await?, Gaps(host.take_gaps().await?)))
    }
}

impl Gaps {
    /// One note for each subject. `path_of` spells a script's full name, unless that script is of no concern.
    pub fn notes(&self, path_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let mut uses = BTreeMap::<&str, (usize, String)>::new();
        for Gap { subject, script, line, times } in &self.0 {
            if let Some(path) = path_of(script) {
                uses.entry(subject).or_insert_with(|| (0, format!("{path}:{line}"))).0 += *times as usize;
            }
        }
        let told =
            |(subject, (times, spot))| format!("Not simulated: {subject}, {}, as at {spot}", count(times, "time"));
        uses.into_iter().map(told).collect()
    }

    /// For work that is the plugin's own.
    pub fn bare_notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|gap| format!("Not simulated: {}", gap.subject))
    }
}
