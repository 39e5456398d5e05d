//! What a bot's signals and silences come to: an answer, a fault or a forfeit.

use std::time::{Duration, Instant};

use mazearena_sandbox::{HostFault, LIMIT_CHECK_INTERVAL, QUICK, Wakeup};
use mazearena_text::printable;

use super::{Phase, Seat, reply};
use crate::clock::{Judgement, Reading};
use crate::forfeit::{ForfeitReason, MissCause, NoAnswer, StartSign};
use crate::log::{Fault, FaultKind, Progress};
use crate::rules::ExtraActions;
use crate::transport::{Manner, Signal};

/// How much of a bot's own text a fault keeps, in characters.
const MAX_FAULT_TEXT: usize = 80;
/// Faults of one seat that are logged with their text in one step. The rest are only counted.
const MAX_FAULT_ENTRIES: usize = 4;
/// The most actions that wait under `extra_actions = "queue"`.
const MAX_QUEUE: usize = 100_000;
/// How long after its answer a bot that keeps writing can hold up the step.
const MAX_SETTLING: Duration = Duration::from_secs(5);

impl Seat<'_> {
    pub(super) fn take(
        &mut self,
        signal: Signal,
        progress: &Progress,
        look: &Wakeup,
    ) -> Result<(), HostFault> {
        let is_thinking = self.phase == Phase::Thinking;
        match signal {
            Signal::Line(line) if progress.next_step() == 0 && is_thinking => {
                if reply::is_ready(&line) {
                    self.answer(line, progress, look);
                } else {
                    self.fault(FaultKind::InvalidAction, &line);
                }
            }
            Signal::Line(_) | Signal::Malformed(_) | Signal::GaveUp(_) if self.is_behind => {
                self.is_behind = false;
                if is_thinking {
                    let used = self.read_clock(look, None).charged;
                    self.prepare_request(progress, self.allowance.saturating_sub(used))?;
                    self.carry(|transport, _| transport.deliver())?;
                }
            }
            Signal::Line(line) if is_thinking && self.is_for_this_step(&line, progress) => {
                self.answer(line, progress, look);
            }
            Signal::Line(line) | Signal::Instead(line)
                if !is_thinking && self.owes_late_action() =>
            {
                self.carried = Some((line, Duration::ZERO));
                self.silences = 0;
            }
            Signal::Line(line) => self.extra(line, progress, look.now),
            Signal::Instead(line) => {
                if !self.turn.is_missed {
                    self.turn.faults.clear();
                    self.queue.clear();
                    self.answer(line, progress, look);
                }
            }
            Signal::Plan(lines) if is_thinking => {
                self.queue = lines.into();
                let first = self.queue.pop_front().unwrap_or_default();
                self.answer(first, progress, look);
            }
            Signal::Malformed(text) if is_thinking => {
                self.answer("wait".into(), progress, look);
                if !self.turn.is_missed {
                    self.fault(FaultKind::InvalidAction, &text);
                }
            }
            Signal::Pass if is_thinking => self.answer("wait".into(), progress, look),
            Signal::GaveUp(why) if is_thinking => {
                self.turn.charged = Some(self.read_clock(look, None).charged);
                self.miss(
                    Fault {
                        text: Some(why.to_string()),
                        ..Fault::new(self.index, FaultKind::Timeout)
                    },
                    Some(why),
                    progress,
                );
                self.finish(look.now);
            }
            Signal::Pass | Signal::GaveUp(_) | Signal::Plan(_) | Signal::Malformed(_) => {}
        }
        Ok(())
    }

    fn is_for_this_step(&self, line: &str, progress: &Progress) -> bool {
        reply::step_of(line).is_none_or(|step| step == progress.next_step())
            || self
                .transport
                .as_ref()
                .is_some_and(|transport| transport.pairs_replies())
    }

    /// Whether this is a file bot whose action for the last published step has not come.
    fn owes_late_action(&self) -> bool {
        let is_between_steps = self.turn.charged.is_none() && self.turn.answer.is_none();
        let was_missed = self.turn.is_missed
            || self.turn.is_retry
            || (is_between_steps && self.last.is_some_and(|(_, missed)| missed));
        self.manner == Manner::Publish && was_missed && self.carried.is_none()
    }

    fn answer(&mut self, line: String, progress: &Progress, look: &Wakeup) {
        let reading = self
            .read_clock(look, self.inbox.stamp)
            .answered(self.allowance);
        self.turn.charged = Some(reading.charged);
        self.asleep += self.last.map_or(Duration::ZERO, |_| reading.asleep());
        if reading.charged <= self.allowance {
            self.turn.answer = Some(line);
        } else {
            self.turn.answer = None;
            self.time_out(&reading, progress);
            if self.manner == Manner::Publish && line != "wait" {
                self.carried = Some((line, reading.charged - self.allowance));
            }
        }
        self.silences *= u32::from(self.retry.is_none());
        self.phase = Phase::Settling(look.now, reading.charged);
    }

    pub(super) fn fault(&mut self, kind: FaultKind, text: &str) {
        let is_full = self.turn.faults.len() >= MAX_FAULT_ENTRIES;
        match self
            .turn
            .faults
            .iter_mut()
            .rfind(|fault| is_full && fault.kind == kind)
        {
            Some(fault) => fault.count += 1,
            None => self.turn.faults.push(Fault {
                text: Some(printable(text, MAX_FAULT_TEXT)),
                ..Fault::new(self.index, kind)
            }),
        }
    }

    fn extra(&mut self, line: String, progress: &Progress, now: Instant) {
        self.fault(FaultKind::ExtraAction, &line);
        match progress.rules().extra_actions {
            ExtraActions::Queue if self.queue.len() < MAX_QUEUE => self.queue.push_back(line),
            ExtraActions::Forfeit => {
                self.turn
                    .forfeit
                    .get_or_insert_with(|| ForfeitReason::ExtraAction {
                        step: progress.next_step(),
                    });
                self.finish(now);
            }
            _ => {}
        }
    }

    pub(super) fn check_deadline(
        &mut self,
        progress: &Progress,
        look: &Wakeup,
    ) -> Result<(), HostFault> {
        let reading = self.read_clock(look, None);
        let mut reading = self.stopwatch.cut_off(reading, Instant::now());
        match reading.judge(self.allowance, progress.rules().host_wait) {
            Judgement::WaitOn => {
                self.plan_reading(look.now, self.allowance.saturating_sub(reading.certain()))
            }
            Judgement::Late if self.retry.is_some() => self.try_again(look.now),
            Judgement::Late => {
                self.turn.charged = Some(reading.charged);
                self.is_behind = self.manner == Manner::Exchange;
                self.time_out(&reading, progress);
                self.finish(look.now);
            }
            Judgement::Starved => {
                let name = &progress.header().bots[self.index].name;
                let evidence = reading.evidence(self.allowance);
                return Err(HostFault(format!(
                    "the host starved {name} in step {}: {evidence}",
                    progress.next_step()
                )));
            }
        }
        Ok(())
    }

    /// Sets the next reading for no later than the moment when `left` could have run out.
    fn plan_reading(&mut self, now: Instant, left: Duration) {
        let allowance = self.allowance;
        let mut interval = self
            .meter()
            .map_or(LIMIT_CHECK_INTERVAL, |meter| meter.interval(allowance));
        if self
            .transport
            .as_ref()
            .is_some_and(|transport| transport.needs_polling())
        {
            interval = interval.min(QUICK.max((now - self.stopwatch.began) / 8));
        }
        self.next_reading = now + interval.min(left + QUICK / 4);
    }

    pub(super) fn settle(
        &mut self,
        mut heard: Instant,
        mut charged: Duration,
        has_news: bool,
        look: &Wakeup,
    ) {
        let patience = self
            .transport
            .as_ref()
            .and_then(|transport| transport.settling());
        let Some(patience) = patience.filter(|_| self.doom.is_none()) else {
            return self.finish(look.now);
        };
        if has_news && heard != look.now {
            let since_answer = self
                .read_clock(look, None)
                .charged
                .saturating_sub(self.turn.charged.unwrap_or_default());
            if since_answer < MAX_SETTLING {
                heard = look.now;
                charged = since_answer + self.turn.charged.unwrap_or_default();
                self.phase = Phase::Settling(heard, charged);
            }
        }
        let waited = look.now - heard;
        if waited >= patience
            && (waited > 20 * patience
                || self.read_clock(look, None).certain() >= charged + patience)
        {
            for transport in self.transport.iter_mut() {
                transport.stop_settling();
            }
            return self.finish(look.now);
        }
        self.plan_reading(look.now, LIMIT_CHECK_INTERVAL);
    }

    /// Whether it is blocked, and has shown that it would not answer. One silence might be a slow move.
    pub(super) fn is_known_silent(&self) -> bool {
        self.retry.is_some() && self.silences >= 2
    }

    /// A bot that keeps the course's rule can't act again until it has moved, so its blocked move is played for it.
    pub(super) fn try_again(&mut self, now: Instant) {
        self.turn.is_retry = true;
        self.silences = self.silences.saturating_add(1);
        self.finish(now);
    }

    fn time_out(&mut self, reading: &Reading, progress: &Progress) {
        let evidence = Some(reading.evidence(self.allowance));
        self.miss(
            Fault {
                evidence,
                ..Fault::new(self.index, FaultKind::Timeout)
            },
            None,
            progress,
        );
    }

    fn miss(&mut self, fault: Fault, no_answer: Option<NoAnswer>, progress: &Progress) {
        let rules = progress.rules();
        let reason = if progress.next_step() == 0 {
            let said = self
                .turn
                .faults
                .first()
                .and_then(|fault| fault.text.clone());
            let sign = self
                .transport
                .as_ref()
                .map_or(StartSign::SaysReady, |transport| transport.start_sign());
            Some(ForfeitReason::SlowStart {
                sign,
                limit: rules.start_time,
                said,
            })
        } else if self.manner == Manner::Once {
            Some(ForfeitReason::SlowSolver {
                limit: self.allowance,
            })
        } else {
            let cause = match (no_answer, self.hit_wall) {
                (Some(how), _) => MissCause::NoAnswer(how),
                (_, Some(step)) => MissCause::SilentAfterWall { step },
                _ => MissCause::TimeLimit(rules.move_time),
            };
            (progress.missed_in_a_row(self.index) + 1 >= rules.max_missed).then_some(
                ForfeitReason::MissedSteps {
                    steps: rules.max_missed,
                    cause,
                },
            )
        };
        self.turn.forfeit = self.turn.forfeit.take().or(reason);
        self.turn.is_missed = true;
        self.turn.faults.push(fault);
    }

    /// A bot that has gone forfeits, but not before the answers that it gave have been played.
    pub(super) fn face_doom(&mut self, now: Instant) {
        if self.doom.is_some() && self.turn.answer.is_none() && self.turn.forfeit.is_none() {
            self.turn.forfeit = self.doom.take();
            self.finish(now);
        }
    }

    pub(super) fn finish(&mut self, now: Instant) {
        if !matches!(self.phase, Phase::Done(_) | Phase::Out) {
            self.phase = Phase::Done(now);
        }
    }
}
