//! How far a program is contained, and what it may use.

use std::time::Duration;

use serde::Deserialize;

/// How often limits are checked, and so the longest that the referee sleeps.
pub const LIMIT_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Whether bots are contained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxPolicy {
    /// As far as the host allows.
    Auto,
    /// Fully, or the match is not played.
    Require,
    /// Not at all.
    Off,
}

/// What one bot may use of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of memory, over all its processes.
    pub memory: u64,
    /// Processes and threads.
    pub processes: u64,
    /// Bytes that it may add to its folder.
    pub disk: u64,
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Memory,
    Processes,
    Disk,
    /// It has a folder that can't be read, and so could hide anything from the limit on disk.
    UnreadableFolder,
    /// It has filled a disk of the host that is smaller than its limit.
    HostsDisk,
}

/// A limit that a program has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breach {
    pub limit: Limit,
    /// What was allowed: bytes, or processes and threads.
    pub allowed: u64,
}

#[cfg(target_os = "linux")]
impl Limit {
    pub(crate) fn breach(self, limits: &Limits) -> Breach {
        let allowed = match self {
            Limit::Memory => limits.memory,
            Limit::Processes => limits.processes,
            Limit::Disk | Limit::UnreadableFolder | Limit::HostsDisk => limits.disk,
        };
        Breach {
            limit: self,
            allowed,
        }
    }
}
