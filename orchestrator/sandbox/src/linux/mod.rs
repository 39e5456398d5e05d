//! The Linux reactor and sandbox.
//!
//! - `reactor` and `poller` wait for a match's bots, with one epoll set.
//! - `setup` builds a `sandbox` from what the kernel has: a folder `layout`, `pipes`, a
//!   `seccomp` filter, a `cgroup`, and a `supervisor` process, which sets up new namespaces and
//!   Landlock. `diagnosis` says what the kernel lacks.
//! - `process_tree` meters a bot through `procfs`, and `limit_check` holds it to its limits.
//!   `oom` and `full_disk` are the evidence that the host failed, and not the bot.
//! - `sentinel` sees a core stall, for a meter or for a `survey`.
//! - `gathering`, `shared_memory` and `own_watch` make a quick bot's steps cheap.

mod argument_rules;
mod bpf;
mod cgroup;
mod copy_plan;
mod cores;
mod diagnosis;
mod disk;
mod full_disk;
mod gathering;
mod landlock_version;
mod layout;
mod limit_check;
mod oom;
mod own_watch;
mod pipes;
mod poller;
mod process_tree;
mod procfs;
mod protections;
mod reactor;
mod sandbox;
mod scheduling;
mod seccomp;
mod sentinel;
mod setup;
mod shared_memory;
mod state;
mod supervisor;
mod survey;
mod thread_meter;
mod tracked_thread;
mod wakeup_clock;

pub(crate) use self::reactor::LinuxReactor;
pub use self::shared_memory::{ProgramInput, ProgramOutput, shared_stdio};
pub(crate) use self::state::LinuxState;
pub(crate) use self::supervisor::run_launcher_if_asked;
pub(crate) use self::survey::survey_stalls;
pub(crate) use self::wakeup_clock::wakeup_clock;
