//! Failures that are the host's.

use std::fmt;

/// A failure of the host. No bot is to blame, and the match has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostFault(pub String);

impl HostFault {
    /// For `map_err`: says what could not be done, and why.
    pub fn cannot<E: fmt::Display>(action: &str) -> impl Fn(E) -> HostFault + '_ {
        move |error| HostFault(format!("can't {action}: {error}"))
    }
}
