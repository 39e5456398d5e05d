//! The kernel's count of the processes that it has killed for want of memory, for a bot that has no
//! cgroup of its own to count them.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::cgroup::own_oom_counter;
use super::procfs::{ProcFile, field};
use crate::sandbox::Exit;

/// What a shell exits with when its command got SIGKILL.
const KILLED_IN_SHELL: i32 = 128 + libc::SIGKILL;

/// The count of this process's cgroup leaves out other containers, so it is preferred to the whole
/// machine's.
static COUNTER: LazyLock<PathBuf> =
    LazyLock::new(|| own_oom_counter().unwrap_or_else(|| "/proc/vmstat".into()));

/// The count at some moment.
#[derive(Clone, Copy)]
pub(super) struct OomKills(Option<u64>);

impl OomKills {
    pub fn now() -> OomKills {
        let mut buffer = Vec::new();
        let text = ProcFile::new(COUNTER.clone(), false).read(&mut buffer);
        OomKills(text.and_then(|text| field(text, "oom_kill ")))
    }

    /// Whether a program that was running at this count, and has ended so, was killed for want of
    /// memory. One that kills itself does not move the count.
    pub fn explain(self, exit: &Exit) -> bool {
        let was_killed = matches!(
            exit,
            Exit::Signal(libc::SIGKILL) | Exit::Code(KILLED_IN_SHELL)
        );
        was_killed && self.0.is_some() && OomKills::now().0 > self.0
    }
}
