//! Someone at the real window's code, who finds things as a screen reader does. No display is needed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use eframe::egui::{self, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use studlink::login::LoginItem;
use studlink::window::{Surroundings, Window};
use studlink_core::setup::system::Os;
use studlink_core::setup::{Installer, System};
use studlink_testkit::{Sandbox, wait_until};

/// Stands in for the system's login item, which the test's own process would set for the real user.
pub struct LoginFile(PathBuf);

impl LoginFile {
    pub fn of(sandbox: &Sandbox) -> Self {
        Self(sandbox.root().join("login-item"))
    }
}

impl LoginItem for LoginFile {
    fn is_enabled(&self) -> bool {
        std::fs::read_to_string(&self.0).is_ok_and(|text| text == "true")
    }

    fn set_enabled(&self, enabled: bool) -> anyhow::Result<()> {
        Ok(std::fs::write(&self.0, enabled.to_string())?)
    }
}

pub struct User {
    pub harness: Harness<'static, Option<Window>>,
}

impl User {
    /// On a pretend Windows with a tray, whose file dialogs never show, so that paths are typed.
    pub fn at(sandbox: &Sandbox) -> Self {
        Self::with_tray(sandbox, || true)
    }

    pub fn with_tray(sandbox: &Sandbox, has_tray: fn() -> bool) -> Self {
        let program = sandbox.command(&[]).get_program().into();
        let system = System { os: Os::Windows, home: sandbox.root(), variables: BTreeMap::new(), program };
        let (installer, login) = (Installer::new(system, sandbox.home()), Box::new(LoginFile::of(sandbox)));
        let surroundings = Surroundings { installer, picker: |_| None, has_tray, login };
        let frame = |ui: &mut egui::Ui, window: &mut Option<Window>| {
            if let Some(window) = window {
                window.think(ui.ctx());
                window.draw(ui);
            }
        };
        let mut harness = Harness::builder()
            .with_size([920.0, 2400.0])
            .allow_missing_glyphs()
            .with_accessibility_check(true)
            .build_ui_state(frame, None);
        *harness.state_mut() = Some(Window::new(&harness.ctx, surroundings).unwrap());
        Self { harness }
    }

    /// Draws frames until `holds`.
    #[track_caller]
    pub fn waits(&mut self, what: &str, mut holds: impl FnMut(&Harness<'static, Option<Window>>) -> bool) {
        wait_until(what, || {
            self.harness.step();
            holds(&self.harness)
        });
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.waits(text, |window| window.query_all_by_label_contains(text).next().is_some());
        self
    }

    #[track_caller]
    pub fn sees_no(&mut self, text: &str) -> &mut Self {
        self.waits(&format!("no {text}"), |window| window.query_all_by_label_contains(text).next().is_none());
        self
    }

    #[track_caller]
    pub fn clicks(&mut self, name: &str) -> &mut Self {
        self.control(name).click_accesskit();
        self.harness.run_steps(2);
        self
    }

    /// Tabs to the control, and presses Enter.
    #[track_caller]
    pub fn keys_to(&mut self, name: &str) -> &mut Self {
        for _ in 0..400 {
            if self.control(name).is_focused() {
                self.harness.key_press(egui::Key::Enter);
                self.harness.run_steps(2);
                return self;
            }
            self.harness.key_press(egui::Key::Tab);
            self.harness.step();
        }
        panic!("Tab never reached {name}");
    }

    #[track_caller]
    pub fn types(&mut self, field: &str, text: &str) -> &mut Self {
        self.control(field).focus();
        self.harness.step();
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.control(field).type_text(text);
        self.harness.step();
        self
    }

    /// The text that `name` puts on the clipboard.
    #[track_caller]
    pub fn copies(&mut self, name: &str) -> String {
        self.control(name).click_accesskit();
        let mut copied = None;
        self.waits("the clipboard", |window| {
            for command in &window.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    copied = Some(text.clone());
                }
            }
            copied.is_some()
        });
        copied.unwrap()
    }

    /// The one control of exactly this name.
    #[track_caller]
    pub fn control(&mut self, name: &str) -> Node<'_> {
        let is_control = |node: &Node| {
            !node.accesskit_node().is_disabled()
                && !matches!(node.accesskit_node().role(), Role::Label | Role::Heading | Role::TextRun)
        };
        self.waits(name, |window| window.query_all_by_label(name).filter(is_control).count() == 1);
        let named = move |node: &egui_kittest::kittest::AccessKitNode| node.label().as_deref() == Some(name);
        self.harness.root().children_recursive().find(|node| named(&node.accesskit_node()) && is_control(node)).unwrap()
    }
}

impl Drop for User {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let nodes = self.harness.root().children_recursive();
            let texts = nodes.filter_map(|node| node.accesskit_node().label().or(node.value()));
            eprintln!("The window shows: {:?}", texts.collect::<Vec<_>>());
        }
    }
}
