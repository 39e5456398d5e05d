//! Learns how a file bot ends its turn. This does no I/O.
//!
//! After its line, a bot may set its status to `stop`, or exit. The next step must not be published
//! before that. So the first step waits briefly to learn which of these the bot does, and later
//! steps wait only for what it will do.

use std::time::{Duration, Instant};

/// How long a bot is watched to learn what it does.
const LEARNING: Duration = Duration::from_millis(250);
/// How long a learnt `stop` or exit is waited for.
const EXPECTING: Duration = Duration::from_secs(2);
/// Two files' times that are closer than this say nothing of which was written first.
const SAME_MOMENT: Duration = Duration::from_micros(10);

/// What a bot has been seen to do in any step.
#[derive(Default)]
struct KnownHabits {
    /// Whether it has acted in a step that is over.
    is_known: bool,
    stops: bool,
    exits: bool,
    /// Its action comes before its `stop`, so a `stop` with no action is a pass.
    acts_first: bool,
    /// Its `stop` comes first, so its action may take the rest of its time.
    acts_last: bool,
    /// It has said `stop` and let all its time go by.
    has_passed: bool,
    /// The index of the action file that it uses.
    file: Option<usize>,
}

/// What a bot has done since the last step was published.
#[derive(Default)]
struct ThisStep {
    has_acted: bool,
    /// When it first acted, if the file system can tell.
    acted_at: Option<Instant>,
    has_stopped: bool,
    has_exited: bool,
    is_settled: bool,
    was_launched: bool,
    /// It acted in the previous step, and has not said `stop` for that one.
    owes_stop: bool,
}

/// What an exit with status 0 means.
pub(super) enum CleanExit {
    EndOfTurn,
    /// It was started for this step, and wrote nothing.
    NoAction,
    /// It was still on its way out when this step was published.
    OfPreviousStep,
}

/// One file bot's way of ending its turn, and how far it has got in this step.
#[derive(Default)]
pub(super) struct Handshake {
    learnt: KnownHabits,
    step: ThisStep,
}

fn is_before(earlier: Option<Instant>, later: Option<Instant>) -> bool {
    match (earlier, later) {
        (Some(earlier), Some(later)) => earlier + SAME_MOMENT < later,
        _ => false,
    }
}

impl Handshake {
    /// A new step is about to be published. A bot that `is_restarted` owes nothing.
    pub fn begin_step(&mut self, is_restarted: bool) {
        if self.step.has_acted {
            self.learnt.is_known = true;
        }
        self.step = ThisStep {
            owes_stop: self.step.has_acted && !self.step.has_stopped && !is_restarted,
            ..ThisStep::default()
        };
    }

    pub fn on_launch(&mut self) {
        self.step.was_launched = true;
    }

    /// The index of the action file that the bot uses.
    pub fn action_file(&self) -> Option<usize> {
        self.learnt.file
    }

    /// Once a bot has used one file, only a better one can take its place, and only in that step.
    pub fn heeds_file(&self, index: usize) -> bool {
        match self.learnt.file {
            None => true,
            Some(used) => index == used || (index < used && !self.learnt.is_known),
        }
    }

    /// The bot wrote to action file `index`. Says whether the line replaces its answer so far.
    pub fn on_action(&mut self, index: usize, written_at: Option<Instant>) -> bool {
        let has_switched_file = self.learnt.file.is_some_and(|used| used != index);
        let follows_stop = self.step.has_stopped && !self.step.has_acted;
        self.learnt.file = Some(index);
        if follows_stop && !self.learnt.acts_first {
            self.learnt.acts_last = true;
        }
        if !self.step.has_acted {
            self.step.has_acted = true;
            self.step.acted_at = written_at;
        }
        !self.step.is_settled && (has_switched_file || follows_stop)
    }

    /// Whether the bot's rewrite of the metadata is a late one, of an earlier step's view.
    /// `rewritten_step` is the `step` in it, for a view that has one.
    pub fn is_stale_rewrite(&self, rewritten_step: Option<u64>, current_step: u64) -> bool {
        let is_of_earlier_step = match rewritten_step {
            Some(step) => step < current_step,
            None => self.step.owes_stop,
        };
        is_of_earlier_step && !self.step.has_acted
    }

    pub fn on_stale_rewrite(&mut self, says_stop: bool) {
        if says_stop {
            self.learnt.stops = true;
        }
        self.step.owes_stop = false;
    }

    /// The bot set its status to `stop`. Says whether that is a pass, so far.
    pub fn on_stop(&mut self, written_at: Option<Instant>) -> bool {
        if self.step.has_stopped {
            return false;
        }
        self.step.has_stopped = true;
        self.learnt.stops = true;
        if !self.step.has_acted {
            return true;
        }
        let acted_first = is_before(self.step.acted_at, written_at);
        if !self.learnt.acts_last {
            self.learnt.acts_first = acted_first;
            self.learnt.acts_last = is_before(written_at, self.step.acted_at);
        } else if acted_first {
            // That line was a late one. The answer to this view is still to come, and replaces it.
            self.step.has_acted = false;
        }
        false
    }

    pub fn on_clean_exit(&mut self) -> CleanExit {
        if self.step.has_acted || self.step.has_stopped {
            self.learnt.exits = true;
            self.step.has_exited = true;
            CleanExit::EndOfTurn
        } else if self.step.was_launched {
            self.step.has_exited = true;
            CleanExit::NoAction
        } else {
            self.learnt.exits = true;
            CleanExit::OfPreviousStep
        }
    }

    /// After an answer: how much longer to wait for the rest of the turn, if there is more to come.
    pub fn settling_time(&self, allowance: Duration) -> Option<Duration> {
        let Handshake { learnt, step } = self;
        if step.is_settled || step.has_exited {
            return None;
        }
        if learnt.exits || (learnt.stops && !step.has_stopped) {
            return Some(EXPECTING);
        }
        let may_still_act = !step.has_acted && !learnt.acts_first;
        if may_still_act {
            let is_likely_a_pass = learnt.has_passed && !learnt.acts_last;
            return Some(if is_likely_a_pass {
                LEARNING
            } else {
                allowance
            });
        }
        (!learnt.is_known).then_some(LEARNING)
    }

    /// What was waited for did not come, so it is not expected again.
    pub fn stop_settling(&mut self) {
        self.step.is_settled = true;
        self.learnt.exits = false;
        if !self.step.has_stopped {
            self.learnt.stops = false;
        }
        if !self.step.has_acted {
            self.learnt.has_passed = true;
        }
    }

    pub fn says_stop(&self) -> bool {
        self.learnt.stops
    }

    pub fn never_says_stop(&self) -> bool {
        self.learnt.is_known && !self.learnt.stops
    }

    pub fn acts_before_stop(&self) -> bool {
        self.learnt.acts_first
    }

    /// A bot that says `stop` or exits answers every step. Any other may wait until it has moved.
    pub fn waits_to_move(&self) -> bool {
        !self.learnt.stops && !self.learnt.exits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOWANCE: Duration = Duration::from_secs(7);

    #[test]
    fn a_bot_that_only_writes_is_waited_for_once() {
        let mut handshake = Handshake::default();
        handshake.on_action(0, None);
        assert_eq!(handshake.settling_time(ALLOWANCE), Some(LEARNING));
        handshake.stop_settling();
        handshake.begin_step(false);
        handshake.on_action(0, None);
        assert_eq!(handshake.settling_time(ALLOWANCE), None);
        assert!(handshake.waits_to_move());
    }

    #[test]
    fn a_learnt_stop_is_waited_for_and_then_ends_the_turn() {
        let mut handshake = Handshake::default();
        let now = Instant::now();
        handshake.on_action(0, Some(now));
        assert!(!handshake.on_stop(Some(now + LEARNING)));
        handshake.begin_step(false);
        handshake.on_action(0, None);
        assert_eq!(handshake.settling_time(ALLOWANCE), Some(EXPECTING));
        handshake.on_stop(None);
        assert_eq!(handshake.settling_time(ALLOWANCE), None);
    }

    #[test]
    fn an_action_may_follow_a_stop_and_replaces_the_pass() {
        let mut handshake = Handshake::default();
        assert!(handshake.on_stop(None));
        assert_eq!(handshake.settling_time(ALLOWANCE), Some(ALLOWANCE));
        assert!(handshake.on_action(0, None));
    }
}
