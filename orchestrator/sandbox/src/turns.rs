//! Running a few of the teams' jobs at a time, so that slow ones keep nobody out.

use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::cancellation::Cancellation;
use crate::fault::HostFault;
use crate::waiting_line::WaitingLine;

/// How many jobs of one kind may run at once.
#[derive(Clone, Copy)]
pub struct TurnLimits {
    /// How many run at once, while each is quick.
    pub usual: usize,
    /// A job that has run for this long no longer counts among those.
    pub patience: Duration,
    /// How many run at once, however slow they are.
    pub most: usize,
}

/// The jobs of one kind. Each runs on a thread of its own.
pub struct TurnQueue {
    limits: TurnLimits,
    running: WaitingLine<Vec<RunningJob>>,
}

struct RunningJob {
    thread: ThreadId,
    began: Instant,
}

impl TurnLimits {
    fn have_room_beside(&self, running: &[RunningJob]) -> bool {
        let is_quick = |job: &&RunningJob| job.began.elapsed() < self.patience;
        running.len() < self.most && running.iter().filter(is_quick).count() < self.usual
    }
}

impl TurnQueue {
    pub fn new(limits: TurnLimits) -> TurnQueue {
        TurnQueue {
            limits,
            running: WaitingLine::default(),
        }
    }

    /// Waits until this thread's job may run.
    pub fn wait(&self, cancellation: &Cancellation) -> Result<Turn<'_>, HostFault> {
        let thread = thread::current().id();
        self.running.enter(cancellation, |running| {
            let has_room = self.limits.have_room_beside(running);
            if has_room {
                let began = Instant::now();
                running.push(RunningJob { thread, began });
            }
            has_room
        })?;
        Ok(Turn {
            queue: self,
            thread,
        })
    }
}

/// One job's turn, which ends when this is dropped.
pub struct Turn<'a> {
    queue: &'a TurnQueue,
    thread: ThreadId,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let running = &self.queue.running;
        running.update(|running| running.retain(|job| job.thread != self.thread));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of five jobs that never end get a turn.
    fn turns_given(patience: Duration) -> usize {
        let queue = TurnQueue::new(TurnLimits {
            usual: 2,
            patience,
            most: 4,
        });
        let no_waiting = Cancellation::default();
        no_waiting.cancel();
        let turns = [(); 5].map(|()| queue.wait(&no_waiting));
        turns.iter().flatten().count()
    }

    #[test]
    fn slow_jobs_make_way_up_to_a_limit() {
        assert_eq!(turns_given(Duration::MAX), 2);
        assert_eq!(turns_given(Duration::ZERO), 4);
    }
}
