//! Characters with which an agent could hide part of what a person approves.

/// Controls, and marks that have no width, break a line or turn the text around.
pub fn is_unseen(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
