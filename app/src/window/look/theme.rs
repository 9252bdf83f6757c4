//! Colours for the light and the dark theme, fonts, and egui's own widgets dressed in them.

use eframe::egui::{self, Color32, FontData, FontFamily, FontId, Stroke, TextStyle, Theme, Ui, vec2};

/// What a colour means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Neutral,
    Accent,
    Good,
    Warning,
    Bad,
}

pub struct Palette {
    pub canvas: Color32,
    pub sidebar: Color32,
    pub card: Color32,
    /// Sunken areas, and controls under the pointer.
    pub well: Color32,
    pub border: Color32,
    pub control_border: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub primary: Color32,
    pub on_primary: Color32,
    accent: Color32,
    good: Color32,
    warning: Color32,
    bad: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const LIGHT: Palette = Palette {
    canvas: hex(0xf7f8fb),
    sidebar: hex(0xeef0f6),
    card: hex(0xffffff),
    well: hex(0xf1f3f8),
    border: hex(0xe2e5ee),
    control_border: hex(0xcdd2df),
    text: hex(0x1a1e2d),
    muted: hex(0x596177),
    primary: hex(0x4f46e5),
    on_primary: hex(0xffffff),
    accent: hex(0x4840d6),
    good: hex(0x08714d),
    warning: hex(0x8c5200),
    bad: hex(0xb92533),
};

const DARK: Palette = Palette {
    canvas: hex(0x15171f),
    sidebar: hex(0x101218),
    card: hex(0x1d202b),
    well: hex(0x272b39),
    border: hex(0x2b2f3e),
    control_border: hex(0x3f4458),
    text: hex(0xe9ebf3),
    muted: hex(0x9da4b8),
    primary: hex(0x5a5cec),
    on_primary: hex(0xffffff),
    accent: hex(0xa6acff),
    good: hex(0x55d6a6),
    warning: hex(0xf2bb55),
    bad: hex(0xff8990),
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    /// For text and glyphs.
    pub fn ink(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Neutral => self.muted,
            Tone::Accent => self.accent,
            Tone::Good => self.good,
            Tone::Warning => self.warning,
            Tone::Bad => self.bad,
        }
    }

    /// For the area behind that ink.
    pub fn wash(&self, tone: Tone) -> Color32 {
        self.card.lerp_to_gamma(self.ink(tone), 0.11)
    }
}

pub(super) fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("semibold".into()))
}

/// Call it before the first frame. Other scripts, such as Japanese, come from the system's fonts.
pub fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, name, bytes) in [
        (FontFamily::Proportional, "Inter", &include_bytes!("../../../fonts/Inter-Regular.otf")[..]),
        (semibold(1.0).family, "Inter SemiBold", &include_bytes!("../../../fonts/Inter-SemiBold.otf")[..]),
    ] {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    context.set_fonts(fonts);
    context.style_mut_of(Theme::Light, |style| dress(style, &LIGHT));
    context.style_mut_of(Theme::Dark, |style| dress(style, &DARK));
}

fn dress(style: &mut egui::Style, palette: &Palette) {
    style.text_styles.insert(TextStyle::Body, FontId::proportional(14.0));
    style.text_styles.insert(TextStyle::Button, FontId::proportional(13.0));
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
    style.spacing.item_spacing = vec2(8.0, 3.0);
    style.spacing.button_padding = vec2(10.0, 6.0);
    style.spacing.menu_margin = 6.into();
    style.interaction.selectable_labels = false;
    #[cfg(debug_assertions)]
    {
        style.debug.warn_if_rect_changes_id = false;
        style.debug.consecutive_multipass_warning_cutoff = None;
        style.debug.show_unaligned = false;
    }

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.canvas;
    visuals.window_fill = palette.card;
    visuals.window_stroke = Stroke::new(1.0, palette.control_border);
    visuals.menu_corner_radius = 8.into();
    visuals.text_edit_bg_color = Some(palette.card);
    visuals.weak_text_color = Some(palette.muted);
    visuals.selection.bg_fill = palette.card.lerp_to_gamma(palette.accent, 0.22);
    visuals.selection.stroke = Stroke::new(1.5, palette.accent);
    let widgets = &mut visuals.widgets;
    for (widget, fill, border) in [
        (&mut widgets.noninteractive, palette.card, palette.border),
        (&mut widgets.inactive, palette.card, palette.control_border),
        (&mut widgets.hovered, palette.well, palette.control_border),
        (&mut widgets.open, palette.well, palette.control_border),
        (&mut widgets.active, palette.well, palette.accent),
    ] {
        widget.bg_fill = palette.control_border;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke.color = palette.text;
        widget.corner_radius = 7.into();
        widget.expansion = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(one: Color32, other: Color32) -> f32 {
        let [one, other] = [one, other].map(|color| {
            let linear = egui::Rgba::from(color);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        });
        one.max(other) / one.min(other)
    }

    #[test]
    fn all_text_meets_wcag_aa_contrast() {
        for palette in [&LIGHT, &DARK] {
            assert!(contrast(palette.on_primary, palette.primary) >= 4.5);
            for tone in [Tone::Neutral, Tone::Accent, Tone::Good, Tone::Warning, Tone::Bad] {
                for behind in [palette.card, palette.canvas, palette.sidebar, palette.well, palette.wash(tone)] {
                    assert!(contrast(palette.ink(tone), behind) >= 4.5, "{tone:?} on {behind:?}");
                }
            }
        }
    }
}
