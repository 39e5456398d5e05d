//! What a line from a bot means: this step's answer, a late one or an extra one.

use std::time::{Duration, Instant};

use mazearena_games::Play;
use mazearena_sandbox::LIMIT_CHECK_INTERVAL;

use super::event::{StepClock, TransportKind};
use super::reply::{self, FileLine};
use super::state::{FollowUp, Judge, LastHeard, Phase, Review, WAIT};
use crate::forfeit::ForfeitReason;
use crate::log::FaultKind;
use crate::rules::ExtraActions;

/// The most actions that wait under `extra_actions = "queue"`.
const MAX_QUEUE: usize = 100_000;
/// How long after its answer a bot that keeps writing can hold up the step.
const MAX_SETTLING: Duration = Duration::from_secs(5);
/// Settling is timed by the bot's own clock, but ends after this many times as long by the wall.
const SETTLING_WALL_FACTOR: u32 = 20;

impl Judge<'_> {
    /// Drops the answer to a step that the bot missed.
    pub(super) fn catch_up(&mut self, clock: &mut impl StepClock) -> FollowUp {
        self.is_behind = false;
        if self.phase != Phase::Thinking {
            return FollowUp::Nothing;
        }
        FollowUp::SendRequest(self.step.allowance.saturating_sub(clock.read().charged))
    }

    pub(super) fn on_line(&mut self, line: String, clock: &mut impl StepClock) {
        let is_thinking = self.phase == Phase::Thinking;
        if is_thinking && self.step.number == 0 {
            if reply::is_ready(&line) {
                self.take_answer(line, clock);
            } else {
                self.turn
                    .add_fault(self.seat, FaultKind::InvalidAction, &line);
            }
        } else if is_thinking && self.is_for_this_step(&line) {
            self.take_answer(line, clock);
        } else if self.owes_late_action() {
            self.file_bot.on_late_action(line);
        } else {
            self.on_extra_action(line, clock.now());
        }
    }

    pub(super) fn on_replacement(&mut self, line: String, clock: &mut impl StepClock) {
        if self.owes_late_action() {
            self.file_bot.on_late_action(line);
        } else if !self.turn.is_missed {
            self.turn.faults.clear();
            self.queue.clear();
            self.take_answer(line, clock);
        }
    }

    pub(super) fn on_malformed(&mut self, text: &str, clock: &mut impl StepClock) {
        self.take_answer(WAIT.into(), clock);
        if self.turn.is_missed {
            return;
        }
        if self.step.has_stand_ins {
            self.turn.answer = None;
            self.on_illegal_action(text);
        } else {
            self.turn
                .add_fault(self.seat, FaultKind::InvalidAction, text);
        }
    }

    /// The text of the bot's answer, for a game that judges each one.
    pub fn answer_as_text(&self) -> Option<String> {
        let is_played = self.step.number > 0 && self.turn.forfeit.is_none();
        let line = self.turn.answer.as_ref().filter(|_| is_played)?;
        Some(reply::free_text(line))
    }

    fn on_extra_action(&mut self, line: String, now: Instant) {
        self.turn
            .add_fault(self.seat, FaultKind::ExtraAction, &line);
        match self.rules.extra_actions {
            ExtraActions::Queue if self.queue.len() < MAX_QUEUE => self.queue.push_back(line),
            ExtraActions::Queue | ExtraActions::Discard => {}
            ExtraActions::Forfeit => {
                self.turn.forfeit_for(ForfeitReason::ExtraAction {
                    step: self.step.number,
                });
                self.finish(now);
            }
        }
    }

    fn is_for_this_step(&self, line: &str) -> bool {
        self.transport.pairs_replies()
            || reply::step_of(line).is_none_or(|step| step == self.step.number)
    }

    /// Whether this is a file bot whose action for the last published step has not come, though
    /// that step is over.
    fn owes_late_action(&self) -> bool {
        if self.transport != TransportKind::Files
            || self.phase == Phase::Thinking
            || self.file_bot.has_late_action()
        {
            return false;
        }
        let is_between_steps = self.turn.charged.is_none() && self.turn.answer.is_none();
        self.turn.is_missed || self.turn.is_retry || (is_between_steps && self.missed_last_step())
    }

    /// Takes a solver's actions: the first for this step, and the rest for the next ones.
    pub(super) fn take_plan(&mut self, actions: Vec<String>, clock: &mut impl StepClock) {
        self.queue = actions.into();
        let first = self.queue.pop_front().unwrap_or_default();
        self.take_answer(first, clock);
    }

    pub(super) fn read_line(&self, line: &str, play: &dyn Play) -> FileLine {
        match self.transport {
            TransportKind::Files => FileLine::read(line, play),
            _ => FileLine {
                action: reply::action_of(self.seat, line, play),
                claimed_ms: None,
            },
        }
    }

    /// Waits for the rest of the turn of a bot that has answered.
    pub(super) fn settle(
        &mut self,
        mut heard: LastHeard,
        news: Review,
        clock: &mut impl StepClock,
    ) -> FollowUp {
        let now = clock.now();
        let patience = match news.settling_time {
            Some(time) if self.pending_forfeit.is_none() => time,
            _ => {
                self.finish(now);
                return FollowUp::Nothing;
            }
        };
        if news.had_events && heard.at != now {
            let at_answer = self.turn.charged.unwrap_or_default();
            let charged = clock.read().charged.max(at_answer);
            if charged - at_answer < MAX_SETTLING {
                heard = LastHeard { at: now, charged };
                self.phase = Phase::Settling(heard);
            }
        }
        let waited = now - heard.at;
        let has_had_its_time = waited >= patience
            && (waited > SETTLING_WALL_FACTOR * patience
                || clock.read().certain() >= heard.charged + patience);
        if !has_had_its_time {
            return FollowUp::ReviewWithin(LIMIT_CHECK_INTERVAL);
        }
        self.finish(now);
        FollowUp::StopSettling
    }
}
