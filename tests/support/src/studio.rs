//! A stand-in for Roblox Studio: the place host's engine on a thread of the test, with the real
//! plugin. Like Studio, it outlives the service.

use serde_json::Value as Json;
use studlink_formats::Document;
use studlink_plugin::Config;
use studlink_vm::{Engine, EngineHandle, Limits, Options, Place};

use crate::{App, wait_for};

pub struct Studio {
    pub engine: EngineHandle,
    pub place: Place,
    /// Empty until the plugin has connected.
    pub id: String,
}

impl Studio {
    /// An empty place with no plugin loaded, which may reach `port`.
    pub fn new(port: u16) -> Self {
        // Studio has no limits of its own to fall back on.
        Self::with(Options { port, limits: Limits::OFF, ..Options::default() }, studlink_vm::new_place())
    }

    pub fn with(mut options: Options, document: Document) -> Self {
        crate::stand_ins::add_to(&mut options);
        let engine = Engine::spawn(options);
        let place = engine.open(document, "Place1").unwrap();
        Self { engine, place, id: String::new() }
    }

    /// Runs Luau as the user would in the command bar, and gives its first return value.
    #[track_caller]
    pub fn eval(&self, luau: &str) -> Json {
        match self.place.eval(luau) {
            Ok(value) => value,
            Err(error) => panic!("{error}\nin: {luau}"),
        }
    }

    /// Loads the plugin, or loads it anew, and waits until the service lists it.
    pub fn connect(&mut self, app: &App) {
        self.connect_as(app, Config::new(app.port, &app.secret()));
    }

    /// Loads the plugin anew, and has the old one's goodbye arrive, so that the service does not wait for its return.
    pub fn reload(&mut self, app: &App) {
        self.eval("host.studio.sendsAtOnce = true");
        self.connect(app);
    }

    /// Saves and closes the place, restarts the service, and opens the place again as the test client's target.
    pub fn restart_with(&mut self, app: &mut App) {
        let contents = self.place.call(|model| model.snapshot().0).unwrap();
        app.kill();
        self.place.close();
        app.restart();
        *self = Self::with(Options { port: app.port, ..Options::default() }, contents.into());
        self.connect(app);
        app.call("set_active_studio", serde_json::json!({ "studioId": self.id }));
    }

    pub fn connect_as(&mut self, app: &App, plugin: Config) {
        let ids = || app.status().places.into_iter().map(|place| place.info.studio_id);
        let before: Vec<String> = ids().collect();
        self.place.load_plugin(plugin.model()).unwrap();
        self.id = wait_for("the plugin to connect", || ids().find(|id| !before.contains(id)));
    }
}

impl App {
    /// A connected Studio with an empty place.
    pub fn studio(&self) -> Studio {
        self.studio_after("")
    }

    /// As `studio`, with `luau` run before the plugin loads.
    pub fn studio_after(&self, luau: &str) -> Studio {
        let mut studio = Studio::new(self.port);
        if !luau.is_empty() {
            studio.eval(luau);
        }
        studio.connect(self);
        studio
    }

    pub fn secret(&self) -> String {
        self.settings().load().unwrap().secret.clone()
    }
}
