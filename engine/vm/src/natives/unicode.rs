//! What Roblox adds to Luau's `utf8` library.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::DataModel;

pub fn install(model: &DataModel) -> mlua::Result<()> {
    model.native("nfc", |_, text: String| Ok(String::from_iter(text.nfc())))?;
    model.native("nfd", |_, text: String| Ok(String::from_iter(text.nfd())))?;
    model.native("graphemeLengths", |_, text: String| Ok(Vec::from_iter(text.graphemes(true).map(str::len))))
}
