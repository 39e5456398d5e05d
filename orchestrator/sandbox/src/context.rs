//! The part of a host that every kind of reactor uses.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use tempfile::TempDir;

use crate::fault::HostFault;
use crate::limits::SandboxPolicy;
use crate::workspace::Workspace;

/// The variable that names features to do without, separated by commas.
const WITHOUT: &str = "MAZEARENA_WITHOUT";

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

/// The features, warnings and temporary folders of a host, on any system.
pub(crate) struct HostContext {
    disabled_features: String,
    warnings_given: Mutex<BTreeSet<String>>,
    pub workspace: Workspace,
}

impl HostContext {
    pub fn from_environment() -> HostContext {
        HostContext {
            disabled_features: std::env::var(WITHOUT).unwrap_or_default(),
            warnings_given: Mutex::default(),
            workspace: Workspace::default(),
        }
    }

    /// Whether `feature` may be used, if the system has it.
    pub fn is_enabled(&self, feature: Feature) -> bool {
        let mut disabled = self.disabled_features.split(',');
        !disabled.any(|name| name.trim() == feature.name())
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

    pub fn temporary_folder(&self) -> Result<TempDir, HostFault> {
        self.workspace
            .folder_on_disk()
            .map_err(HostFault::cannot("make a temporary folder"))
    }
}
