//! Puts what the engine has made outside the place into it, by an ordinary patch.

use serde::Deserialize;

use super::Call;
use crate::Result;
use crate::place::outcome::Action;
use crate::place::patch::Step;
use crate::place::{Outcome, Patch, Path};

/// Instances that the plugin holds, and the parent that it found for them, all by handle.
#[derive(Deserialize)]
pub struct Made {
    pub made: Vec<String>,
    parent: String,
    /// What they were made from.
    #[serde(default)]
    pub originals: Vec<String>,
}

impl Made {
    /// Adds them and deletes `originals`, as one undo step. `name` is given each one's number, from 1.
    pub async fn attach(&self, call: &Call, label: &str, name: impl Fn(usize) -> Option<String>) -> Result<Outcome> {
        let parent = Path::parse(&self.parent)?;
        // First, so that their paths are not yet numbered against the newcomers of the same name.
        let mut steps =
            Vec::from_iter(Path::parse_all(&self.originals)?.into_iter().map(|target| Step::Delete { target }));
        for (held, number) in Path::parse_all(&self.made)?.into_iter().zip(1..) {
            steps.push(Step::Attach { parent: parent.clone(), held, name: name(number) });
        }
        call.apply(&Patch::new(label, steps)).await
    }
}

pub fn paths(outcome: &Outcome, action: Action) -> Vec<&str> {
    let touched = outcome.touched.iter().filter(|touched| touched.action == action);
    touched.map(|touched| touched.path.as_str()).collect()
}
