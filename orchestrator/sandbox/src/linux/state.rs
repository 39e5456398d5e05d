//! What all the sandboxes of one process share on Linux.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cgroup::CgroupPool;
use super::own_watch::InotifyPool;
use super::sentinel::Sentinels;
use super::supervisor::{LauncherPool, StartError};
use crate::context::{Feature, HostContext};
use crate::limits::Limits;
use crate::shortage::is_shortage;

/// What has been found out about the kernel, and the things that sandboxes use in turn.
pub(crate) struct LinuxState {
    pub(super) namespaces: KernelSupport,
    pub(super) network_namespaces: KernelSupport,
    pub(super) launchers: LauncherPool,
    pub(super) sentinels: Arc<Sentinels>,
    pub(super) inotify: InotifyPool,
    /// How many reactors there are.
    pub(super) reactors: AtomicUsize,
    cgroups: OnceLock<Option<CgroupPool>>,
    /// Held while it is being found out whether there are cgroups.
    cgroup_detection: Mutex<()>,
}

impl LinuxState {
    pub fn new(own_program: &Path, context: &HostContext) -> LinuxState {
        LinuxState {
            namespaces: KernelSupport::default(),
            network_namespaces: KernelSupport::default(),
            launchers: LauncherPool::new(own_program),
            sentinels: Arc::new(Sentinels::new(!context.descriptors.is_tight())),
            inotify: InotifyPool::default(),
            reactors: AtomicUsize::new(0),
            cgroups: OnceLock::new(),
            cgroup_detection: Mutex::default(),
        }
    }

    /// The source of cgroups, if this process may make any. The first call finds that out, by
    /// making one with `limits`. A shortage settles nothing.
    pub(super) fn cgroups(
        &self,
        context: &HostContext,
        limits: Limits,
    ) -> io::Result<Option<&CgroupPool>> {
        if !context.is_enabled(Feature::Cgroups) {
            return Ok(None);
        }
        let detection = self.cgroup_detection.lock();
        let _detection = detection.unwrap_or_else(PoisonError::into_inner);
        if let Some(settled) = self.cgroups.get() {
            return Ok(settled.as_ref());
        }
        // Version 2 needs this process to be alone in its cgroup, and bots that ran with the
        // sandbox off may have left launchers there.
        self.launchers.end_idle();
        let pool = match CgroupPool::detect(limits).or_else(|_| CgroupPool::detect(limits)) {
            Ok(pool) => Some(pool),
            Err(error) if is_shortage(&error) => return Err(error),
            Err(_) => None,
        };
        Ok(self.cgroups.get_or_init(|| pool).as_ref())
    }
}

/// Whether the kernel allows a kind of namespace. Once that has worked, a failure is a fault of the
/// host, and never a silently weaker sandbox.
#[derive(Default)]
pub(super) struct KernelSupport {
    is_supported: OnceLock<bool>,
}

impl KernelSupport {
    pub fn is_settled(&self) -> bool {
        self.is_supported.get().is_some()
    }

    /// Runs `attempt`, which uses the feature. It is `None` if the kernel refuses that twice in a
    /// row, and the caller is to do without.
    pub fn try_using<T>(
        &self,
        attempt: impl Fn() -> Result<T, StartError>,
    ) -> Result<Option<T>, StartError> {
        if self.is_supported.get() == Some(&false) {
            return Ok(None);
        }
        let result = match attempt() {
            Err(error) if is_refusal(&error) => attempt(),
            result => result,
        };
        match result {
            Ok(value) => {
                _ = self.is_supported.set(true);
                Ok(Some(value))
            }
            Err(error) if !is_refusal(&error) => Err(error),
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

/// Whether `error` says that namespaces are not allowed, and not that the host is short of
/// something for now. `ENOSPC` is how the kernel says that it allows none.
fn is_refusal(error: &StartError) -> bool {
    let StartError::Namespaces(error) = error else {
        return false;
    };
    !matches!(
        error.raw_os_error(),
        Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE | libc::ENOBUFS | libc::EIO)
    )
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn fail_with(errno: i32) -> Result<(), StartError> {
        Err(StartError::Namespaces(io::Error::from_raw_os_error(errno)))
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
    fn one_refusal_is_not_believed() {
        let is_first = Cell::new(true);
        let attempt = || match is_first.replace(false) {
            true => fail_with(libc::EPERM),
            false => Ok(()),
        };
        assert_eq!(
            KernelSupport::default().try_using(attempt).unwrap(),
            Some(())
        );
    }

    #[test]
    fn a_shortage_or_an_unrelated_failure_settles_nothing() {
        let support = KernelSupport::default();
        assert!(support.try_using(|| fail_with(libc::ENOMEM)).is_err());
        for unrelated in [StartError::Launcher, StartError::System] {
            let attempt = || Err::<(), _>(unrelated(io::ErrorKind::PermissionDenied.into()));
            assert!(support.try_using(attempt).is_err());
        }
        assert!(!support.is_settled());
    }
}
