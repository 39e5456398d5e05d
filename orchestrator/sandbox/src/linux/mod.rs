//! The Linux reactor and sandbox.
//!
//! - `reactor` and `poller` wait for a match's bots, with one epoll set.
//! - `setup` builds a `sandbox` from what the kernel has: a folder `layout`, `pipes`, a Landlock
//!   `ruleset`, a `seccomp` filter, a `cgroup`, and a `supervisor` process in new namespaces.
//! - `process_tree` meters a bot through `procfs`, and `limit_check` holds it to its limits.

mod bpf;
mod cgroup;
mod disk;
mod layout;
mod limit_check;
mod pipes;
mod placement;
mod poller;
mod process_tree;
mod procfs;
mod protections;
mod reactor;
mod ruleset;
mod sandbox;
mod scheduling;
mod seccomp;
mod setup;
mod state;
mod supervisor;
mod thread_meter;
mod tracked_thread;

pub(crate) use self::reactor::LinuxReactor;
pub(crate) use self::scheduling::request_short_time_slice;
pub(crate) use self::state::LinuxState;
pub(crate) use self::supervisor::run_launcher_if_asked;
