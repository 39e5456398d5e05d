//! Decides whether a bot is out of time, and whether missing a step makes it forfeit.

use std::time::Instant;

use mazearena_text::printable;

use super::event::{StepClock, TransportKind};
use super::state::{FollowUp, Judge, LastHeard, Phase};
use crate::clock::{Deadline, Punctuality, Reading};
use crate::forfeit::{ForfeitReason, MissCause, NoAnswer};
use crate::log::{Excuse, ExcuseKind, Fault, FaultKind};

impl Judge<'_> {
    /// Decides whether a bot that has not answered is out of time.
    pub(super) fn check_deadline(&mut self, clock: &mut impl StepClock) -> FollowUp {
        let allowance = self.step.allowance;
        let mut reading = clock.read_unanswered();
        let has_benefit = self.step.has_benefit_of_doubt;
        match reading.against(allowance, self.rules.host_wait, has_benefit) {
            Deadline::NotReached => {
                return FollowUp::ReviewWithin(allowance.saturating_sub(reading.certain()));
            }
            Deadline::Starved => return FollowUp::Starved(reading.evidence(allowance)),
            Deadline::Passed if self.file_bot.move_to_retry().is_some() => {
                self.retry_blocked_move(clock.now())
            }
            Deadline::Passed => {
                self.turn.charged = Some(reading.charged);
                self.is_behind = self.transport.drops_late_answers();
                self.time_out(&reading);
                self.finish(clock.now());
            }
        }
        FollowUp::Nothing
    }

    /// Stops the bot's clock. The line counts if it came in time, and is a time-out if not.
    pub(super) fn take_answer(&mut self, line: String, clock: &mut impl StepClock) {
        let allowance = self.step.allowance;
        let mut reading = clock.read_at_answer();
        self.turn.excuse = self.excuse(&mut reading);
        self.turn.charged = Some(reading.charged);
        if self.last.is_some() {
            self.asleep += reading.asleep();
        }
        if reading.charged <= allowance {
            self.turn.answer = Some(line);
        } else {
            self.turn.answer = None;
            self.time_out(&reading);
            if self.transport == TransportKind::Files {
                self.file_bot
                    .on_slow_answer(line, reading.charged - allowance);
            }
        }
        self.file_bot.on_answer();
        self.phase = Phase::Settling(LastHeard {
            at: clock.now(),
            charged: reading.charged,
        });
    }

    /// Why an answer that seems late is not, if that is so. Given the benefit of the doubt, it is
    /// charged the least that it can have taken.
    fn excuse(&self, reading: &mut Reading) -> Option<Excuse> {
        let kind = match reading.punctuality(self.step.allowance) {
            Punctuality::AfterStall => ExcuseKind::Stall,
            Punctuality::InDoubt if self.step.has_benefit_of_doubt => ExcuseKind::Doubt,
            _ => return None,
        };
        let evidence = reading.evidence(self.step.allowance);
        if kind == ExcuseKind::Doubt {
            reading.charged = reading.least();
        }
        Some(Excuse {
            seat: self.seat,
            kind,
            evidence,
        })
    }

    pub(super) fn retry_blocked_move(&mut self, now: Instant) {
        self.turn.is_retry = true;
        self.file_bot.on_retry();
        self.finish(now);
    }

    fn time_out(&mut self, reading: &Reading) {
        let fault = Fault {
            evidence: Some(reading.evidence(self.step.allowance)),
            ..Fault::new(self.seat, FaultKind::Timeout)
        };
        let cause = match self.file_bot.wall_step() {
            Some(step) => MissCause::SilentAfterWall { step },
            None => MissCause::TimeLimit(self.rules.move_time),
        };
        self.miss_step(fault, cause);
    }

    pub(super) fn on_no_answer(&mut self, how: NoAnswer, clock: &mut impl StepClock) {
        self.turn.charged = Some(clock.read().charged);
        let fault = Fault {
            text: Some(how.to_string()),
            ..Fault::new(self.seat, FaultKind::Timeout)
        };
        self.miss_step(fault, MissCause::NoAnswer(how));
        self.finish(clock.now());
    }

    /// Where the referee plays a stand-in for an illegal answer, that counts as a missed step.
    pub(super) fn on_illegal_action(&mut self, text: &str) {
        self.turn
            .add_fault(self.seat, FaultKind::InvalidAction, text);
        let cause = MissCause::Illegal(printable(text, 40));
        if let Some(reason) = self.forfeit_for_missing(cause) {
            self.turn.forfeit_for(reason);
        }
    }

    fn miss_step(&mut self, fault: Fault, cause: MissCause) {
        if let Some(reason) = self.forfeit_for_missing(cause) {
            self.turn.forfeit_for(reason);
        }
        self.turn.is_missed = true;
        self.turn.faults.push(fault);
    }

    /// The forfeit that missing this step brings, if it brings one.
    fn forfeit_for_missing(&self, cause: MissCause) -> Option<ForfeitReason> {
        if self.step.number == 0 {
            return Some(ForfeitReason::SlowStart {
                sign: self.transport.start_sign(),
                limit: self.rules.start_time,
                said: self
                    .turn
                    .faults
                    .first()
                    .and_then(|fault| fault.text.clone()),
            });
        }
        if self.transport == TransportKind::OneShot {
            return Some(ForfeitReason::SlowSolver {
                limit: self.step.allowance,
            });
        }
        let steps = self.rules.max_missed;
        let is_last_chance = self.step.missed_in_a_row + 1 >= steps;
        is_last_chance.then_some(ForfeitReason::MissedSteps { steps, cause })
    }
}
