//! The tools, one to a file, and the frame that they share.

mod answer;
mod apply;
mod call;
mod registry;
pub mod schema;
mod services;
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
        // Reading
        // Scripts
        // Instances
        // World
        // Running and debugging
        // Files and scenes
        // gox's action ids
    ]
}
