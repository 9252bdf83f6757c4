//! What surrounds every page: the sidebar, warnings that concern them all, and passing messages.

use eframe::egui::accesskit::Live;
use eframe::egui::{self, Align, Align2, Frame, Id, Layout, Margin, Rect, Sense, Stroke, Ui, UiBuilder, vec2};
use studlink_core::control::Command;

use super::actions::Action;
use super::look::{self, Button, Palette, Text, Tone};
use super::{Intent, Page, View};
use crate::condition::{self, AFTERGLOW, Condition, State};

const SIDEBAR_WIDTH: f32 = 200.0;
const FOOT_HEIGHT: f32 = 52.0;
const MAX_PAGE_WIDTH: f32 = 860.0;

pub fn sidebar(ui: &mut Ui, view: &View, current: Page) {
    let frame = Frame::new().fill(Palette::of(ui).sidebar).inner_margin(Margin::symmetric(12, 16));
    egui::Panel::left("sidebar")
        .exact_size(SIDEBAR_WIDTH)
        .resizable(false)
        .show_separator_line(false)
        .frame(frame)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(3.0);
                look::logo(ui, 32.0);
                Text::heading("Studlink", 17.0).show(ui);
            });
            ui.add_space(14.0);
            egui::ScrollArea::vertical()
                .max_height(ui.available_height() - FOOT_HEIGHT - 6.0)
                .min_scrolled_height(0.0)
                .show(ui, |ui| {
                    for page in Page::ALL {
                        let (glyph, title) = page.sign();
                        if look::nav_item(ui, glyph, title, page == current, page.waiting(view)) {
                            view.send(Intent::Go(page));
                        }
                    }
                });
            let foot = Rect::from_min_max(
                ui.max_rect().left_bottom() + vec2(8.0, -FOOT_HEIGHT),
                ui.max_rect().max - vec2(4.0, 0.0),
            );
            condition_ui(&mut ui.new_child(UiBuilder::new().max_rect(foot)), view);
        });
}

fn condition_ui(ui: &mut Ui, view: &View) {
    let Condition { state, line } = match view.crashed {
        true => Condition { state: State::Problem, line: "Stopped".to_owned() },
        false => Condition::of(view.status),
    };
    // There is no room here for what it is.
    let line = if state == State::Asking { "Needs your approval".to_owned() } else { line };
    let tone = match state {
        State::Waiting => Tone::Neutral,
        State::Connected => Tone::Good,
        State::Working => Tone::Accent,
        State::Paused | State::Asking => Tone::Warning,
        State::Problem => Tone::Bad,
    };
    if state == State::Working {
        ui.ctx().request_repaint_after(AFTERGLOW);
    }
    ui.horizontal(|ui| {
        let (dot, _) = ui.allocate_exact_size(vec2(8.0, 18.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.0, Palette::of(ui).ink(tone));
        Text::note(line).one_line().show(ui);
    });
    look::row(
        ui,
        |ui| drop(Text::note("Pause all agents").show(ui)),
        |ui| {
            if let Some(paused) = look::switch(ui, "Pause all agents", view.status.paused) {
                view.command(Command::Pause { paused });
            }
        },
    );
}

pub fn page(ui: &mut Ui, view: &View, page: Page, contents: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::default().frame(Frame::new().fill(Palette::of(ui).canvas)).show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(page.sign().1).auto_shrink(false).show(ui, |ui| {
            let side = ((ui.available_width() - MAX_PAGE_WIDTH) / 2.0).max(28.0).round();
            let column = ui.available_rect_before_wrap().shrink2(vec2(side, 0.0));
            ui.scope_builder(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Min)), |ui| {
                ui.add_space(22.0);
                ui.push_id("warnings", |ui| warnings(ui, view, page));
                // These can still say what is wrong.
                let is_live = !view.crashed || matches!(page, Page::Doctor | Page::Help);
                ui.push_id(page.sign().1, |ui| ui.add_enabled_ui(is_live, contents));
                ui.add_space(16.0);
            });
        });
    });
}

fn warnings(ui: &mut Ui, view: &View, page: Page) {
    if let Some(first) = view.status.approvals.first().filter(|_| page != Page::Approvals && !view.crashed) {
        look::banner(ui, Tone::Warning, &condition::request(&first.question), "", |ui| {
            if Button::primary("Review").clicked(ui) {
                view.send(Intent::Go(Page::Approvals));
            }
        });
    }
    if view.crashed {
        look::banner(
            ui,
            Tone::Bad,
            "Studlink stopped unexpectedly",
            "Unsaved work on place files is kept, and Files offers it again.",
            |ui| {
                if Button::primary("Start it again").clicked(ui) {
                    view.act(Action::StartService);
                }
            },
        );
    } else if let Some(error) = &view.status.endpoint.error {
        let detail = "Neither Studio nor your AI clients can connect. A new port reaches the plugin and their configs \
                      by itself.";
        look::banner(ui, Tone::Bad, &error.message, detail, |ui| {
            if Button::primary("Use a free port").clicked(ui) {
                view.act(Action::FreePort);
            }
        });
    } else if view.status.paused {
        look::banner(ui, Tone::Warning, "All agents are paused", "Their calls are refused until you resume.", |ui| {
            if Button::new("Resume").clicked(ui) {
                view.command(Command::Pause { paused: false });
            }
        });
    }
}

pub fn toast(ui: &Ui, text: &str) {
    let palette = Palette::of(ui);
    let area = egui::Area::new(Id::unique(("toast", text))).order(egui::Order::Tooltip).interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, vec2(SIDEBAR_WIDTH / 2.0, -20.0)).default_width(480.0).show(ui.ctx(), |ui| {
        let frame = Frame::new().fill(palette.wash(Tone::Accent)).stroke(Stroke::new(1.0, palette.primary));
        frame.shadow(ui.visuals().popup_shadow).corner_radius(10).inner_margin(Margin::symmetric(16, 10)).show(
            ui,
            |ui| {
                let shown = Text::body(text).show(ui);
                ui.ctx().accesskit_node_builder(shown.id, |node| node.set_live(Live::Polite));
            },
        );
    });
}
