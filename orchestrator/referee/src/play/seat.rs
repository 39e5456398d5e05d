//! One seat's step: the request, the deadline, and what counts as a fault or a forfeit. Every transport comes here.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use humantime::format_duration;
use mazearena_games::course::split_claim;
use mazearena_games::text::{count, printable};
use mazearena_games::{Action, Effect};

use super::reply;
use crate::clock::{Judgement, QUICK, Reading, Stopwatch};
use crate::host::{HostFault, Look, Meter, PATROL};
use crate::log::{Fault, FaultKind, Forfeit, Progress, Step};
use crate::rules::ExtraActions;
use crate::transport::{Inbox, Manner, Message, Request, Signal, Transport, Trouble};

/// How much of a bot's own text a fault keeps, in characters.
const MAX_FAULT_TEXT: usize = 80;
/// Faults of one seat that are logged with their text in one step. The rest are only counted.
const MAX_FAULT_ENTRIES: usize = 4;
/// The most actions that wait under `extra_actions = "queue"`.
const MAX_QUEUE: usize = 100_000;
/// How long after its answer a bot that keeps writing can hold up the step.
const MAX_SETTLING: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// The request is prepared, but not delivered.
    Poised,
    Thinking,
    /// It has answered, and its transport expects more of it. Holds when it was last heard, by both clocks.
    Settling(Instant, Duration),
    /// Its step is over, since then.
    Done(Instant),
    Out,
}

/// What a seat's step has come to so far.
#[derive(Default)]
struct Turn {
    answer: Option<String>,
    charged: Option<Duration>,
    is_missed: bool,
    is_retry: bool,
    faults: Vec<Fault>,
    forfeit: Option<String>,
}

pub(super) struct Seat<'h> {
    index: usize,
    pub transport: Option<Box<dyn Transport + 'h>>,
    pub manner: Manner,
    is_fair: bool,
    /// For a bot that has no cell.
    thread_meter: Option<Box<dyn Meter>>,
    start: Request,
    phase: Phase,
    turn: Turn,
    inbox: Inbox,
    stopwatch: Stopwatch,
    allowance: Duration,
    /// When to read the clock next, if nothing comes.
    next_reading: Instant,
    /// The previous step's charge, and whether it was missed.
    last: Option<(Duration, bool)>,
    /// It still owes the answer to a step that it missed.
    is_behind: bool,
    /// A file bot's late action, with how late it was.
    carried: Option<(String, Duration)>,
    queue: VecDeque<String>,
    /// A file bot's move that a rival blocked, and how many steps in a row it has been silent after one.
    retry: Option<Action>,
    silences: u32,
    /// The step in which its latest action ran into a wall.
    hit_wall: Option<u64>,
    /// Why it must forfeit as soon as the answer that it has already given is played.
    doom: Option<String>,
}

impl<'h> Seat<'h> {
    pub fn new(index: usize, transport: Result<Box<dyn Transport + 'h>, String>, start: Request) -> Seat<'h> {
        let now = Instant::now();
        let (transport, doom) =
            transport.map_or_else(|reason| (None, Some(reason)), |transport| (Some(transport), None));
        Seat {
            index,
            manner: transport.as_ref().map_or(Manner::Call, |transport| transport.manner()),
            transport,
            is_fair: false,
            thread_meter: None,
            start,
            phase: Phase::Done(now),
            turn: Turn::default(),
            inbox: Inbox::default(),
            stopwatch: Stopwatch::start(now),
            allowance: Duration::ZERO,
            next_reading: now,
            last: None,
            is_behind: false,
            carried: None,
            queue: VecDeque::new(),
            retry: None,
            silences: 0,
            hit_wall: None,
            doom,
        }
    }

    /// Puts the seat on the fair clock, and says whether it can be metered.
    pub fn use_fair_clock(&mut self, thread_meter: Option<Box<dyn Meter>>) -> bool {
        (self.is_fair, self.thread_meter) = (true, thread_meter);
        self.is_fair = self.meter().is_some();
        self.is_fair
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        if !self.is_fair {
            return None;
        }
        match &mut self.thread_meter {
            Some(meter) => Some(&mut **meter),
            None => self.transport.as_mut()?.cell()?.meter(),
        }
    }

    fn read_clock(&mut self, look: &Look, stamp: Option<Instant>) -> Reading {
        let stopwatch = self.stopwatch;
        stopwatch.read(look, stamp, self.meter())
    }

    /// Runs one call on the transport, and deals with any trouble.
    fn carry(
        &mut self,
        call: impl FnOnce(&mut dyn Transport, &mut Inbox) -> Result<(), Trouble>,
    ) -> Result<(), HostFault> {
        match self.transport.as_mut().map(|transport| call(&mut **transport, &mut self.inbox)) {
            Some(Err(Trouble::Host(fault))) => return Err(fault),
            Some(Err(Trouble::Bot(reason))) => _ = self.doom.get_or_insert(reason),
            _ => {}
        }
        Ok(())
    }

    fn prepare_request(&mut self, progress: &Progress, time: Duration) -> Result<(), HostFault> {
        let request = match progress.next_step() {
            0 => self.start,
            step => Request::Step { step, time, last: self.last },
        };
        let message = Message { request, seat: self.index, play: progress.play() };
        self.carry(|transport, _| transport.prepare(&message))
    }

    /// Gets ready for the next step, doing all that need not be on the bot's clock.
    pub fn prepare(&mut self, progress: &Progress, now: Instant) -> Result<(), HostFault> {
        if self.phase == Phase::Out {
            return Ok(());
        }
        self.phase = Phase::Done(now);
        self.allowance = progress.allowance(self.index);
        if matches!(self.manner, Manner::Publish | Manner::Once) && progress.next_step() == 0 {
            return Ok(());
        }
        if self.manner == Manner::Publish && self.last.is_some_and(|(_, missed)| missed) && self.carried.is_none() {
            // Its late action may have come since the last look, and publishing now would hide its `stop`.
            self.look(progress, &Look::at(now))?;
        }
        if let Some((line, lateness)) = self.carried.take() {
            (self.turn.answer, self.turn.charged) = (Some(line), Some(lateness.min(self.allowance)));
        } else if let Some(line) = self.queue.pop_front() {
            self.turn.answer = Some(line);
        } else if self.doom.is_none() {
            if !self.is_behind {
                self.prepare_request(progress, self.allowance)?;
            }
            let was_slow = !self.is_behind && self.last.is_some_and(|(charged, _)| charged >= QUICK);
            self.meter().into_iter().for_each(|meter| meter.start(now, was_slow));
            self.phase = Phase::Poised;
        }
        self.face_doom(now);
        Ok(())
    }

    /// Starts the bot's clock and hands it the request. Returns the time when that was done.
    pub fn deliver(&mut self, progress: &Progress) -> Result<Option<Instant>, HostFault> {
        if self.phase != Phase::Poised {
            return Ok(None);
        }
        self.phase = Phase::Thinking;
        let mut stopwatch = Stopwatch::start(Instant::now());
        if !self.is_behind {
            self.carry(|transport, _| transport.deliver())?;
        }
        self.meter().into_iter().for_each(|meter| meter.resume());
        let now = Instant::now();
        if self.manner != Manner::Call {
            stopwatch.delivered(now, self.meter());
        }
        (self.stopwatch, self.next_reading) = (stopwatch, now + QUICK.min(self.allowance));
        if self.manner == Manner::Call || self.doom.is_some() || self.is_known_silent() {
            self.look(progress, &Look::at(now))?;
        }
        Ok(Some(now))
    }

    /// Whether the step must wait for this seat.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Thinking | Phase::Settling(..))
    }

    /// When this seat next needs a look.
    pub fn wake_at(&self) -> Option<Instant> {
        self.is_busy().then_some(self.next_reading)
    }

    /// Pauses the bot if it has been idle for a millisecond, or says when that will be.
    pub fn pause_if_idle(&mut self, now: Instant) -> Option<Instant> {
        // One that is late is still working on an answer.
        let is_late = self.is_behind || (self.turn.is_missed && self.carried.is_none());
        let (Phase::Done(since), false) = (self.phase, is_late || self.manner == Manner::Call) else { return None };
        let meter = self.meter()?;
        if now < since + QUICK {
            return Some(since + QUICK);
        }
        meter.pause();
        None
    }

    /// Checks the bot's use of memory, processes and disk.
    pub fn patrol(&mut self, now: Instant) {
        let cell = self.transport.as_mut().filter(|_| self.phase != Phase::Out).and_then(|transport| transport.cell());
        if let Some(breach) = cell.and_then(|cell| cell.breach()) {
            self.turn.forfeit.get_or_insert(breach);
            self.finish(now);
        }
    }

    /// Takes whatever the bot has done, and judges its time.
    pub fn look(&mut self, progress: &Progress, look: &Look) -> Result<(), HostFault> {
        if self.phase == Phase::Out || self.turn.forfeit.is_some() {
            return Ok(());
        }
        self.inbox.stamp = None;
        self.carry(|transport, inbox| transport.listen(inbox))?;
        let mut signals = std::mem::take(&mut self.inbox.signals);
        let has_news = !signals.is_empty();
        for signal in signals.drain(..) {
            self.take(signal, progress, look)?;
        }
        self.inbox.signals = signals;
        self.face_doom(look.now);
        match self.phase {
            Phase::Thinking if self.is_known_silent() => self.try_again(look.now),
            Phase::Thinking if look.now >= self.next_reading => self.check_deadline(progress, look)?,
            Phase::Settling(heard, charged) => self.settle(heard, charged, has_news, look),
            _ => {}
        }
        self.stopwatch.pass(look);
        Ok(())
    }

    fn take(&mut self, signal: Signal, progress: &Progress, look: &Look) -> Result<(), HostFault> {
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
            Signal::Line(line)
                if is_thinking && reply::step_of(&line).is_none_or(|step| step == progress.next_step()) =>
            {
                self.answer(line, progress, look);
            }
            Signal::Line(line) | Signal::Instead(line) if !is_thinking && self.owes_late_action() => {
                (self.carried, self.silences) = (Some((line, Duration::ZERO)), 0);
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
                self.miss(Fault { text: Some(why), ..Fault::new(self.index, FaultKind::Timeout) }, progress);
                self.finish(look.now);
            }
            Signal::Pass | Signal::GaveUp(_) | Signal::Plan(_) | Signal::Malformed(_) => {}
        }
        Ok(())
    }

    /// Whether this is a file bot whose action for the last published step has not come.
    fn owes_late_action(&self) -> bool {
        let is_between_steps = self.turn.charged.is_none() && self.turn.answer.is_none();
        let was_missed = self.turn.is_missed
            || self.turn.is_retry
            || (is_between_steps && self.last.is_some_and(|(_, missed)| missed));
        self.manner == Manner::Publish && was_missed && self.carried.is_none()
    }

    fn answer(&mut self, line: String, progress: &Progress, look: &Look) {
        let reading = self.read_clock(look, self.inbox.stamp);
        self.turn.charged = Some(reading.charged);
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

    fn fault(&mut self, kind: FaultKind, text: &str) {
        let is_full = self.turn.faults.len() >= MAX_FAULT_ENTRIES;
        match self.turn.faults.iter_mut().rfind(|fault| is_full && fault.kind == kind) {
            Some(fault) => fault.count += 1,
            None => self
                .turn
                .faults
                .push(Fault { text: Some(printable(text, MAX_FAULT_TEXT)), ..Fault::new(self.index, kind) }),
        }
    }

    fn extra(&mut self, line: String, progress: &Progress, now: Instant) {
        self.fault(FaultKind::ExtraAction, &line);
        match progress.rules().extra_actions {
            ExtraActions::Queue if self.queue.len() < MAX_QUEUE => self.queue.push_back(line),
            ExtraActions::Forfeit => {
                self.turn
                    .forfeit
                    .get_or_insert_with(|| format!("sent a second action in step {}", progress.next_step()));
                self.finish(now);
            }
            _ => {}
        }
    }

    fn check_deadline(&mut self, progress: &Progress, look: &Look) -> Result<(), HostFault> {
        let mut reading = self.read_clock(look, None);
        match reading.judge(self.allowance, progress.rules().host_wait) {
            Judgement::WaitOn => self.plan_reading(look.now, self.allowance.saturating_sub(reading.certain())),
            Judgement::Late if self.retry.is_some() => self.try_again(look.now),
            Judgement::Late => {
                self.turn.charged = Some(reading.charged);
                self.is_behind = self.manner == Manner::Exchange;
                self.time_out(&reading, progress);
                self.finish(look.now);
            }
            Judgement::Starved => {
                let (name, evidence) = (&progress.header().bots[self.index].name, reading.evidence(self.allowance));
                return Err(HostFault(format!("the host starved {name} in step {}: {evidence}", progress.next_step())));
            }
        }
        Ok(())
    }

    /// Sets the next reading for no later than the moment when `left` could have run out.
    fn plan_reading(&mut self, now: Instant, left: Duration) {
        let allowance = self.allowance;
        let mut interval = self.meter().map_or(PATROL, |meter| meter.interval(allowance));
        if self.transport.as_ref().is_some_and(|transport| transport.needs_polling()) {
            interval = interval.min(QUICK.max((now - self.stopwatch.began) / 8));
        }
        self.next_reading = now + interval.min(left + QUICK / 4);
    }

    fn settle(&mut self, mut heard: Instant, mut charged: Duration, has_news: bool, look: &Look) {
        let patience = self.transport.as_ref().and_then(|transport| transport.settling());
        let Some(patience) = patience.filter(|_| self.doom.is_none()) else { return self.finish(look.now) };
        if has_news && heard != look.now {
            let since_answer =
                self.read_clock(look, None).charged.saturating_sub(self.turn.charged.unwrap_or_default());
            if since_answer < MAX_SETTLING {
                (heard, charged) = (look.now, since_answer + self.turn.charged.unwrap_or_default());
                self.phase = Phase::Settling(heard, charged);
            }
        }
        let waited = look.now - heard;
        if waited >= patience && (waited > 20 * patience || self.read_clock(look, None).certain() >= charged + patience)
        {
            self.transport.iter_mut().for_each(|transport| transport.stop_settling());
            return self.finish(look.now);
        }
        self.plan_reading(look.now, PATROL);
    }

    /// Whether it is blocked, and has shown that it would not answer. One silence might be a slow move.
    fn is_known_silent(&self) -> bool {
        self.retry.is_some() && self.silences >= 2
    }

    /// A bot that keeps the course's rule can't act again until it has moved, so its blocked move is played for it.
    fn try_again(&mut self, now: Instant) {
        (self.turn.is_retry, self.silences) = (true, self.silences.saturating_add(1));
        self.finish(now);
    }

    fn time_out(&mut self, reading: &Reading, progress: &Progress) {
        let evidence = Some(reading.evidence(self.allowance));
        self.miss(Fault { evidence, ..Fault::new(self.index, FaultKind::Timeout) }, progress);
    }

    fn miss(&mut self, fault: Fault, progress: &Progress) {
        let rules = progress.rules();
        let steps = count(rules.max_missed, "step");
        let reason = if progress.next_step() == 0 {
            let said = self.turn.faults.first().and_then(|fault| fault.text.as_ref());
            let said = said.map(|text| format!("; it said `{text}`")).unwrap_or_default();
            let sign = self.transport.as_ref().map_or("start", |transport| transport.start_sign());
            Some(format!("did not {sign} within the start-up time of {}{said}", format_duration(rules.start_time)))
        } else if self.manner == Manner::Once {
            Some(format!("did not finish within {}", format_duration(self.allowance)))
        } else {
            (progress.missed_in_a_row(self.index) + 1 >= rules.max_missed).then(|| match (self.hit_wall, &fault.text) {
                (_, Some(why)) => format!("missed {steps} in a row: {why}"),
                (Some(step), _) => format!("walked into a wall in step {step}, then stayed silent for {steps}"),
                _ => format!("missed {steps} in a row, each with a time limit of {}", format_duration(rules.move_time)),
            })
        };
        self.turn.forfeit = self.turn.forfeit.take().or(reason);
        self.turn.is_missed = true;
        self.turn.faults.push(fault);
    }

    /// A bot that has gone forfeits, but not before the answers that it gave have been played.
    fn face_doom(&mut self, now: Instant) {
        if self.doom.is_some() && self.turn.answer.is_none() && self.turn.forfeit.is_none() {
            self.turn.forfeit = self.doom.take();
            self.finish(now);
        }
    }

    fn finish(&mut self, now: Instant) {
        if !matches!(self.phase, Phase::Done(_) | Phase::Out) {
            self.phase = Phase::Done(now);
        }
    }

    /// Writes this seat's part of the step, and clears it for the next.
    pub fn report(&mut self, progress: &Progress, step: &mut Step) {
        let index = self.index;
        (step.actions[index], step.claimed_ms[index]) = (None, None);
        if let Some(line) = self.turn.answer.take().filter(|_| step.step > 0 && self.turn.forfeit.is_none()) {
            let (word, claim) = if self.manner == Manner::Publish { split_claim(&line) } else { (line.as_str(), None) };
            let action = reply::action(word, progress.play());
            if action.is_none() {
                self.fault(FaultKind::InvalidAction, &line);
            }
            (step.actions[index], step.claimed_ms[index]) = (Some(action.unwrap_or(Action::Borrowed("wait"))), claim);
        } else if self.turn.is_retry && self.turn.forfeit.is_none() {
            step.actions[index].clone_from(&self.retry);
            step.retried.push(index);
        }
        let turn = std::mem::take(&mut self.turn);
        step.us[index] = turn.charged.map(|charged| charged.as_micros() as u64);
        if step.step > 0 {
            self.last = Some((turn.charged.unwrap_or_default(), turn.is_missed));
        }
        step.faults.extend(turn.faults);
        step.forfeits.extend(turn.forfeit.map(|reason| Forfeit { seat: index, reason }));
    }

    /// Learns what the rules made of the step.
    pub fn follow(&mut self, progress: &Progress, step: &Step) {
        if !progress.play().is_live(self.index) && self.phase != Phase::Out {
            self.phase = Phase::Out;
            self.meter().into_iter().for_each(|meter| meter.pause());
            if progress.ending().is_none() || step.forfeits.iter().any(|forfeit| forfeit.seat == self.index) {
                self.dismiss();
            }
        } else if let Some(action) = step.actions[self.index].as_ref().filter(|_| self.manner == Manner::Publish) {
            let effect = progress.effect(self.index);
            let waits = self.transport.as_ref().is_some_and(|transport| transport.waits_to_move());
            self.retry = (effect == Effect::BlockedByRival && waits).then(|| action.clone());
            self.hit_wall = (effect == Effect::Blocked).then_some(step.step);
        }
    }

    /// Tells the bot the result, and says whether it is worth waiting for it to exit.
    pub fn say_goodbye(&mut self, message: &Message<'_>) -> bool {
        let is_listening =
            matches!(self.manner, Manner::Call | Manner::Exchange) && !self.is_behind && self.doom.is_none();
        self.meter().into_iter().for_each(|meter| meter.resume());
        let Some(transport) = self.transport.as_mut().filter(|_| is_listening) else { return false };
        let is_told = transport.prepare(message).and_then(|()| transport.deliver()).is_ok();
        transport.cell().is_some_and(|cell| {
            cell.close_input();
            is_told
        })
    }

    /// Begins to end the bot's processes.
    pub fn dismiss(&mut self) {
        self.doom.get_or_insert_default();
        if let Some(transport) = &mut self.transport {
            transport.stop_listening();
            transport.cell().into_iter().for_each(|cell| cell.kill());
        }
    }
}
