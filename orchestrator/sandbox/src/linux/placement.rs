//! Bringing the processes of one match to one core.
//!
//! Waking a process on another core costs several times as much as a switch on the same one. The
//! kernel does not see that a referee and its bots take turns, so it leaves them where they began.
//! Nothing here pins a process: each is moved, and the kernel is then free to move it away again.

use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// How many messages a bot is sent between two looks at its pace.
const MESSAGES_PER_LOOK: u32 = 32;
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

/// Moves the calling thread to `core`, if it is allowed there.
pub(super) fn move_to_core(core: usize) {
    if sched_getcpu() != core {
        restrict_during(None, core, || {});
    }
}

/// Runs `wake`, so that the sleeping `thread` wakes on the caller's core, if it is allowed there.
pub(super) fn wake_on_this_core<T>(thread: Pid, wake: impl FnOnce() -> T) -> T {
    restrict_during(Some(thread), sched_getcpu(), wake)
}

/// Keeps `thread`, or else the caller, to `core` while `action` runs. A refusal only costs speed.
fn restrict_during<T>(thread: Option<Pid>, core: usize, action: impl FnOnce() -> T) -> T {
    let Ok(allowed) = sched_getaffinity(thread) else {
        return action();
    };
    if core >= CpuSet::MAX_CPU || !allowed.is_set(core) {
        return action();
    }
    let mut only_core = CpuSet::new();
    only_core.set(core);
    _ = sched_setaffinity(thread, &only_core);
    let result = action();
    _ = sched_setaffinity(thread, &allowed);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of the messages that bring the bot over, of 100 that are `step` apart.
    fn messages_that_move_the_bot(step: Duration) -> Vec<u32> {
        let start = Instant::now();
        let mut pace = MessagePace::new(start);
        (1..=100)
            .filter(|&number| pace.count_message(|| start + step * number))
            .collect()
    }

    #[test]
    fn only_a_quick_bot_is_brought_to_the_referees_core() {
        assert_eq!(messages_that_move_the_bot(QUICK_STEP), [32, 64, 96]);
        assert!(messages_that_move_the_bot(QUICK_STEP * 2).is_empty());
    }

    #[test]
    fn a_thread_that_was_moved_keeps_all_its_cores() {
        let allowed = sched_getaffinity(None).unwrap();
        for core in (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)) {
            assert_eq!(restrict_during(None, core, sched_getcpu), core);
            assert_eq!(sched_getaffinity(None).unwrap(), allowed);
        }
    }

    #[test]
    fn a_thread_is_not_moved_to_a_core_that_it_was_not_given() {
        let own_core = sched_getcpu();
        let mut given = CpuSet::new();
        given.set(own_core);
        sched_setaffinity(None, &given).unwrap();
        for core in [0, 1, CpuSet::MAX_CPU] {
            assert_eq!(restrict_during(None, core, sched_getcpu), own_core);
        }
    }
}
