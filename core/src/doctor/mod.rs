//! Finds out why a client cannot reach Studio, and what to do about it.

mod finding;

use std::sync::Arc;

pub use self::finding::{Finding, Fix, Health};
use crate::bridge::{Context, Transport};
use crate::control::Status;
use crate::place::count;
use crate::setup::clients::{
    BUILT_IN_NAME, COMMAND_LINE_CLIENT, ClientStatus, ConfigStatus, EntryState, KnownClient, SERVER_NAME,
};
use crate::setup::plugin::{PluginState, PluginStatus};
use crate::setup::{Installer, Settings};
use crate::{Error, Result};

/// What the files on this computer say.
#[derive(Debug, Clone)]
pub struct Inspection {
    pub settings: Result<Arc<Settings>>,
    pub plugin: Result<PluginStatus>,
    pub clients: Result<Vec<ClientStatus>>,
}

/// What the service says, or else why it could not start on its port.
pub enum ServiceState<'a> {
    Running(&'a Status),
    Stopped { port_fault: Option<Error> },
}

impl Inspection {
    pub fn of(installer: &Installer, port: u16) -> Self {
        Self {
            settings: installer.settings.load(),
            plugin: installer.plugin_status(None, port),
            clients: installer.client_statuses(port),
        }
    }

    /// Whether a client has a working entry, or a token for a config that we do not manage.
    pub fn has_client(&self) -> bool {
        let mut names = self.settings.iter().flat_map(|settings| settings.clients.keys());
        self.clients.iter().flatten().any(ClientStatus::is_added)
            || names.any(|name| KnownClient::find(name).is_none() && name != COMMAND_LINE_CLIENT)
    }

    pub fn diagnose(&self, service: &ServiceState) -> Vec<Finding> {
        let mut findings = service_findings(service);
        if let Err(error) = &self.settings {
            findings.push(Finding::error("Settings", error));
            return findings;
        }
        findings.push(self.plugin_finding());
        findings.extend(self.client_findings());
        if let ServiceState::Running(status) = service {
            findings.extend(studio_findings(status));
        }
        findings
    }

    fn plugin_finding(&self) -> Finding {
        let plugin = match &self.plugin {
            Ok(plugin) => plugin,
            Err(error) => {
                return Finding::error("Plugin", error).fixed_by(Fix::ChoosePluginsFolder);
            }
        };
        let message = format!("The plugin {}: {}", plugin.state.describe(), plugin.file.display());
        match plugin.state {
            PluginState::Current => Finding::good("Plugin", message),
            _ => Finding::fault("Plugin", message, "Install the plugin, then restart Studio.")
                .fixed_by(Fix::InstallPlugin),
        }
    }

    fn client_findings(&self) -> Vec<Finding> {
        let statuses = match &self.clients {
            Ok(statuses) => statuses,
            Err(error) => return vec![Finding::error("Clients", error)],
        };
        let each = statuses
            .iter()
            .flat_map(|status| status.configs.iter().filter_map(move |config| config_finding(status, config)));
        let mut findings: Vec<_> = each.collect();
        findings.extend(statuses.iter().filter(|status| status.is_added()).filter_map(built_in_finding));
        if !self.has_client() && findings.iter().all(|finding| finding.health != Health::Fault) {
            findings.push(
                Finding::fault("Clients", "No AI client has been added.", "Add the one that you use.")
                    .fixed_by(Fix::ChooseClient),
            );
        }
        findings
    }
}

fn service_findings(service: &ServiceState) -> Vec<Finding> {
    let status = match service {
        ServiceState::Running(status) => status,
        ServiceState::Stopped { port_fault } => {
            let stopped = Finding::fault("Service", "Studlink is not running.", "Start the app.").fixed_by(Fix::Start);
            return std::iter::once(stopped)
                .chain(port_fault.iter().map(|error| Finding::error("Port", error)))
                .collect();
        }
    };
    let mut findings = vec![match status.endpoint.url() {
        Ok(url) => Finding::good("Port", format!("Studlink {} listens at {url}", status.version)),
        Err(error) => Finding::error("Port", &error).fixed_by(Fix::FreePort),
    }];
    if status.paused {
        findings.push(
            Finding::note("Service", "All agents are paused.", "Resume them in the window or the tray menu.")
                .fixed_by(Fix::Resume),
        );
    }
    findings.extend(status.problems.iter().map(|problem| Finding::error("Service", problem)));
    let warnings = status.policy.iter().flat_map(|pack| &pack.warnings);
    findings
        .extend(warnings.map(|warning| Finding::note("Policy", warning, "Check that the pack says what you mean.")));
    findings
}

fn config_finding(status: &ClientStatus, config: &ConfigStatus) -> Option<Finding> {
    let (client, file) = (status.client, config.file.display());
    let finding = match &config.state {
        EntryState::Absent => return None,
        EntryState::Current => {
            return Some(Finding::good(client.title, format!("Its entry is up to date: {file}")));
        }
        // A config that was never ours stops nothing of ours.
        EntryState::Unreadable(error) if status.access.is_none() => {
            return Some(Finding { health: Health::Note, ..Finding::error(client.title, error) });
        }
        EntryState::Unreadable(error) => return Some(Finding::error(client.title, error)),
        EntryState::Stale => Finding::fault(
            client.title,
            format!("Its entry has an old port, key or program: {file}"),
            "Add it again, then restart it.",
        ),
        EntryState::Lost => Finding::fault(
            client.title,
            format!("Its entry has been taken out of {file}"),
            "Quit it, so that it cannot write over the file, and add it again.",
        ),
        EntryState::Foreign => {
            let message = format!("Its \"{SERVER_NAME}\" server is not Studlink: {file}");
            Finding::note(client.title, message, "To use Studlink there, add it and agree to replace that server.")
        }
    };
    Some(finding.fixed_by(Fix::AddClient(client)))
}

fn built_in_finding(status: &ClientStatus) -> Option<Finding> {
    let file = status.configs.iter().find(|config| config.has_built_in)?.file.display();
    let message = format!(
        "It also has Roblox's own \"{BUILT_IN_NAME}\" server, whose tools skip Studlink's approvals and history: {file}"
    );
    Some(Finding::note(status.client.title, message, "To have every edit go through Studlink, turn that server off."))
}

fn studio_findings(status: &Status) -> Vec<Finding> {
    let mut findings = Vec::new();
    if status.foreign_plugin {
        let message = "A plugin from another install of Studlink is trying to connect.";
        findings.push(
            Finding::fault("Studio", message, "Install the plugin again, then restart Studio.")
                .fixed_by(Fix::InstallPlugin),
        );
    }
    for info in status.places.iter().map(|place| &place.info).filter(|info| info.context == Context::Edit) {
        let name = &info.place_name;
        findings.push(if info.mismatch().is_some() {
            let message = format!("{name} still runs another build of the plugin ({}).", info.plugin_version);
            Finding::fault("Studio", message, "Restart Studio. It loads the installed plugin when it starts.")
        } else if !info.connected {
            Finding::note(
                "Studio",
                format!("{name} has lost its link."),
                "It comes back by itself, unless Studio is busy or closed.",
            )
        } else if info.transport == Transport::Poll {
            Finding::note(
                "Studio",
                format!("{name} is connected by polling, which is slower."),
                "Update Studio, or close other Studio windows and plugins that hold WebSockets.",
            )
        } else {
            Finding::good("Studio", format!("{name} is connected."))
        });
    }
    if findings.is_empty() {
        let remedy = "Open a place in Studio; restart Studio if it was open when the plugin was installed. Its \
                      Plugins tab should then have a Studlink button, whose panel says what is wrong.";
        findings.push(Finding::note("Studio", "No Studio is connected.", remedy));
    }
    if let Some(failures @ 1..) = status.selftest_failures {
        let message = format!("Studio failed {} of the self-test.", count(failures, "check"));
        findings.push(Finding::note(
            "Studio",
            message,
            "The tools that rest on those say so. Run it again for a report.",
        ));
    }
    findings
}
