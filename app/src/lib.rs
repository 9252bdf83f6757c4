//! The Studlink app: its command line, tray icon and window.

pub mod cli;
pub mod demo;
