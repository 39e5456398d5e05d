//! The one budget of file descriptors, which matches, builds, uploads and spectators share.
//!
//! What lasts as long as the process is set aside once. All other work takes a lease for the most
//! that it can open, and waits if there is no room.

use crate::cancellation::Cancellation;
use crate::fault::HostFault;
use crate::waiting_line::WaitingLine;

/// The standard streams, the locks of the temporary folders and of the data folder, the file
/// watcher, and one connection to the store.
const FOR_ANY_PROCESS: usize = 14;
/// An event loop.
const PER_REACTOR: usize = 4;
/// What is open only while one sandbox is being set up.
const FOR_SETTING_UP: usize = 11;
/// A bot's pipes or folders, and the hold on its supervisor and its launcher.
const PER_BOT: usize = 7;
/// What a bot has only for speed: the open files of its meter, its cgroup and its sentinels, its own
/// watch on files, and its match's claim on cores.
const KEPT_OPEN_PER_BOT: usize = 19;
/// Copying or unpacking a folder, with a connection to the store.
const FOR_FILE_WORK: usize = 8;
/// Under this limit, nothing is kept open for speed.
const LEAST_ROOMY_LIMIT: usize = 512;

/// Work that needs descriptors for a while.
#[derive(Clone, Copy)]
pub enum Work {
    /// A match with this many bots that are not inside the referee.
    Match {
        bots: usize,
    },
    /// The same in an outside game, whose process has an event loop of its own.
    OutsideMatch {
        bots: usize,
    },
    Build,
    /// Taking snapshots, or unpacking an upload.
    Files,
}

/// The descriptors that this process may open.
pub struct DescriptorBudget {
    limit: usize,
    leases: WaitingLine<Leases>,
}

struct Leases {
    /// What has not been set aside.
    capacity: usize,
    taken: usize,
}

impl Leases {
    /// Work that is larger than the whole budget is tried alone.
    fn have_room_for(&self, count: usize) -> bool {
        self.taken == 0 || self.taken + count <= self.capacity
    }
}

impl DescriptorBudget {
    pub(crate) fn new(limit: usize) -> DescriptorBudget {
        DescriptorBudget {
            limit,
            leases: WaitingLine::new(Leases {
                capacity: limit.saturating_sub(FOR_ANY_PROCESS),
                taken: 0,
            }),
        }
    }

    /// Whether the limit is so low that descriptors must be spared at some cost in speed.
    pub fn is_tight(&self) -> bool {
        self.limit < LEAST_ROOMY_LIMIT
    }

    /// Takes `count` descriptors for good.
    pub fn set_aside(&self, count: usize) {
        self.leases
            .update(|leases| leases.capacity = leases.capacity.saturating_sub(count));
    }

    /// Takes for good half of what is left beyond one match, but no fewer than `least` and no more
    /// than `most`. Returns how many that is.
    pub fn set_aside_half(&self, least: usize, most: usize) -> usize {
        let one_match = self.cost(Work::Match { bots: 2 });
        let spare = self.capacity().saturating_sub(one_match);
        let count = (spare / 2).clamp(least, most);
        self.set_aside(count);
        count
    }

    /// How many matches of two bots can have their leases at once.
    pub fn matches_at_once(&self) -> usize {
        (self.capacity() / self.cost(Work::Match { bots: 2 })).max(1)
    }

    /// Waits for room for `work`. A thread must not ask for a lease while it holds one.
    pub fn lease(&self, work: Work, cancellation: &Cancellation) -> Result<Lease<'_>, HostFault> {
        let count = self.cost(work);
        self.leases.enter(cancellation, |leases| {
            let has_room = leases.have_room_for(count);
            if has_room {
                leases.taken += count;
            }
            has_room
        })?;
        Ok(Lease {
            budget: self,
            count,
        })
    }

    /// Whether some work is waiting for a lease.
    pub fn is_sought(&self) -> bool {
        self.leases.has_waiters()
    }

    /// Whether `work` would get a lease now, without keeping other work waiting.
    pub fn has_room_for(&self, work: Work) -> bool {
        let count = self.cost(work);
        !self.is_sought() && self.leases.update(|leases| leases.have_room_for(count))
    }

    fn capacity(&self) -> usize {
        self.leases.update(|leases| leases.capacity)
    }

    fn cost(&self, work: Work) -> usize {
        let per_bot = if self.is_tight() {
            PER_BOT
        } else {
            PER_BOT + KEPT_OPEN_PER_BOT
        };
        match work {
            Work::Match { bots: 0 } => PER_REACTOR,
            Work::Match { bots } => PER_REACTOR + FOR_SETTING_UP + bots * per_bot,
            Work::OutsideMatch { bots } => PER_REACTOR + self.cost(Work::Match { bots: bots + 1 }),
            Work::Build => PER_REACTOR + FOR_SETTING_UP + PER_BOT,
            Work::Files => FOR_FILE_WORK,
        }
    }
}

/// Descriptors that some work may open, until this is dropped.
pub struct Lease<'a> {
    budget: &'a DescriptorBudget,
    count: usize,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let leases = &self.budget.leases;
        leases.update(|leases| leases.taken -= self.count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_and_connections_stay_within_the_limit_and_one_match_always_plays() {
        let no_waiting = Cancellation::default();
        no_waiting.cancel();
        for limit in [16, 64, 100, 511, 512, 1024] {
            let budget = DescriptorBudget::new(limit);
            let connections = budget.set_aside_half(4, 2000);
            let work = Work::Match { bots: 2 };
            let mut leases = Vec::new();
            while let Ok(lease) = budget.lease(work, &no_waiting) {
                leases.push(lease);
            }
            assert_eq!(leases.len(), budget.matches_at_once(), "{limit}");
            let total = FOR_ANY_PROCESS + connections + leases.len() * budget.cost(work);
            assert!(total <= limit || limit == 16, "{total} of {limit}");
            leases.pop();
            assert!(budget.lease(work, &no_waiting).is_ok());
        }
    }
}
