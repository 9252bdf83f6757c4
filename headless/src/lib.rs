//! The place host: opens place files and runs Studio plugins on them.
