//! Starts, moves and stops the service.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::instance::Instance;
use super::{Endpoint, PortSource, QuitMark, routes};
use crate::loopback::{self, Listening};
use crate::runtime::Runtime;
use crate::setup::{Home, Installer, Limits, System};
use crate::sync::lock;
use crate::toolkit::Services;
use crate::{Result, bridge, gox, mcp, secrets};

/// On macOS the plugin is in Documents, where a privacy prompt holds up a read until the user answers.
const REFRESH_TIME: Duration = Duration::from_secs(3);

pub struct Options {
    pub home: Home,
    /// Overrides the port in the settings.
    pub port: Option<(u16, PortSource)>,
    /// Studlink's own, which place hosts and the type checker are started from.
    pub program: PathBuf,
    pub limits: Limits,
    /// The computer whose plugin and client configs follow the port. With none, they are left alone.
    pub system: Option<System>,
    /// A pack that applies on top of the access levels and of the one in the settings.
    pub policy: Option<PathBuf>,
}

/// Its time limits run on the clock of the Tokio runtime that starts it, which a test can move.
pub struct Service {
    pub runtime: Arc<Runtime>,
    system: Option<System>,
    held: Mutex<Held>,
    pub(super) quit: CancellationToken,
}

/// Everything that is given up on stopping.
struct Held {
    endpoint: Endpoint,
    main: Option<Listening>,
    control: Option<Listening>,
    instance: Option<Instance>,
}

pub(super) fn new_runtime(services: Services, policy: Option<PathBuf>) -> Arc<Runtime> {
    Runtime::new(services, policy, gox::ADAPTER)
}

impl Service {
    /// Fails with `ALREADY_RUNNING` if this user has a service. It succeeds when the MCP port
    /// cannot be bound, so that the user can choose another: see [`Endpoint::error`].
    pub async fn start(options: Options) -> Result<Arc<Self>> {
        let instance = Instance::claim(&options.home).await?;
        let runtime = new_runtime(Services::new(options.home, options.program, options.limits)?, options.policy);
        let recalling = runtime.clone();
        tokio::task::spawn_blocking(move || recalling.recall());

        let saved = (runtime.services.settings.load()?.port(), PortSource::Settings);
        let (port, source) = options.port.unwrap_or(saved);
        let (endpoint, main) = match listen(&runtime, port).await {
            Ok(main) => (Endpoint { port: main.port, source, error: None }, Some(main)),
            Err(error) => (Endpoint { port, source, error: Some(error) }, None),
        };
        tracing::info!("Studlink {} started: {endpoint:?}", env!("CARGO_PKG_VERSION"));
        let held = Held { endpoint, main, control: None, instance: None };
        let service =
            Arc::new(Self { runtime, system: options.system, held: Mutex::new(held), quit: CancellationToken::new() });

        QuitMark::clear(service.services().settings.home());
        tokio::spawn(service.quit.clone().run_until_cancelled_owned(service.runtime.clone().enforce_restrictions()));

        let token = secrets::random_hex(32);
        let control = loopback::listen(0, |_| routes::router(service.clone(), token.clone())).await?;
        instance.publish(control.port, token)?;
        {
            let mut held = lock(&service.held);
            (held.control, held.instance) = (Some(control), Some(instance));
        }
        if let Endpoint { port, error: None, .. } = service.endpoint() {
            service.refresh_installs(port).await;
        }
        Ok(service)
    }

    pub fn services(&self) -> &Services {
        &self.runtime.services
    }

    pub fn endpoint(&self) -> Endpoint {
        lock(&self.held).endpoint.clone()
    }

    /// Listens on `port` from now on, and after the next start. If it cannot, nothing changes.
    /// Plugins that are connected stay so. Port 0 takes a free one.
    pub async fn move_to(&self, port: u16) -> Result<Endpoint> {
        let now = self.endpoint();
        let main = match now.error.is_none() && now.port == port {
            true => None,
            false => Some(listen(&self.runtime, port).await?),
        };
        let port = main.as_ref().map_or(port, |main| main.port);
        self.services().settings.update(|settings| settings.port = Some(port))?;

        self.refresh_installs(port).await;

        let left = {
            let mut held = lock(&self.held);
            held.endpoint = Endpoint { port, source: PortSource::Settings, error: None };
            main.and_then(|main| held.main.replace(main))
        };
        if let Some(left) = left {
            left.close().await;
        }
        self.services().changes.announce();
        Ok(self.endpoint())
    }

    /// Returns once someone has asked the service to quit. Its owner then calls `stop`.
    pub async fn quit_requested(&self) {
        self.quit.cancelled().await;
    }

    /// Returns once unsaved work is in recovery files and another service may start.
    pub async fn stop(&self) {
        // One that gives up for want of its port was not told to stop.
        if self.quit.is_cancelled() || self.endpoint().error.is_none() {
            QuitMark::leave(self.services().settings.home());
        }
        self.quit.cancel();
        let main = lock(&self.held).main.take();
        if let Some(main) = main {
            main.close().await;
        }
        self.services().hosts.stop_all().await;
        let mut held = lock(&self.held);
        (held.control, held.instance) = (None, None);
        tracing::info!("stopped");
    }

    /// Carries the port, and this build of the plugin, to all that we installed. Doctor shows what is left behind.
    async fn refresh_installs(&self, port: u16) {
        let Some(system) = self.system.clone() else {
            return;
        };
        let installer = Installer::new(system, self.services().settings.home().clone());
        let (done, finished) = oneshot::channel();
        // Not a blocking task, for which the runtime would wait when it stops.
        std::thread::spawn(move || {
            installer.refresh(port).iter().for_each(|fault| tracing::warn!("{fault}"));
            done.send(())
        });
        let _ = tokio::time::timeout(REFRESH_TIME, finished).await;
    }
}

async fn listen(runtime: &Arc<Runtime>, port: u16) -> Result<Listening> {
    let routes = |port| mcp::router(runtime.clone()).merge(bridge::router(runtime.services.bridge.clone(), port));
    loopback::listen(port, routes).await
}
