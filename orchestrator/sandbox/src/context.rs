//! The part of a host that every kind of reactor uses.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::descriptors::DescriptorBudget;
use crate::fault::HostFault;
use crate::folders::TemporaryFolder;
use crate::limits::SandboxPolicy;
use crate::workspace::Workspace;

/// The variable that names features to do without, separated by commas.
const WITHOUT: &str = "MAZEARENA_WITHOUT";
/// The command that turns those features on again.
pub(crate) const UNSET_WITHOUT: &str = "unset MAZEARENA_WITHOUT";

/// Something that a host may lack, and that can be turned off to try the fallback.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Feature {
    Linux,
    Namespaces,
    NetworkNamespaces,
    Cgroups,
    Landlock,
    FileEvents,
}

impl Feature {
    /// Its name in [`WITHOUT`].
    fn name(self) -> &'static str {
        match self {
            Feature::Linux => "linux",
            Feature::Namespaces => "namespaces",
            Feature::NetworkNamespaces => "network",
            Feature::Cgroups => "cgroups",
            Feature::Landlock => "landlock",
            Feature::FileEvents => "events",
        }
    }
}

/// The features, warnings, temporary folders and descriptors of a host, on any system.
pub(crate) struct HostContext {
    disabled_features: String,
    warnings_given: Mutex<BTreeSet<String>>,
    pub workspace: Workspace,
    pub descriptors: DescriptorBudget,
}

impl HostContext {
    pub fn from_environment() -> HostContext {
        HostContext {
            disabled_features: std::env::var(WITHOUT).unwrap_or_default(),
            warnings_given: Mutex::default(),
            workspace: Workspace::default(),
            descriptors: DescriptorBudget::new(raise_descriptor_limit()),
        }
    }

    /// Whether `feature` may be used, if the system has it.
    pub fn is_enabled(&self, feature: Feature) -> bool {
        !self.disabled_names().any(|name| name == feature.name())
    }

    /// The first version of Landlock that is to be done without, as in `landlock-3`.
    #[cfg(target_os = "linux")]
    pub fn first_disabled_landlock(&self) -> Option<u8> {
        self.disabled_names()
            .find_map(|name| name.strip_prefix("landlock-")?.parse().ok())
    }

    fn disabled_names(&self) -> impl Iterator<Item = &str> {
        self.disabled_features.split(',').map(str::trim)
    }

    pub fn warn_once(&self, message: &str) {
        let is_new = self
            .warnings_given
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(message.into());
        if is_new {
            tracing::warn!("{message}");
        }
    }

    /// Refuses, warns or goes on, as `policy` says, on a host that lacks a protection.
    pub fn report_missing_protection(
        &self,
        policy: SandboxPolicy,
        explanation: &str,
    ) -> Result<(), HostFault> {
        match policy {
            SandboxPolicy::Require => Err(HostFault(format!(
                "the rules require the sandbox, but {explanation}"
            ))),
            SandboxPolicy::Auto => {
                self.warn_once(explanation);
                Ok(())
            }
            SandboxPolicy::Off => Ok(()),
        }
    }

    pub fn temporary_folder(&self) -> Result<TemporaryFolder, HostFault> {
        self.workspace
            .folder_on_disk()
            .map_err(HostFault::cannot("make a temporary folder"))
    }
}

/// Raises the limit on descriptors as far as it goes, and returns it. A soft limit of 1,024 is
/// common, and too few for many matches at once.
#[cfg(unix)]
fn raise_descriptor_limit() -> usize {
    use rustix::process::{Resource, getrlimit, setrlimit};
    /// macOS refuses more than its `OPEN_MAX`, even where it says that there is no limit.
    const MOST: u64 = if cfg!(target_os = "macos") {
        10_240
    } else {
        1 << 16
    };

    let mut limit = getrlimit(Resource::Nofile);
    limit.current = Some(limit.maximum.unwrap_or(MOST).min(MOST));
    _ = setrlimit(Resource::Nofile, limit);
    getrlimit(Resource::Nofile).current.unwrap_or(MOST) as usize
}

#[cfg(not(unix))]
fn raise_descriptor_limit() -> usize {
    usize::MAX
}
