//! One seat of a match. It carries events from its transport to its judge, and does what the judge
//! asks. It decides nothing.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_sandbox::{HostFault, LIMIT_CHECK_INTERVAL, Meter, QUICK_REPLY, Sandbox, Wakeup};

use super::seat_output::SeatOutput;
use super::timer::{ClockAtWakeup, Metering, Timer};
use crate::clock::Stopwatch;
use crate::forfeit::ForfeitReason;
use crate::host_paths::HostPaths;
use crate::judge::{Ask, FollowUp, Judge, Review, StepTerms, TransportKind};
use crate::log::{Fault, Forfeit, MatchResult, Progress, Step};
use crate::played::Habits;
use crate::prints::{self, Print};
use crate::rules::Rules;
use crate::transport::{Inbox, Message, Request, Transport, TransportError};

pub(super) struct Seat<'h> {
    index: usize,
    transport: Box<dyn Transport + 'h>,
    kind: TransportKind,
    inbox: Inbox,
    judge: Judge<'h>,
    timer: Timer,
    start_request: Request,
    is_dismissed: bool,
    /// Why the bot forfeited, once it has.
    pub forfeit: Option<ForfeitReason>,
    pub output: SeatOutput,
    /// Whether the bot's own words must be kept out of the log.
    pub has_public_log: bool,
}

/// What is left of a bot once its processes have ended.
pub(super) struct LastWords {
    pub stderr: String,
    pub prints: Vec<Print>,
}

impl LastWords {
    /// What a failed build printed stands in for its bot's stderr.
    pub fn of_build(output: &str) -> LastWords {
        LastWords {
            stderr: output.into(),
            prints: prints::at_step(0, output),
        }
    }
}

impl<'h> Seat<'h> {
    pub fn new(
        index: usize,
        transport: Box<dyn Transport + 'h>,
        metering: Metering,
        rules: &'h Rules,
        start_request: Request,
    ) -> Seat<'h> {
        let now = Instant::now();
        let kind = transport.kind();
        Seat {
            index,
            transport,
            kind,
            inbox: Inbox::default(),
            judge: Judge::new(index, kind, rules, now),
            timer: Timer::new(metering, now),
            start_request,
            is_dismissed: false,
            forfeit: None,
            output: SeatOutput::default(),
            has_public_log: false,
        }
    }

    /// Gives the bot time beyond the rules, which it is not told of.
    pub fn allow_grace(&mut self, grace: Duration) {
        self.timer.grace = grace;
    }

    /// Whether the bot runs on the match's own thread.
    pub fn is_in_process(&self) -> bool {
        self.kind == TransportKind::InProcess
    }

    pub fn is_on_wall_clock(&self) -> bool {
        matches!(self.timer.metering, Metering::None)
    }

    pub fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        self.transport.sandbox()
    }

    pub fn habits(&self) -> Habits {
        Habits {
            asleep: self.judge.time_asleep(),
            launches: self.transport.launches(),
        }
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        self.timer.metering.meter(&mut *self.transport)
    }

    /// Gives a transport's failure to its owner: the bot's to the judge, the host's to the caller.
    fn report(&mut self, result: Result<(), TransportError>) -> Result<(), HostFault> {
        match result {
            Ok(()) => {}
            Err(TransportError::Bot(breakdown)) => self.judge.on_breakdown(breakdown),
            Err(TransportError::Host(fault)) => return Err(fault),
        }
        Ok(())
    }

    fn prepare_request(&mut self, progress: &Progress, time: Duration) -> Result<(), HostFault> {
        let request = match progress.next_step() {
            0 => self.start_request,
            step => Request::Step {
                step,
                time: time.saturating_sub(self.timer.grace),
                last: self.judge.last_step(),
                tells_default: self.is_in_process()
                    && progress.header().bots[self.index].transport == "house",
            },
        };
        let message = Message {
            request,
            seat: self.index,
            play: progress.play(),
        };
        self.output.on_message(&message, &mut *self.transport);
        let prepared = self.transport.prepare(&message);
        self.report(prepared)
    }

    fn deliver_request(&mut self) -> Result<(), HostFault> {
        let delivered = self.transport.deliver();
        self.report(delivered)
    }

    /// Gets ready for the next step, doing all that need not be on the bot's clock.
    pub fn prepare(&mut self, progress: &Progress, now: Instant) -> Result<(), HostFault> {
        if self.judge.is_out() {
            return Ok(());
        }
        let terms = StepTerms {
            number: progress.next_step(),
            is_to_move: progress.play().is_to_move(self.index),
            allowance: progress.allowance(self.index) + self.timer.grace,
            missed_in_a_row: progress.missed_in_a_row(self.index),
            has_benefit_of_doubt: progress.has_benefit_of_doubt(self.index),
            has_stand_ins: progress.outside().is_some(),
        };
        self.judge.begin_step(terms, now);
        if self.judge.awaits_late_action() {
            // It may have come since the last wake-up, and publishing now would hide its `stop`.
            self.on_wakeup(progress, &Wakeup::at(now))?;
        }
        let needs_exact_baseline = match self.judge.ask(now) {
            Ask::Nothing => return Ok(()),
            Ask::OnceCaughtUp => false,
            Ask::Now => {
                self.prepare_request(progress, terms.allowance)?;
                self.timer.was_slow
            }
        };
        if let Some(meter) = self.meter() {
            meter.start(now, needs_exact_baseline);
        }
        self.judge.enforce_pending_forfeit(now);
        Ok(())
    }

    /// Starts the bot's clock and hands it the request. Returns the time when that was done, if the
    /// bot was to be asked.
    pub fn deliver(&mut self, progress: &Progress) -> Result<Option<Instant>, HostFault> {
        if !self.judge.is_about_to_ask() {
            return Ok(None);
        }
        self.judge.start_thinking();
        let mut stopwatch = Stopwatch::start(Instant::now(), self.judge.allowance());
        if !self.judge.is_behind() {
            self.deliver_request()?;
        }
        if let Some(meter) = self.meter() {
            meter.resume();
        }
        let now = Instant::now();
        if !self.is_in_process() {
            stopwatch.delivered(now, self.meter());
        }
        self.timer.stopwatch = stopwatch;
        self.timer.next_reading = now + stopwatch.first_reading();
        if self.transport.needs_polling() {
            self.timer.next_reading = self.timer.next_reading.min(now + QUICK_REPLY);
        }
        if self.judge.can_decide_at_once() {
            self.on_wakeup(progress, &Wakeup::at(now))?;
        }
        Ok(Some(now))
    }

    /// When the referee must next wake for this seat, if the step is waiting for it.
    pub fn wake_at(&self) -> Option<Instant> {
        self.judge.is_busy().then_some(self.timer.next_reading)
    }

    /// Pauses the bot if it has been idle for a millisecond, or says when that will be.
    pub fn pause_if_idle(&mut self, now: Instant) -> Option<Instant> {
        if self.is_in_process() {
            return None;
        }
        let pause_at = self.judge.idle_since()? + QUICK_REPLY;
        let meter = self.meter()?;
        if now < pause_at {
            return Some(pause_at);
        }
        meter.pause();
        None
    }

    /// Checks the bot's use of memory, processes and disk.
    pub fn check_limits(&mut self, now: Instant) -> Result<(), HostFault> {
        if self.judge.is_out() {
            return Ok(());
        }
        if let Some(sandbox) = self.sandbox()
            && let Some(breach) = sandbox.breach()?
        {
            self.judge.on_breach(breach, now);
        }
        Ok(())
    }

    /// Brings whatever the bot has done before the judge.
    pub fn on_wakeup(&mut self, progress: &Progress, wakeup: &Wakeup) -> Result<(), HostFault> {
        if !self.judge.is_listening() {
            return Ok(());
        }
        self.timer.stopwatch.on_wakeup(wakeup);
        self.inbox.written_at = None;
        let listened = self.transport.listen(&mut self.inbox);
        self.report(listened)?;

        let had_events = !self.inbox.events.is_empty();
        // The list goes back empty, so that no step allocates one.
        let mut events = std::mem::take(&mut self.inbox.events);
        for event in events.drain(..) {
            self.output.on_event(&event);
            let (judge, mut clock) = self.judge_and_clock(wakeup);
            let follow_up = judge.on_event(event, progress.play(), &mut clock);
            self.follow_up(follow_up, progress, wakeup.now)?;
        }
        self.inbox.events = events;

        let review = Review {
            had_events,
            is_reading_due: wakeup.now >= self.timer.next_reading,
            settling_time: self.transport.settling_time(),
        };
        let (judge, mut clock) = self.judge_and_clock(wakeup);
        let follow_up = judge.review(review, &mut clock);
        self.follow_up(follow_up, progress, wakeup.now)?;
        Ok(())
    }

    fn judge_and_clock<'a>(
        &'a mut self,
        wakeup: &'a Wakeup,
    ) -> (&'a mut Judge<'h>, ClockAtWakeup<'a>) {
        let clock = ClockAtWakeup {
            timer: &mut self.timer,
            transport: &mut *self.transport,
            wakeup,
            written_at: self.inbox.written_at,
        };
        (&mut self.judge, clock)
    }

    #[inline]
    fn follow_up(
        &mut self,
        follow_up: FollowUp,
        progress: &Progress,
        now: Instant,
    ) -> Result<(), HostFault> {
        match follow_up {
            FollowUp::Nothing => {}
            FollowUp::SendRequest(time_left) => {
                self.prepare_request(progress, time_left)?;
                self.deliver_request()?;
            }
            FollowUp::ReviewWithin(time) => self.plan_reading(now, time),
            FollowUp::StopSettling => self.transport.stop_settling(),
            FollowUp::Starved(evidence) => {
                let name = &progress.header().bots[self.index].name;
                let step = progress.next_step();
                return Err(HostFault(format!(
                    "the host starved {name} in step {step}: {evidence}"
                )));
            }
        }
        Ok(())
    }

    /// Sets the next reading for no later than the moment when `time_left` could have run out.
    fn plan_reading(&mut self, now: Instant, time_left: Duration) {
        let allowance = self.judge.allowance();
        let mut interval = self
            .meter()
            .map_or(LIMIT_CHECK_INTERVAL, |meter| meter.interval(allowance));
        if self.transport.needs_polling() {
            let thinking_for = now - self.timer.stopwatch.began;
            interval = interval.min(QUICK_REPLY.max(thinking_for / 8));
        }
        self.timer.next_reading = now + interval.min(time_left + QUICK_REPLY / 4);
    }

    /// The seat, with the text of its answer in this step if it has one.
    pub fn answer_as_text(&self) -> Option<(usize, String)> {
        Some((self.index, self.judge.answer_as_text()?))
    }

    /// Writes the judge's verdict into this seat's part of `step`.
    pub fn write_verdict(&mut self, progress: &Progress, step: &mut Step) {
        let verdict = self.judge.end_step(progress.play());
        self.timer.was_slow = verdict
            .charged
            .is_some_and(|charged| charged >= QUICK_REPLY);
        step.actions[self.index] = verdict.action;
        step.claimed_ms[self.index] = verdict.claimed_ms;
        step.us[self.index] = verdict.charged.map(|charged| charged.as_micros() as u64);
        step.faults.extend(verdict.faults);
        step.excused.extend(verdict.excuse);
        if verdict.is_retry {
            step.retried.push(self.index);
        }
        if let Some(reason) = verdict.forfeit {
            let mut logged = reason.clone();
            if self.has_public_log {
                logged = logged.without_quotes();
            }
            step.forfeits.push(Forfeit::new(self.index, &logged));
            self.forfeit = Some(reason);
        }
    }

    /// Makes this seat's `faults` fit for the log. The bot's files are in `folder`.
    pub fn screen_faults(&mut self, faults: &mut [Fault], step: u64, rules: &Rules, folder: &Path) {
        let host_paths = self.host_paths(rules, folder);
        self.output.collect_stderr(&mut *self.transport);
        for fault in &mut *faults {
            fault.text = fault.text.take().map(|text| host_paths.hide_in(text));
        }
        self.output.on_faults(step, faults, self.has_public_log);
    }

    fn host_paths<'a>(&mut self, rules: &'a Rules, folder: &Path) -> HostPaths<'a> {
        let paths = HostPaths::new(rules, folder);
        match self.sandbox() {
            Some(sandbox) => paths.in_sandbox(sandbox),
            None => paths,
        }
    }

    /// Ends the bot's processes, and waits for them. Its files are in `folder`.
    pub fn close(&mut self, rules: &Rules, folder: &Path) -> LastWords {
        let host_paths = self.host_paths(rules, folder);
        let tail = self.sandbox().map(|sandbox| sandbox.close());
        let mut stderr = host_paths.hide_in(tail.unwrap_or_default());
        let mut prints = self.output.finish(&mut *self.transport);
        for print in &mut prints {
            print.text = host_paths.hide_in(std::mem::take(&mut print.text));
        }
        if self.has_public_log {
            stderr.insert_str(0, &prints::list_strays(&prints));
        }
        LastWords { stderr, prints }
    }

    /// Learns what the game made of `step`.
    pub fn on_step_played(&mut self, progress: &Progress, step: &Step) {
        let has_left = !progress.play().is_live(self.index) && !self.judge.is_out();
        if has_left {
            self.judge.on_out();
            if let Some(meter) = self.meter() {
                meter.pause();
            }
            // A bot that the last step put out is still told the result.
            if progress.ending().is_none() || self.forfeit.is_some() {
                self.dismiss();
            }
        } else if let Some(action) = &step.actions[self.index] {
            self.judge.on_played(
                action,
                progress.effect(self.index),
                self.transport.waits_to_move(),
            );
        }
    }

    /// Tells the bot the result, and says whether it is worth waiting for it to exit.
    pub fn send_end_message(&mut self, result: &MatchResult, progress: &Progress) -> bool {
        if let Some(meter) = self.meter() {
            meter.resume();
        }
        if self.is_dismissed || !self.judge.can_be_told_the_result() {
            return false;
        }
        let player = &result.players[self.index];
        let message = Message {
            request: Request::End {
                rank: player.rank,
                score: player.score,
                is_exact: progress.outside().is_some(),
            },
            seat: self.index,
            play: progress.play(),
        };
        self.output.on_message(&message, &mut *self.transport);
        let sent = self
            .transport
            .prepare(&message)
            .and_then(|()| self.transport.deliver());
        let Some(sandbox) = self.sandbox() else {
            return false;
        };
        sandbox.close_input();
        sent.is_ok()
    }

    /// Drains the bot's output, and says whether its program is still running.
    pub fn is_still_running(&mut self) -> bool {
        let Some(sandbox) = self.sandbox() else {
            return false;
        };
        sandbox.receive(&mut Vec::new());
        sandbox.exit().is_none() && sandbox.failure().is_none()
    }

    /// Begins to end the bot's processes.
    pub fn dismiss(&mut self) {
        self.is_dismissed = true;
        self.transport.stop_listening();
        if let Some(sandbox) = self.sandbox() {
            sandbox.kill();
        }
    }
}
