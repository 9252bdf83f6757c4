//! Things to click and type into. Each has a name for screen readers and a ring for keyboard focus.

use eframe::egui::{
    self, Align2, Color32, FontId, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::theme::semibold;
use super::{Glyph, Palette, Text, Tone};

const HEIGHT: f32 = 30.0;
const RADIUS: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Quiet,
    Plain,
    Danger,
    Primary,
}

#[must_use]
pub struct Button {
    text: String,
    name: Option<String>,
    glyph: Option<Glyph>,
    weight: Weight,
    min_width: f32,
    enabled: bool,
}

impl Button {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), name: None, glyph: None, weight: Weight::Plain, min_width: HEIGHT, enabled: true }
    }

    /// The one thing that the user most likely wants.
    pub fn primary(text: impl Into<String>) -> Self {
        Self { weight: Weight::Primary, ..Self::new(text) }
    }

    pub fn quiet(text: impl Into<String>) -> Self {
        Self { weight: Weight::Quiet, ..Self::new(text) }
    }

    pub fn danger(text: impl Into<String>) -> Self {
        Self { weight: Weight::Danger, ..Self::new(text) }
    }

    /// What a screen reader says, where the text alone does not tell it from its like.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Lines it up with the buttons of other rows.
    pub fn min_width(self, min_width: f32) -> Self {
        Self { min_width, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Shows the button, and says whether it was clicked.
    pub fn clicked(self, ui: &mut Ui) -> bool {
        if !self.enabled && ui.is_enabled() {
            return ui.add_enabled_ui(false, |ui| self.clicked(ui)).inner;
        }
        let palette = Palette::of(ui);
        let (ink, fill, border) = match self.weight {
            Weight::Quiet => (palette.ink(Tone::Accent), Color32::TRANSPARENT, Color32::TRANSPARENT),
            Weight::Plain => (palette.text, palette.card, palette.control_border),
            Weight::Danger => (palette.ink(Tone::Bad), palette.card, palette.control_border),
            Weight::Primary => (palette.on_primary, palette.primary, Color32::TRANSPARENT),
        };
        let text = ui.painter().layout_no_wrap(self.text.clone(), semibold(13.0), ink);
        let padding = if self.weight == Weight::Quiet { 16.0 } else { 26.0 };
        let (rect, response) =
            ui.allocate_exact_size(vec2((text.size().x + padding).max(self.min_width), HEIGHT), Sense::click());
        let name = self.name.unwrap_or(self.text);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name));

        let fill = match (response.hovered(), self.weight) {
            (false, _) => fill,
            (true, Weight::Primary) => fill.lerp_to_gamma(palette.text, 0.14),
            (true, _) => palette.well,
        };
        ui.painter().rect(rect, RADIUS, fill, Stroke::new(1.0, border), StrokeKind::Inside);
        ui.painter().galley(rect.center() - text.size() / 2.0, text, ink);
        if let Some(glyph) = self.glyph {
            glyph.paint(ui, rect.center(), 18.0, palette.muted);
        }
        show_focus(ui, &response, RADIUS);
        response.clicked()
    }
}

/// Opens or closes the details of `subject`. Says whether it was clicked.
pub fn expander(ui: &mut Ui, subject: &str, open: bool) -> bool {
    let glyph = Some(if open { Glyph::Up } else { Glyph::Down });
    Button { glyph, ..Button::quiet("") }.named(format!("Details of {subject}")).clicked(ui)
}

/// Returns the new value when it is flipped.
pub fn switch(ui: &mut Ui, name: &str, on: bool) -> Option<bool> {
    let (rect, response) = ui.allocate_exact_size(vec2(36.0, 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Switch, ui.is_enabled(), on, name));
    let palette = Palette::of(ui);
    let slid = ui.ctx().animate_bool(response.id, on);
    ui.painter().rect_filled(rect, 10.0, palette.control_border.lerp_to_gamma(palette.primary, slid));
    ui.painter().circle_filled(pos2(rect.left() + 10.0 + 16.0 * slid, rect.center().y), 7.5, palette.on_primary);
    show_focus(ui, &response, 10.0);
    response.clicked().then_some(!on)
}

/// A drop-down list.
#[must_use]
pub struct Choice<'a, T> {
    name: &'a str,
    options: Vec<(T, String)>,
    width: f32,
    meaning: Option<fn(&T) -> String>,
}

impl<'a, T: PartialEq> Choice<'a, T> {
    pub fn new(name: &'a str, options: impl IntoIterator<Item = (T, String)>) -> Self {
        Self { name, options: options.into_iter().collect(), width: 128.0, meaning: None }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Puts a note under each option.
    pub fn explained(self, meaning: fn(&T) -> String) -> Self {
        Self { meaning: Some(meaning), ..self }
    }

    /// Shows it, and returns the option that was picked if that is another than `current`.
    pub fn changed(self, ui: &mut Ui, current: &T) -> Option<T> {
        self.picked(ui, current).filter(|value| value != current)
    }

    /// As `changed`, where picking the current option again means something.
    pub fn picked(self, ui: &mut Ui, current: &T) -> Option<T> {
        const EXPLAINED_WIDTH: f32 = 300.0;
        let shown = self.options.iter().find(|(value, _)| value == current).map(|(_, text)| text.clone());
        let (mut picked, width) = (None, self.width.min(ui.max_rect().width()));
        let list = egui::ComboBox::from_id_salt(self.name).selected_text(shown.unwrap_or_default()).width(width);
        let list = list.icon(|ui, rect, _, _| Glyph::Down.paint(ui, rect.center(), 18.0, Palette::of(ui).muted));
        let response = ui.allocate_ui(vec2(width, HEIGHT), |ui| {
            ui.spacing_mut().interact_size.y = HEIGHT;
            list.height(360.0).truncate().show_ui(ui, |ui| {
                if self.meaning.is_some() {
                    ui.set_width(EXPLAINED_WIDTH);
                }
                for (value, text) in self.options {
                    let is_clicked = ui.selectable_label(value == *current, text).clicked();
                    if let Some(meaning) = self.meaning {
                        let margin = egui::Margin { left: 10, right: 10, top: 0, bottom: 6 };
                        // A list justifies its text, which `vertical` undoes.
                        let note = |ui: &mut Ui| ui.vertical(|ui| Text::note(meaning(&value)).show(ui));
                        egui::Frame::new().inner_margin(margin).show(ui, note);
                    }
                    if is_clicked {
                        picked = Some(value);
                        ui.close();
                    }
                }
            })
        });
        response.inner.response.accessible_name(self.name);
        picked
    }
}

pub fn field_id(name: &str) -> egui::Id {
    egui::Id::unique(("field", name))
}

pub fn focus_field(ui: &Ui, name: &str) {
    ui.memory_mut(|memory| memory.request_focus(field_id(name)));
}

/// A line of text to type, with a name that no other on the screen has. Says whether Enter was pressed in it.
pub fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &'static str, width: f32) -> bool {
    let edit = egui::TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(vec2(9.0, 6.0));
    let response = ui.add(edit.id(field_id(name))).accessible_name(name);
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// An entry of the sidebar, with a count of what needs the user there. Says whether it was clicked.
pub fn nav_item(ui: &mut Ui, glyph: Glyph, title: &str, selected: bool, count: usize) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, selected, title));
    let (palette, painter) = (Palette::of(ui), ui.painter());
    if selected {
        painter.rect(rect, RADIUS, palette.card, Stroke::new(1.0, palette.border), StrokeKind::Inside);
    } else if response.hovered() {
        painter.rect_filled(rect, RADIUS, palette.border);
    }
    let (font, ink, tone) = match selected {
        true => (semibold(14.0), palette.text, Tone::Accent),
        false => (FontId::proportional(14.0), palette.muted, Tone::Neutral),
    };
    glyph.paint(ui, rect.left_center() + vec2(19.0, 0.0), 18.0, palette.ink(tone));
    painter.text(rect.left_center() + vec2(38.0, 0.0), Align2::LEFT_CENTER, title, font, ink);
    if count > 0 {
        let disc = Rect::from_center_size(rect.right_center() - vec2(20.0, 0.0), vec2(22.0, 18.0));
        painter.rect_filled(disc, 9.0, palette.ink(Tone::Warning));
        painter.text(disc.center(), Align2::CENTER_CENTER, count, semibold(11.5), palette.card);
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(format!("{count} waiting for you")));
    }
    show_focus(ui, &response, RADIUS);
    response.clicked()
}

fn show_focus(ui: &Ui, response: &Response, radius: f32) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.has_focus() {
        let ring = Stroke::new(2.0, Palette::of(ui).ink(Tone::Accent));
        ui.painter().rect_stroke(response.rect.expand(1.0), radius + 1.0, ring, StrokeKind::Outside);
    }
}
