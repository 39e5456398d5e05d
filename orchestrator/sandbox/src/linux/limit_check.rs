//! Finding out whether a bot has passed a limit.

use super::cgroup::Cgroup;
use super::disk::DiskCheck;
use super::process_tree::ProcessTree;
use crate::limits::{Breach, Limit, Limits};
use crate::sandbox::Exit;

/// The check of one confined bot's limits.
pub(super) struct LimitCheck {
    pub limits: Limits,
    pub disk: DiskCheck,
}

impl LimitCheck {
    /// The limit that the bot has passed, if any. `exit` is how it ended, if it has.
    pub fn breach(
        &mut self,
        exit: Option<&Exit>,
        tree: Option<&mut ProcessTree>,
        cgroup: Option<&mut Cgroup>,
    ) -> Option<Breach> {
        let limit = if self.has_passed_disk_limit(exit) {
            Limit::Disk
        } else {
            self.passed_size_limit(tree, cgroup)?
        };
        Some(limit.breach(&self.limits))
    }

    fn has_passed_disk_limit(&mut self, exit: Option<&Exit>) -> bool {
        if exit == Some(&Exit::Signal(libc::SIGXFSZ)) {
            return true;
        }
        // After an exit there may be no other check.
        self.disk.is_passed(exit.is_some())
    }

    /// The limit on memory or processes that the bot has passed, if any.
    fn passed_size_limit(
        &self,
        tree: Option<&mut ProcessTree>,
        cgroup: Option<&mut Cgroup>,
    ) -> Option<Limit> {
        let Some(tree) = tree else {
            return cgroup?.enforced_limit();
        };
        // This is needed with a cgroup too, since it keeps a paused bot stopped.
        tree.refresh();
        if let Some(cgroup) = cgroup {
            return cgroup.enforced_limit();
        }
        let uses_too_much_memory =
            tree.rough_memory() > self.limits.memory && tree.exact_memory() > self.limits.memory;
        if tree.bot_thread_count() as u64 > self.limits.processes {
            Some(Limit::Processes)
        } else if uses_too_much_memory {
            Some(Limit::Memory)
        } else {
            None
        }
    }
}
