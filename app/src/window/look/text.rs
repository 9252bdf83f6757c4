//! The few kinds of text that the window has.

use std::path::Path;

use eframe::egui::{FontId, Label, Response, RichText, Role, Ui};

use super::theme::semibold;
use super::{Palette, Tone};

#[must_use]
pub struct Text {
    text: String,
    font: FontId,
    tone: Option<Tone>,
    one_line: bool,
    heading: bool,
}

impl Text {
    fn new(text: impl Into<String>, font: FontId) -> Self {
        Self { text: text.into(), font, tone: None, one_line: false, heading: false }
    }

    pub fn heading(text: impl Into<String>, size: f32) -> Self {
        Self { heading: true, ..Self::new(text, semibold(size)) }
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self::new(text, semibold(14.0))
    }

    pub fn body(text: impl Into<String>) -> Self {
        Self::new(text, FontId::proportional(14.0))
    }

    pub fn note(text: impl Into<String>) -> Self {
        Self::new(text, FontId::proportional(13.0)).tone(Tone::Neutral)
    }

    pub fn code(text: impl Into<String>) -> Self {
        Self::new(text, FontId::monospace(12.5))
    }

    pub fn path(path: &Path) -> Self {
        Self::note(path.display().to_string()).one_line()
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Cut with an ellipsis instead of wrapped. The whole text shows on hover.
    pub fn one_line(self) -> Self {
        Self { one_line: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let palette = Palette::of(ui);
        let color = self.tone.map_or(palette.text, |tone| palette.ink(tone));
        let line_height = (self.font.size * 1.36).round();
        let label = Label::new(RichText::new(&self.text).font(self.font).color(color).line_height(Some(line_height)));
        let response = ui.add(if self.one_line { label.truncate() } else { label.wrap() });
        if self.heading {
            ui.ctx().accesskit_node_builder(response.id, |node| {
                node.set_role(Role::Heading);
                node.set_label(self.text);
            });
        }
        response
    }
}
