//! Setting up by clicking and from the terminal: configs, the plugin, the relay and the window.

mod approvals;
mod changes;
mod configs;
mod files;
mod first_start;
mod install;
mod interruptions;
mod neighbours;
mod oversight;
mod panel;
mod paths;
mod place_files;
mod shim;
mod stdio;
mod uninstall;
mod user;
mod window;
