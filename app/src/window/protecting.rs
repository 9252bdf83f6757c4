//! Walking through a place to choose the folders and scripts that agents may not change.

use eframe::egui::{ScrollArea, Ui};
use studlink_core::control::{Child, Command, OpenPlace};

use super::fetched::Fetched;
use super::look::{self, Button, Text};
use super::{View, words};
use crate::condition::seen;

pub struct Explorer {
    studio_id: String,
    /// The paths that lead to what is listed.
    trail: Vec<String>,
    children: Fetched<Vec<Child>>,
}

impl Explorer {
    pub fn new(place: &OpenPlace) -> Self {
        Self { studio_id: place.info.studio_id.clone(), trail: Vec::new(), children: Fetched::default() }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        let Some(place) = view.editable().find(|place| place.info.studio_id == self.studio_id) else {
            return ui.close();
        };
        let (parent, depth) = (self.trail.last().cloned(), self.trail.len());
        ui.add_space(8.0);
        look::row(
            ui,
            |ui| drop(Text::strong(seen(parent.as_ref().unwrap_or(&place.info.place_name))).one_line().show(ui)),
            |ui| {
                if Button::new("Up").enabled(depth > 0).clicked(ui) {
                    self.trail.pop();
                }
            },
        );
        let answer = self.children.get(view, Command::Explore { studio_id: self.studio_id.clone(), parent });
        ui.spacing_mut().scroll.floating = false;
        ScrollArea::vertical().id_salt(depth).max_height(250.0).auto_shrink(false).show(ui, |ui| {
            match answer.as_deref() {
                Some(Ok(children)) if children.is_empty() => {
                    drop(Text::note("It holds no folder, model or script.").show(ui))
                }
                Some(Ok(children)) => children.iter().for_each(|child| self.child_ui(ui, view, place, child)),
                Some(Err(error)) => words::show_error(ui, error),
                None => {}
            }
        });
        if self.trail.len() != depth {
            self.children = Fetched::default();
        }
    }

    fn child_ui(&mut self, ui: &mut Ui, view: &View, place: &OpenPlace, child: &Child) {
        let name = seen(&child.name);
        look::row(
            ui,
            |ui| {
                if Button::quiet(&name).named(format!("Look in {name}")).clicked(ui) {
                    self.trail.push(child.path.clone());
                }
            },
            |ui| {
                Text::note(&child.class_name).show(ui);
                if let Some(is_protected) =
                    look::switch(ui, &format!("Protect {name}"), place.protected.contains(&child.path))
                {
                    view.command(Command::Protect {
                        studio_id: self.studio_id.clone(),
                        path: child.path.clone(),
                        is_protected,
                    });
                }
                ui.add_space(6.0);
            },
        );
    }
}
