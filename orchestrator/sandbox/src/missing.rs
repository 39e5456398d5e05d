//! What a host's sandbox lacks.

use serde::Serialize;

/// A protection that bots do not get on this host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MissingProtection {
    /// As a log would list it, or else a word of the same kind.
    pub name: &'static str,
    /// What follows from being without it.
    pub effect: &'static str,
    /// The command, or the change to the host, that turns it on.
    pub remedy: String,
}
