//! The window's visual language. Views use these parts and name no colour or font of their own.

mod controls;
mod glyphs;
mod layout;
mod text;
mod theme;

pub use controls::{Button, choice, field, nav_item, switch};
pub use glyphs::{Glyph, badge, logo};
pub use layout::{
    banner, card, chip, code_block, divider, empty_state, list, page_header, pill, row, section,
    setting, titled,
};
pub use text::Text;
pub use theme::{Palette, Tone, install};
