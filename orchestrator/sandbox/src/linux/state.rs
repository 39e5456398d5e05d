//! What all the sandboxes of one process share on Linux.

use std::path::Path;
use std::sync::OnceLock;

use rustix::process::{Resource, getrlimit, setrlimit};

use super::cgroup::CgroupPool;
use super::supervisor::{LauncherPool, StartError};
use crate::context::{Feature, HostContext};
use crate::limits::Limits;

const MAX_DESCRIPTORS: u64 = 1 << 16;

/// What has been found out about the kernel, and the things that sandboxes use in turn.
pub(crate) struct LinuxState {
    pub(super) namespaces: KernelSupport,
    pub(super) network_namespaces: KernelSupport,
    pub(super) launchers: LauncherPool,
    cgroups: OnceLock<Option<CgroupPool>>,
}

impl LinuxState {
    pub fn new(own_program: &Path) -> LinuxState {
        raise_descriptor_limit();
        LinuxState {
            namespaces: KernelSupport::default(),
            network_namespaces: KernelSupport::default(),
            launchers: LauncherPool::new(own_program),
            cgroups: OnceLock::new(),
        }
    }

    /// The source of cgroups, if this process may make any. The first call finds that out, by
    /// making one with `limits`.
    pub(super) fn cgroups(&self, context: &HostContext, limits: Limits) -> Option<&CgroupPool> {
        let cgroups = self.cgroups.get_or_init(|| {
            if !context.is_enabled(Feature::Cgroups) {
                return None;
            }
            // Version 2 needs this process to be alone in its cgroup, and bots that ran with the
            // sandbox off may have left launchers there.
            self.launchers.end_idle();
            CgroupPool::detect(limits)
        });
        cgroups.as_ref()
    }
}

/// A soft limit of 1,024 descriptors is common, and too few for many matches at once.
fn raise_descriptor_limit() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum.map(|maximum| maximum.min(MAX_DESCRIPTORS));
    _ = setrlimit(Resource::Nofile, limit);
}

/// Whether the kernel allows a feature. The first try settles it, so that a later failure is a
/// fault of the host and never a silently weaker sandbox.
#[derive(Default)]
pub(super) struct KernelSupport {
    is_supported: OnceLock<bool>,
}

impl KernelSupport {
    pub fn is_settled(&self) -> bool {
        self.is_supported.get().is_some()
    }

    /// Runs `attempt`, which uses the feature. It is `None` if the kernel does not allow that, and
    /// the caller is to do without.
    pub fn try_using<T>(
        &self,
        attempt: impl FnOnce() -> Result<T, StartError>,
    ) -> Result<Option<T>, StartError> {
        if self.is_supported.get() == Some(&false) {
            return Ok(None);
        }
        match attempt() {
            Ok(value) => {
                _ = self.is_supported.set(true);
                Ok(Some(value))
            }
            Err(error) if !may_be_refusal(&error) => Err(error),
            Err(error) => {
                let has_worked_before = *self.is_supported.get_or_init(|| false);
                if has_worked_before {
                    Err(error)
                } else {
                    Ok(None)
                }
            }
        }
    }
}

/// Whether `error` can mean that a feature is not allowed, and not only that the host is short of
/// something for now.
fn may_be_refusal(error: &StartError) -> bool {
    match error {
        StartError::Launcher(_) => false,
        StartError::System(error) => !matches!(
            error.raw_os_error(),
            Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE)
        ),
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    fn fail_with(errno: i32) -> Result<(), StartError> {
        Err(StartError::System(io::Error::from_raw_os_error(errno)))
    }

    #[test]
    fn a_feature_that_is_refused_at_first_is_not_tried_again() {
        let support = KernelSupport::default();
        assert_eq!(support.try_using(|| fail_with(libc::EPERM)).unwrap(), None);
        assert_eq!(support.try_using(|| Ok(())).unwrap(), None);
    }

    #[test]
    fn a_feature_that_has_worked_is_never_done_without() {
        let support = KernelSupport::default();
        assert_eq!(support.try_using(|| Ok(())).unwrap(), Some(()));
        assert!(support.try_using(|| fail_with(libc::EPERM)).is_err());
    }

    #[test]
    fn a_shortage_or_a_failed_launcher_settles_nothing() {
        let support = KernelSupport::default();
        assert!(support.try_using(|| fail_with(libc::ENOMEM)).is_err());
        let no_launcher = StartError::Launcher(io::ErrorKind::NotFound.into());
        assert!(support.try_using::<()>(|| Err(no_launcher)).is_err());
        assert!(!support.is_settled());
    }
}
