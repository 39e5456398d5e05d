//! Bringing the processes of one match to one core.
//!
//! Waking a process on another core costs several times as much as a switch on the same one. The
//! kernel does not see that a referee and its bots take turns, so it leaves them where they began.
//! Nothing here pins a process: each is moved, and the kernel is then free to move it away again.

use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use serde::{Deserialize, Serialize};

/// How many messages a bot is sent between two looks at its pace.
const MESSAGES_PER_LOOK: u32 = 16;
/// A bot whose steps take longer than this gains more from a core of its own.
const QUICK_STEP: Duration = Duration::from_micros(200);

/// How fast a bot is being sent messages.
pub(super) struct MessagePace {
    messages_since_look: u32,
    looked_at: Instant,
}

impl MessagePace {
    pub fn new(now: Instant) -> MessagePace {
        MessagePace {
            messages_since_look: 0,
            looked_at: now,
        }
    }

    /// Counts a message, and says whether it should bring the bot to the referee's core. The clock
    /// is read only for a look.
    pub fn count_message(&mut self, clock: impl FnOnce() -> Instant) -> bool {
        self.messages_since_look += 1;
        if self.messages_since_look < MESSAGES_PER_LOOK {
            return false;
        }
        let now = clock();
        let is_quick = now - self.looked_at <= QUICK_STEP * MESSAGES_PER_LOOK;
        *self = MessagePace::new(now);
        is_quick
    }
}

/// The cores that a thread may run on. It is empty if the kernel does not say, and then its methods
/// do nothing. A refusal by the kernel only costs speed, so none is reported.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AllowedCores(Vec<usize>);

impl AllowedCores {
    /// Those of `thread`, or else of the caller.
    pub fn of(thread: Option<Pid>) -> AllowedCores {
        let Ok(set) = sched_getaffinity(thread) else {
            return AllowedCores::default();
        };
        let cores = (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core));
        AllowedCores(cores.take(set.count() as usize).collect())
    }

    /// Keeps `thread` to the caller's core, if that is one of these, until [`Self::give_to`].
    pub fn hold_on_this_core(&self, thread: Pid) {
        let core = sched_getcpu();
        if self.0.contains(&core) {
            AllowedCores(vec![core]).give_to(Some(thread));
        }
    }

    /// Lets `thread`, or else the caller, run on these cores and no others.
    pub fn give_to(&self, thread: Option<Pid>) {
        let mut set = CpuSet::new();
        for &core in &self.0 {
            set.set(core);
        }
        _ = sched_setaffinity(thread, &set);
    }
}

/// Runs `wake`, so that the sleeping `thread` wakes on the caller's core, if it is allowed there.
pub(super) fn wake_on_this_core<T>(thread: Pid, wake: impl FnOnce() -> T) -> T {
    let cores = AllowedCores::of(Some(thread));
    cores.hold_on_this_core(thread);
    let result = wake();
    cores.give_to(Some(thread));
    result
}

#[cfg(test)]
mod tests {
    use rustix::thread::gettid;

    use super::*;

    /// The numbers of the messages that bring the bot over, of 50 that are `step` apart.
    fn messages_that_move_the_bot(step: Duration) -> Vec<u32> {
        let start = Instant::now();
        let mut pace = MessagePace::new(start);
        (1..=50)
            .filter(|&number| pace.count_message(|| start + step * number))
            .collect()
    }

    #[test]
    fn only_a_quick_bot_is_brought_to_the_referees_core() {
        assert_eq!(messages_that_move_the_bot(QUICK_STEP), [16, 32, 48]);
        assert!(messages_that_move_the_bot(QUICK_STEP * 2).is_empty());
    }

    #[test]
    fn a_thread_is_held_on_one_core_only_while_it_is_woken() {
        let before = AllowedCores::of(None);
        let during = wake_on_this_core(gettid(), || AllowedCores::of(None));
        assert_eq!(during.0.len(), 1);
        assert_eq!(AllowedCores::of(None), before);
    }

    #[test]
    fn a_thread_whose_cores_are_unknown_is_left_alone() {
        let before = AllowedCores::of(None);
        let unknown = AllowedCores::default();
        unknown.hold_on_this_core(gettid());
        unknown.give_to(None);
        assert_eq!(AllowedCores::of(None), before);
    }
}
