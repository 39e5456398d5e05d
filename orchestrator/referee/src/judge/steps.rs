//! The stages of one step, for the judge of one seat.
//!
//! Each step goes [`Judge::begin_step`], [`Judge::ask`], [`Judge::start_thinking`], then
//! [`Judge::on_event`] and [`Judge::review`] whenever the referee wakes, and last
//! [`Judge::end_step`].

use std::time::Instant;

use mazearena_games::{Action, Effect, Play};
use mazearena_sandbox::Breach;

use super::event::{BotEvent, StepClock, TransportKind};
use super::solver;
use super::state::{Ask, FollowUp, Judge, Phase, Review, StepTerms, WAIT};
use super::turn::{LastStep, StepVerdict};
use crate::forfeit::{Breakdown, ForfeitReason, WrongAnswer};
use crate::log::FaultKind;

impl Judge<'_> {
    /// Opens a step for a seat that is still in the match.
    pub fn begin_step(&mut self, step: StepTerms, now: Instant) {
        // A seat that sits out several quick steps has been idle since the first.
        let is_still_idle = !step.is_to_move && matches!(self.phase, Phase::Done(_));
        if !is_still_idle {
            self.phase = Phase::Done(now);
        }
        self.step = step;
    }

    /// Decides whether the bot must be asked, or has answered this step in advance.
    pub fn ask(&mut self, now: Instant) -> Ask {
        let has_part = match self.step.number {
            0 => self.transport.has_start_step(),
            _ => self.step.is_to_move,
        };
        if !has_part || self.turn.forfeit.is_some() {
            return Ask::Nothing;
        }
        if let Some(late) = self.file_bot.take_late_action() {
            self.turn.answer = Some(late.line);
            self.turn.charged = Some(late.lateness.min(self.step.allowance));
            return Ask::Nothing;
        }
        if let Some(line) = self.queue.pop_front() {
            self.turn.answer = Some(line);
            return Ask::Nothing;
        }
        if self.transport == TransportKind::OneShot && self.step.number > 1 {
            self.forfeit_later(ForfeitReason::WrongAnswer(WrongAnswer::StopsShort));
        }
        if self.pending_forfeit.is_some() {
            self.enforce_pending_forfeit(now);
            return Ask::Nothing;
        }
        self.phase = Phase::AboutToAsk;
        if self.is_behind {
            Ask::OnceCaughtUp
        } else {
            Ask::Now
        }
    }

    /// The bot's clock has started.
    pub fn start_thinking(&mut self) {
        self.phase = Phase::Thinking;
    }

    /// Takes something that the bot did. `play` is the state that it was asked about.
    pub fn on_event(
        &mut self,
        event: BotEvent,
        play: &dyn Play,
        clock: &mut impl StepClock,
    ) -> FollowUp {
        let is_reply = matches!(
            event,
            BotEvent::Line(_) | BotEvent::Malformed(_) | BotEvent::NoAnswer(_)
        );
        if is_reply && self.is_behind {
            return self.catch_up(clock);
        }
        match event {
            BotEvent::Line(line) => self.on_line(line, clock),
            BotEvent::Replacement(line) => self.on_replacement(line, clock),
            // The rest mean something only while an answer is awaited.
            _ if self.phase != Phase::Thinking => {}
            BotEvent::PortOpened => self.take_answer("ready".into(), clock),
            BotEvent::Pass => self.take_answer(WAIT.into(), clock),
            BotEvent::Malformed(text) => self.on_malformed(&text, clock),
            BotEvent::NoAnswer(how) => self.on_no_answer(how, clock),
            BotEvent::SolverEnded { output, crash } => {
                match solver::read_answer(play, &output, crash) {
                    Ok(actions) => self.take_plan(actions, clock),
                    Err(reason) => self.forfeit_later(reason),
                }
            }
        }
        FollowUp::Nothing
    }

    /// The bot can't go on. It forfeits, but not before an answer that it has given is played.
    pub fn on_breakdown(&mut self, breakdown: Breakdown) {
        self.forfeit_later(ForfeitReason::BrokeDown(breakdown));
    }

    /// The bot has passed a limit. It forfeits at once, whatever it has answered.
    pub fn on_breach(&mut self, breach: Breach, now: Instant) {
        self.turn
            .forfeit_for(ForfeitReason::BrokeDown(Breakdown::PassedLimit(breach)));
        self.finish(now);
    }

    /// Ends the step of a bot that must forfeit, unless it has an answer to play first. One whose
    /// program has ended forfeits only when it is next to move, so that the moment does not matter.
    pub fn enforce_pending_forfeit(&mut self, now: Instant) {
        let has_ended = matches!(
            self.pending_forfeit,
            Some(ForfeitReason::BrokeDown(
                Breakdown::Exited(_) | Breakdown::Killed(_)
            ))
        );
        if has_ended && self.step.number > 0 && !self.step.is_to_move {
            return;
        }
        if self.pending_forfeit.is_some()
            && self.turn.answer.is_none()
            && self.turn.forfeit.is_none()
        {
            self.turn.forfeit = self.pending_forfeit.take();
            self.finish(now);
        }
    }

    /// Decides whether the step is over for the bot, once all its events so far have been taken.
    pub fn review(&mut self, news: Review, clock: &mut impl StepClock) -> FollowUp {
        self.enforce_pending_forfeit(clock.now());
        match self.phase {
            Phase::Thinking if self.file_bot.retries_at_once() => {
                self.retry_blocked_move(clock.now());
                FollowUp::Nothing
            }
            Phase::Thinking if news.is_reading_due => self.check_deadline(clock),
            Phase::Settling(heard) => self.settle(heard, news, clock),
            _ => FollowUp::Nothing,
        }
    }

    /// Closes the step, and gives the verdict on it.
    pub fn end_step(&mut self, play: &dyn Play) -> StepVerdict {
        let is_played = self.step.number > 0 && self.turn.forfeit.is_none();
        let mut action = None;
        let mut claimed_ms = None;
        let mut is_retry = false;
        if is_played && let Some(line) = self.turn.answer.take() {
            let read = self.read_line(&line, play);
            action = read.action.or_else(|| self.on_no_action(&line));
            claimed_ms = read.claimed_ms;
        } else if is_played && self.turn.is_retry {
            action = self.file_bot.move_to_retry().cloned();
            is_retry = true;
        }
        let turn = std::mem::take(&mut self.turn);
        if self.step.number > 0 && self.step.is_to_move {
            self.last = Some(LastStep {
                charged: turn.charged.unwrap_or_default(),
                was_missed: turn.is_missed,
            });
        }
        StepVerdict {
            action,
            is_retry,
            claimed_ms,
            charged: turn.charged,
            faults: turn.faults,
            excuse: turn.excuse,
            forfeit: turn.forfeit,
        }
    }

    /// Records the fault of a `line` that is no action, and gives what the seat does instead.
    fn on_no_action(&mut self, line: &str) -> Option<Action> {
        if self.step.has_stand_ins {
            self.on_illegal_action(line);
            return None;
        }
        self.turn
            .add_fault(self.seat, FaultKind::InvalidAction, line);
        Some(Action::Borrowed(WAIT))
    }

    /// Learns what the game made of the bot's action.
    pub fn on_played(&mut self, action: &Action, effect: Effect, waits_to_move: bool) {
        if self.transport == TransportKind::Files {
            self.file_bot
                .on_played(self.step.number, action, effect, waits_to_move);
        }
    }

    /// The bot has forfeited, or the game has put it out.
    pub fn on_out(&mut self) {
        self.phase = Phase::Out;
    }
}
