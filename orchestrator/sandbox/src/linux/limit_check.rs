//! Finding out whether a bot has passed a limit, or the host has run short beneath it.

use super::cgroup::{Cgroup, Enforcement};
use super::disk::DiskCheck;
use super::full_disk;
use super::oom::OomKills;
use super::process_tree::ProcessTree;
use crate::fault::HostFault;
use crate::limits::{Breach, Limit, Limits};
use crate::sandbox::Exit;

const OUT_OF_MEMORY: &str =
    "the host ran out of memory, and killed a bot that was within its limit";
const OUT_OF_PROCESSES: &str = "the host refused a process to a bot that was within its limit";

/// The check of one confined bot's limits.
pub(super) struct LimitCheck {
    pub limits: Limits,
    pub disk: DiskCheck,
    /// Taken before the bot starts, if it has no cgroup.
    pub oom_kills: Option<OomKills>,
}

impl LimitCheck {
    /// The limit that the bot has passed, if any. `exit` is how it ended, if it has, and `stderr`
    /// gives the end of what it printed.
    ///
    /// # Errors
    /// The bot is within its limits, and the kernel shows that the host has failed it.
    pub fn breach(
        &mut self,
        exit: Option<&Exit>,
        stderr: impl FnOnce() -> String,
        mut tree: Option<&mut ProcessTree>,
        cgroup: Option<&mut Cgroup>,
    ) -> Result<Option<Breach>, HostFault> {
        // This is needed with a cgroup too, since it keeps a paused bot stopped.
        if let Some(tree) = &mut tree {
            tree.refresh();
        }
        let passed = match (self.passed_disk_limit(exit), cgroup) {
            (Some(limit), _) => Some(limit),
            (None, Some(cgroup)) => enforced_limit(cgroup)?,
            (None, None) => tree.and_then(|tree| self.polled_limit(tree)),
        };
        if let Some(limit) = passed {
            return Ok(Some(limit.breach(&self.limits)));
        }
        if let Some(exit) = exit {
            self.check_host_after(exit, &stderr())?;
        }
        Ok(None)
    }

    fn passed_disk_limit(&mut self, exit: Option<&Exit>) -> Option<Limit> {
        if exit == Some(&Exit::Signal(libc::SIGXFSZ)) {
            return Some(Limit::Disk);
        }
        // After an exit there may be no other check.
        self.disk.passed_limit(exit.is_some())
    }

    /// The limit on memory or processes that the last scan found the bot past, if any.
    fn polled_limit(&self, tree: &ProcessTree) -> Option<Limit> {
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

    fn check_host_after(&self, exit: &Exit, stderr: &str) -> Result<(), HostFault> {
        if self.oom_kills.is_some_and(|kills| kills.explain(exit)) {
            return Err(HostFault(OUT_OF_MEMORY.into()));
        }
        // A script can go on past a failed write, and end well with half of its work.
        let seems_harmed = *exit != Exit::Code(0) || full_disk::is_complained_of(stderr);
        match self.disk.full_folder(seems_harmed) {
            Some(folder) => Err(HostFault(format!(
                "the disk is full, or nearly so, at {}; free some space and go on",
                folder.display()
            ))),
            None => Ok(()),
        }
    }
}

fn enforced_limit(cgroup: &mut Cgroup) -> Result<Option<Limit>, HostFault> {
    match cgroup.enforcement() {
        None => Ok(None),
        Some(Enforcement::Own(limit)) => Ok(Some(limit)),
        Some(Enforcement::HostsMemory) => Err(HostFault(OUT_OF_MEMORY.into())),
        Some(Enforcement::HostsProcesses) => Err(HostFault(OUT_OF_PROCESSES.into())),
    }
}
