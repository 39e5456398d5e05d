//! Which cores a thread may run on, and which of them a match has taken for itself.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use serde::{Deserialize, Serialize};

/// The cores that a thread may run on. It is empty if the kernel does not say, and then its methods
/// do nothing. A refusal by the kernel only costs speed, so none is reported.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AllowedCores(pub Vec<usize>);

impl AllowedCores {
    pub fn of_caller() -> AllowedCores {
        let Ok(set) = sched_getaffinity(None) else {
            return AllowedCores::default();
        };
        let cores = (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core));
        AllowedCores(cores.take(set.count() as usize).collect())
    }

    pub fn only(core: usize) -> AllowedCores {
        AllowedCores(vec![core])
    }

    /// Keeps `thread` to the caller's core, if that is one of these, until [`Self::give_to`].
    pub fn hold_on_this_core(&self, thread: Pid) {
        let core = sched_getcpu();
        if self.0.contains(&core) {
            AllowedCores::only(core).give_to(Some(thread));
        }
    }

    /// Lets `thread`, or else the caller, run on these cores and no others.
    pub fn give_to(&self, thread: Option<Pid>) {
        let mut set = CpuSet::new();
        for &core in self.0.iter().filter(|&&core| core < CpuSet::MAX_CPU) {
            set.set(core);
        }
        _ = sched_setaffinity(thread, &set);
    }

    /// Claims up to `count` of these cores. The caller's own is tried first, because the kernel has
    /// put it where there was room.
    pub fn claim(&self, count: usize) -> Vec<CoreClaim> {
        let own = sched_getcpu();
        let (lower, from_own) = self.0.split_at(self.0.partition_point(|&core| core < own));
        let in_turn = from_own.iter().chain(lower);
        in_turn
            .filter_map(|&core| CoreClaim::new(core))
            .take(count)
            .collect()
    }
}

/// A core that no other match will keep to, in any process of this host, until this is dropped.
///
/// The claim is the name of an abstract socket, on which nothing is ever said. Such a name needs no
/// file, is the same for every user, and is given up even by a process that is killed.
pub(crate) struct CoreClaim {
    pub core: usize,
    _name: UnixListener,
}

impl CoreClaim {
    fn new(core: usize) -> Option<CoreClaim> {
        let address = SocketAddr::from_abstract_name(format!("mazearena-core-{core}")).ok()?;
        let name = UnixListener::bind_addr(&address).ok()?;
        Some(CoreClaim { core, _name: name })
    }
}

#[cfg(test)]
mod tests {
    use rustix::thread::gettid;

    use super::*;

    #[test]
    fn a_core_has_one_claim_at_a_time() {
        // No host has these cores, so no match that is being played has claimed them.
        let first = 1_000_000 + 2 * std::process::id() as usize;
        let cores = AllowedCores(vec![first, first + 1]);
        let numbers = |claims: &[CoreClaim]| claims.iter().map(|it| it.core).collect::<Vec<_>>();
        let earlier = cores.claim(1);
        let later = cores.claim(2);
        assert_eq!(numbers(&earlier), [first]);
        assert_eq!(numbers(&later), [first + 1]);
        assert!(cores.claim(1).is_empty());
        drop(earlier);
        assert_eq!(numbers(&cores.claim(2)), [first]);
    }

    #[test]
    fn a_thread_whose_cores_are_unknown_is_left_alone() {
        let before = AllowedCores::of_caller();
        let unknown = AllowedCores::default();
        unknown.hold_on_this_core(gettid());
        unknown.give_to(None);
        assert_eq!(AllowedCores::of_caller(), before);
    }
}
