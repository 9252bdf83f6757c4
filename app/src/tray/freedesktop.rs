//! Linux desktops, where icons and notifications travel over D-Bus and need no windowing loop.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use zbus::blocking::{Connection, Proxy};
use zbus::zvariant::Value;

use super::Tray;

pub(super) fn event_loop(tray: &mut Tray) -> anyhow::Result<()> {
    let (sender, events) = mpsc::channel();
    tray.start(Arc::new(move |event| drop(sender.send(event))));
    while tray.handle(events.recv()?).is_continue() {}
    Ok(())
}

/// Whether anything draws tray icons. Making one succeeds even where nothing does, as on plain GNOME.
pub fn shows_icons() -> bool {
    const WATCHER: &str = "org.kde.StatusNotifierWatcher";
    let ask = || {
        Proxy::new(&Connection::session()?, WATCHER, "/StatusNotifierWatcher", WATCHER)?
            .get_property("IsStatusNotifierHostRegistered")
    };
    ask().unwrap_or(false)
}

pub(super) fn notify(title: &str, body: &str) {
    const SERVICE: &str = "org.freedesktop.Notifications";
    // The body is markup.
    let body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (actions, hints) = (Vec::<String>::new(), HashMap::<String, Value>::new());
    let notification = ("Studlink", 0_u32, "studlink", title.to_owned(), body, actions, hints, -1_i32);
    std::thread::spawn(move || {
        let path = "/org/freedesktop/Notifications";
        let sent = Connection::session()
            .and_then(|bus| bus.call_method(Some(SERVICE), path, Some(SERVICE), "Notify", &notification));
        if let Err(cause) = sent {
            tracing::warn!("no notification: {cause}");
        }
    });
}
