//! The window's visual language. Views use these parts and name no colour or font of their own.

mod controls;
mod glyphs;
mod layout;
mod listing;
mod source;
mod text;
mod theme;

pub use controls::{Button, Choice, expander, field, field_id, focus_field, nav_item, switch};
pub use glyphs::{Glyph, badge, logo};
pub use layout::*;
pub use listing::{code_listing, diff_listing, wrap};
pub use source::{SOURCE_ROW_HEIGHT, SourceRow, source_columns, source_heading};
pub use text::Text;
pub use theme::{Palette, Tone, install};
