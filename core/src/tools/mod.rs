//! The tools, one to a file, and the frame that they share.

mod answer;
mod apply;
mod call;
mod choices;
mod list_studios;
mod place;
mod registry;
pub mod schema;
mod services;
mod set_active_studio;
mod targets;
mod tool;

pub use answer::{Answer, LONGEST_TEXT, cap_text};
pub use apply::{Pass, Sendable};
pub use call::{Call, Caller, Meta, Progress, USUAL_TIMEOUT};
pub use registry::{Entry, Prepared};
pub use services::Services;
pub use tool::{Effect, Hints, Listing, Plan, Target, Tool};

/// Every tool of this module, in the order of `tools/list`.
pub fn all() -> Vec<Entry> {
    vec![
        // Sessions
        Entry::of::<list_studios::ListStudios>(),
        Entry::of::<set_active_studio::SetActiveStudio>(),
        // Reading
        // Scripts
        // Instances
        // World
        // Running and debugging
        // Files and scenes
        Entry::of::<place::Place>(),
        // gox's action ids
    ]
}
