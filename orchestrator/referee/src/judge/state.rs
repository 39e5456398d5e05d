//! What the judge of one seat remembers.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::event::TransportKind;
use super::file_bot::FileBotPolicy;
use super::turn::{LastStep, Turn};
use crate::forfeit::ForfeitReason;
use crate::log::Evidence;
use crate::rules::Rules;

/// The action that stands in for a pass, and for a line that is no action.
pub(super) const WAIT: &str = "wait";

/// What a seat's step is played under.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepTerms {
    /// Step 0 is start-up.
    pub number: u64,
    /// Whether the game wants an action of the seat.
    pub is_to_move: bool,
    /// All the time that the bot has.
    pub allowance: Duration,
    /// How many steps it has just missed.
    pub missed_in_a_row: u64,
    /// Whether an answer is accepted if its time-out can't be told from a stall.
    pub has_benefit_of_doubt: bool,
    /// Whether the referee plays in place of an illegal answer. Otherwise the seat waits.
    pub has_stand_ins: bool,
}

/// What a step needs of a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ask {
    Nothing,
    /// Its clock starts, and it is sent the request.
    Now,
    /// Its clock starts, but the request waits for its answer to the step that it missed.
    OnceCaughtUp,
}

/// What the judge needs done next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FollowUp {
    Nothing,
    /// The bot has caught up. Send it this step's request, with this much time left.
    SendRequest(Duration),
    /// Review the step again, within this time.
    ReviewWithin(Duration),
    /// Tell the transport that the rest of the bot's turn is no longer waited for.
    StopSettling,
    /// The host has kept the bot from a core for too long, so the match is void.
    Starved(Evidence),
}

/// What the referee found on waking, besides the events themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Review {
    pub had_events: bool,
    /// Whether it is time to read the clock of a bot that has not answered.
    pub is_reading_due: bool,
    /// For how long the transport expects more of a bot that has answered, if it does.
    pub settling_time: Option<Duration>,
}

/// Where a bot is in its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// The bot is to be asked, and its clock has not started.
    AboutToAsk,
    Thinking,
    /// It has answered, and its transport may expect more of it, such as a `stop`.
    Settling(LastHeard),
    /// Nothing more is needed of it in this step, since this moment.
    Done(Instant),
    /// It has left the match.
    Out,
}

/// When a bot last did something, by the wall and by its own clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LastHeard {
    pub at: Instant,
    pub charged: Duration,
}

/// Turns what one bot does, and when, into actions, faults and forfeits.
pub(crate) struct Judge<'r> {
    pub(super) seat: usize,
    pub(super) transport: TransportKind,
    pub(super) rules: &'r Rules,
    pub(super) step: StepTerms,
    pub(super) phase: Phase,
    pub(super) turn: Turn,
    pub(super) last: Option<LastStep>,
    /// Whether the bot still owes the answer to a step that it missed.
    pub(super) is_behind: bool,
    /// Actions for later steps.
    pub(super) queue: VecDeque<String>,
    /// It takes effect once the answer that the bot has already given is played.
    pub(super) pending_forfeit: Option<ForfeitReason>,
    /// It stays empty for any other kind of bot.
    pub(super) file_bot: FileBotPolicy,
    pub(super) asleep: Duration,
}

impl<'r> Judge<'r> {
    pub fn new(seat: usize, transport: TransportKind, rules: &'r Rules, now: Instant) -> Judge<'r> {
        Judge {
            seat,
            transport,
            rules,
            step: StepTerms::default(),
            phase: Phase::Done(now),
            turn: Turn::default(),
            last: None,
            is_behind: false,
            queue: VecDeque::new(),
            pending_forfeit: None,
            file_bot: FileBotPolicy::default(),
            asleep: Duration::ZERO,
        }
    }

    pub(super) fn forfeit_later(&mut self, reason: ForfeitReason) {
        self.pending_forfeit.get_or_insert(reason);
    }

    pub(super) fn finish(&mut self, now: Instant) {
        if !matches!(self.phase, Phase::Done(_) | Phase::Out) {
            self.phase = Phase::Done(now);
        }
    }

    pub(super) fn missed_last_step(&self) -> bool {
        self.last.is_some_and(|last| last.was_missed)
    }
}

/// What the referee needs to know of the judge's state.
impl Judge<'_> {
    pub fn is_out(&self) -> bool {
        self.phase == Phase::Out
    }

    pub fn is_about_to_ask(&self) -> bool {
        self.phase == Phase::AboutToAsk
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Whether the step must wait for this seat.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Thinking | Phase::Settling(_))
    }

    /// Whether anything that the bot does can still matter in this step.
    pub fn is_listening(&self) -> bool {
        !self.is_out() && self.turn.forfeit.is_none()
    }

    /// Whether a step that has just been delivered can be decided without waiting.
    pub fn can_decide_at_once(&self) -> bool {
        self.transport == TransportKind::InProcess
            || self.pending_forfeit.is_some()
            || self.file_bot.retries_at_once()
    }

    /// Whether this is a file bot whose action for the step before may come at any moment.
    pub fn awaits_late_action(&self) -> bool {
        self.transport == TransportKind::Files
            && self.missed_last_step()
            && !self.file_bot.has_late_action()
    }

    /// Since when the bot has had nothing to do. One that is late is still working on an answer.
    pub fn idle_since(&self) -> Option<Instant> {
        let is_late = self.is_behind || (self.turn.is_missed && !self.file_bot.has_late_action());
        match self.phase {
            Phase::Done(since) if !is_late => Some(since),
            _ => None,
        }
    }

    /// Whether the bot can be sent the end message.
    pub fn can_be_told_the_result(&self) -> bool {
        self.transport.gets_end_message() && !self.is_behind && self.pending_forfeit.is_none()
    }

    pub fn allowance(&self) -> Duration {
        self.step.allowance
    }

    pub fn last_step(&self) -> Option<LastStep> {
        self.last
    }

    /// The part of the bot's charges, after its first answer, that was not CPU time.
    pub fn time_asleep(&self) -> Duration {
        self.asleep
    }
}
