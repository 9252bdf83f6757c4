//! Revoking a token so that it stays revoked.
//!
//! A stdio entry holds no token and gets one when it starts. One left in a project's config would
//! otherwise undo the removal of its client, and at the default level.

use crate::setup::Installer;
use crate::setup::installs::Installs;
use crate::{Error, Result};

impl Installer {
    /// For a client whose config we do not manage.
    pub fn revoke(&self, name: &str) -> Result<()> {
        self.change_installs(|installs| self.revoke_in(installs, name))
    }

    /// The token that `studlink stdio` uses, made if the client is new.
    pub fn relay_token(&self, name: &str) -> Result<String> {
        if !self.settings.load()?.clients.contains_key(name) && self.installs()?.removed_clients.contains(name) {
            return Err(Error::policy("ACCESS_DENIED", format!("The client {name} has been removed from Studlink."))
                .hint("Add it again in Studlink's window, or run `studlink token --client NAME`."));
        }
        Ok(self.settings.ensure_client(name, None)?.token)
    }

    pub(super) fn revoke_in(&self, installs: &mut Installs, name: &str) -> Result<()> {
        if self.settings.revoke_client(name)? {
            installs.removed_clients.insert(name.to_owned());
        }
        Ok(())
    }
}
