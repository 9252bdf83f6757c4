//! What goes wrong in hours of real use: cut links, kills, full disks and input past the limits.

#[cfg(target_os = "linux")]
mod limits;
mod model;
#[cfg(target_os = "linux")]
mod saving;
mod soak;
