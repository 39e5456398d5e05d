//! One seat's way through a step: the request, the looks, and its part of the log's line. Every transport comes here.

mod judging;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use mazearena_games::course::split_claim;
use mazearena_games::{Action, Effect, Play};
use mazearena_sandbox::{HostFault, Meter, QUICK, Wakeup};

use super::{Habits, reply};
use crate::clock::{Reading, Stopwatch};
use crate::forfeit::{Breakdown, ForfeitReason};
use crate::log::{Fault, FaultKind, Forfeit, MatchResult, Progress, Step};
use crate::transport::{Inbox, Manner, Message, Request, Transport, Trouble};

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
    forfeit: Option<ForfeitReason>,
}

pub(super) struct Seat<'h> {
    index: usize,
    pub transport: Option<Box<dyn Transport + 'h>>,
    pub manner: Manner,
    is_fair: bool,
    /// For a bot that has no sandbox.
    thread_meter: Option<Box<dyn Meter>>,
    start: Request,
    phase: Phase,
    turn: Turn,
    inbox: Inbox,
    stopwatch: Stopwatch,
    allowance: Duration,
    /// Time that it has beyond the rules, and is not told of.
    pub grace: Duration,
    /// When to read the clock next, if nothing comes.
    next_reading: Instant,
    /// The previous step's charge, and whether it was missed.
    last: Option<(Duration, bool)>,
    /// Whether the previous step, or the start-up, was long enough to leave its counters well behind.
    was_slow: bool,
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
    doom: Option<ForfeitReason>,
    pub forfeit: Option<ForfeitReason>,
    asleep: Duration,
}

impl<'h> Seat<'h> {
    pub fn new(
        index: usize,
        transport: Result<Box<dyn Transport + 'h>, ForfeitReason>,
        start: Request,
    ) -> Seat<'h> {
        let now = Instant::now();
        let (transport, doom) = transport.map_or_else(
            |reason| (None, Some(reason)),
            |transport| (Some(transport), None),
        );
        Seat {
            index,
            manner: transport
                .as_ref()
                .map_or(Manner::Call, |transport| transport.manner()),
            transport,
            is_fair: false,
            thread_meter: None,
            start,
            phase: Phase::Done(now),
            turn: Turn::default(),
            inbox: Inbox::default(),
            stopwatch: Stopwatch::start(now),
            allowance: Duration::ZERO,
            grace: Duration::ZERO,
            next_reading: now,
            last: None,
            was_slow: false,
            is_behind: false,
            carried: None,
            queue: VecDeque::new(),
            retry: None,
            silences: 0,
            hit_wall: None,
            doom,
            forfeit: None,
            asleep: Duration::ZERO,
        }
    }

    pub fn habits(&self) -> Habits {
        Habits {
            asleep: self.asleep,
            launches: self
                .transport
                .as_ref()
                .map_or(0, |transport| transport.launches()),
        }
    }

    /// Puts the seat on the fair clock, and says whether it can be metered.
    pub fn use_fair_clock(&mut self, thread_meter: Option<Box<dyn Meter>>) -> bool {
        self.is_fair = true;
        self.thread_meter = thread_meter;
        self.is_fair = self.meter().is_some();
        self.is_fair
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        if !self.is_fair {
            return None;
        }
        match &mut self.thread_meter {
            Some(meter) => Some(&mut **meter),
            None => self.transport.as_mut()?.sandbox()?.meter(),
        }
    }

    fn read_clock(&mut self, look: &Wakeup, stamp: Option<Instant>) -> Reading {
        let stopwatch = self.stopwatch;
        stopwatch.read(look, stamp, self.meter())
    }

    /// Runs one call on the transport, and deals with any trouble.
    fn carry(
        &mut self,
        call: impl FnOnce(&mut dyn Transport, &mut Inbox) -> Result<(), Trouble>,
    ) -> Result<(), HostFault> {
        match self
            .transport
            .as_mut()
            .map(|transport| call(&mut **transport, &mut self.inbox))
        {
            Some(Err(Trouble::Host(fault))) => return Err(fault),
            Some(Err(Trouble::Bot(reason))) => _ = self.doom.get_or_insert(reason),
            _ => {}
        }
        Ok(())
    }

    fn prepare_request(&mut self, progress: &Progress, time: Duration) -> Result<(), HostFault> {
        let request = match progress.next_step() {
            0 => self.start,
            step => Request::Step {
                step,
                time: time.saturating_sub(self.grace),
                last: self.last,
            },
        };
        let message = Message {
            request,
            seat: self.index,
            play: progress.play(),
        };
        self.carry(|transport, _| transport.prepare(&message))
    }

    /// Gets ready for the next step, doing all that need not be on the bot's clock.
    pub fn prepare(&mut self, progress: &Progress, now: Instant) -> Result<(), HostFault> {
        if self.phase == Phase::Out {
            return Ok(());
        }
        self.phase = Phase::Done(now);
        self.allowance = progress.allowance(self.index) + self.grace;
        if matches!(self.manner, Manner::Publish | Manner::Once) && progress.next_step() == 0 {
            return Ok(());
        }
        if self.manner == Manner::Publish
            && self.last.is_some_and(|(_, missed)| missed)
            && self.carried.is_none()
        {
            // Its late action may have come since the last look, and publishing now would hide its `stop`.
            self.look(progress, &Wakeup::at(now))?;
        }
        if let Some((line, lateness)) = self.carried.take() {
            self.turn.answer = Some(line);
            self.turn.charged = Some(lateness.min(self.allowance));
        } else if let Some(line) = self.queue.pop_front() {
            self.turn.answer = Some(line);
        } else if self.doom.is_none() {
            if !self.is_behind {
                self.prepare_request(progress, self.allowance)?;
            }
            let exact = self.was_slow && !self.is_behind;
            self.meter()
                .into_iter()
                .for_each(|meter| meter.start(now, exact));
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
        self.stopwatch = stopwatch;
        self.next_reading = now + QUICK.min(self.allowance);
        if self.manner == Manner::Call || self.doom.is_some() || self.is_known_silent() {
            self.look(progress, &Wakeup::at(now))?;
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
        let (Phase::Done(since), false) = (self.phase, is_late || self.manner == Manner::Call)
        else {
            return None;
        };
        let meter = self.meter()?;
        if now < since + QUICK {
            return Some(since + QUICK);
        }
        meter.pause();
        None
    }

    /// Checks the bot's use of memory, processes and disk.
    pub fn patrol(&mut self, now: Instant) {
        let sandbox = self
            .transport
            .as_mut()
            .filter(|_| self.phase != Phase::Out)
            .and_then(|transport| transport.sandbox());
        if let Some(breach) = sandbox.and_then(|sandbox| sandbox.breach()) {
            self.turn
                .forfeit
                .get_or_insert(ForfeitReason::BrokeDown(Breakdown::PassedLimit(breach)));
            self.finish(now);
        }
    }

    /// Takes whatever the bot has done, and judges its time.
    pub fn look(&mut self, progress: &Progress, look: &Wakeup) -> Result<(), HostFault> {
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
            Phase::Thinking if look.now >= self.next_reading => {
                self.check_deadline(progress, look)?
            }
            Phase::Settling(heard, charged) => self.settle(heard, charged, has_news, look),
            _ => {}
        }
        self.stopwatch.pass(look);
        Ok(())
    }

    /// Writes this seat's part of the step, and clears it for the next.
    pub fn report(&mut self, progress: &Progress, step: &mut Step) {
        let index = self.index;
        step.actions[index] = None;
        step.claimed_ms[index] = None;
        if let Some(line) = self
            .turn
            .answer
            .take()
            .filter(|_| step.step > 0 && self.turn.forfeit.is_none())
        {
            let (word, claim) = if self.manner == Manner::Publish {
                split_claim(&line)
            } else {
                (line.as_str(), None)
            };
            let action = reply::action(word, progress.play());
            if action.is_none() {
                self.fault(FaultKind::InvalidAction, &line);
            }
            step.actions[index] = Some(action.unwrap_or(Action::Borrowed("wait")));
            step.claimed_ms[index] = claim;
        } else if self.turn.is_retry && self.turn.forfeit.is_none() {
            step.actions[index].clone_from(&self.retry);
            step.retried.push(index);
        }
        let turn = std::mem::take(&mut self.turn);
        step.us[index] = turn.charged.map(|charged| charged.as_micros() as u64);
        self.was_slow = turn.charged.is_some_and(|charged| charged >= QUICK);
        if step.step > 0 {
            self.last = Some((turn.charged.unwrap_or_default(), turn.is_missed));
        }
        step.faults.extend(turn.faults);
        if let Some(reason) = turn.forfeit {
            step.forfeits.push(Forfeit::new(index, &reason));
            self.forfeit = Some(reason);
        }
    }

    /// Learns what the rules made of the step.
    pub fn follow(&mut self, progress: &Progress, step: &Step) {
        if !progress.play().is_live(self.index) && self.phase != Phase::Out {
            self.phase = Phase::Out;
            self.meter().into_iter().for_each(|meter| meter.pause());
            if progress.ending().is_none()
                || step
                    .forfeits
                    .iter()
                    .any(|forfeit| forfeit.seat == self.index)
            {
                self.dismiss();
            }
        } else if let Some(action) = step.actions[self.index]
            .as_ref()
            .filter(|_| self.manner == Manner::Publish)
        {
            let effect = progress.effect(self.index);
            let waits = self
                .transport
                .as_ref()
                .is_some_and(|transport| transport.waits_to_move());
            self.retry = (effect == Effect::BlockedByRival && waits).then(|| action.clone());
            self.hit_wall = (effect == Effect::Blocked).then_some(step.step);
        }
    }

    /// Tells the bot the result, and says whether it is worth waiting for it to exit.
    pub fn say_goodbye(&mut self, result: &MatchResult, play: &dyn Play) -> bool {
        let seat = self.index;
        let player = &result.players[self.index];
        let message = &Message {
            request: Request::End {
                rank: player.rank,
                score: player.score,
            },
            seat,
            play,
        };
        let is_listening = matches!(self.manner, Manner::Call | Manner::Exchange)
            && !self.is_behind
            && self.doom.is_none();
        self.meter().into_iter().for_each(|meter| meter.resume());
        let Some(transport) = self.transport.as_mut().filter(|_| is_listening) else {
            return false;
        };
        let is_told = transport
            .prepare(message)
            .and_then(|()| transport.deliver())
            .is_ok();
        transport.sandbox().is_some_and(|sandbox| {
            sandbox.close_input();
            is_told
        })
    }

    /// Begins to end the bot's processes.
    pub fn dismiss(&mut self) {
        self.doom
            .get_or_insert(ForfeitReason::BrokeDown(Breakdown::Exited(0)));
        if let Some(transport) = &mut self.transport {
            transport.stop_listening();
            transport
                .sandbox()
                .into_iter()
                .for_each(|sandbox| sandbox.kill());
        }
    }
}
