//! Pictures: the logo, and the small icons of `icons/svg/glyphs.svg`.

use eframe::egui::{self, Color32, Id, Rect, Sense, TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, pos2};

use super::{Palette, Tone};

/// In the order of the sheet.
#[derive(Debug, Clone, Copy)]
pub enum Glyph {
    Home,
    Clients,
    Activity,
    File,
    Doctor,
    Settings,
    Shield,
    Check,
    Cross,
    Warning,
    Brick,
    Folder,
    Down,
    Up,
    Clock,
    Changes,
    Help,
    Plus,
    Minus,
    Pencil,
    Arrow,
}

impl Glyph {
    pub fn paint(self, ui: &Ui, center: egui::Pos2, size: f32, color: Color32) {
        let sheet = texture(ui, "glyphs", include_bytes!("../../../../icons/png/glyphs.png"));
        let width = 1.0 / sheet.aspect_ratio();
        let left = f32::from(self as u8) * width;
        let cell = Rect::from_min_max(pos2(left, 0.0), pos2(left + width, 1.0));
        ui.painter().image(sheet.id(), Rect::from_center_size(center, Vec2::splat(size)), cell, color);
    }
}

/// A glyph on a tinted disc.
pub fn badge(ui: &mut Ui, glyph: Glyph, tone: Tone, size: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    let palette = Palette::of(ui);
    ui.painter().circle_filled(rect.center(), size / 2.0, palette.wash(tone));
    glyph.paint(ui, rect.center(), (size * 0.28).round() * 2.0, palette.ink(tone));
}

pub fn logo(ui: &mut Ui, size: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    let logo = texture(ui, "logo", include_bytes!("../../../../icons/png/app-128.png"));
    ui.painter().image(logo.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

fn texture(ui: &Ui, name: &str, png: &[u8]) -> TextureHandle {
    let id = Id::unique(name);
    ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let icon = eframe::icon_data::from_png_bytes(png).unwrap_or_default();
        let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
        let texture = ui.ctx().load_texture(name, egui::ColorImage::from(&icon), smooth);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}
