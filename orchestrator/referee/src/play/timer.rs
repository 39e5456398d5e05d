//! One seat's clock: its stopwatch, its meter, and when it is next read.

use std::time::{Duration, Instant};

use mazearena_sandbox::{Meter, Wakeup};

use crate::clock::{Reading, Stopwatch};
use crate::judge::StepClock;
use crate::transport::{Transport, WriteTime};

/// Where a seat's use of the host is read from.
pub(super) enum Metering {
    /// Nowhere: the seat is on the wall clock.
    None,
    /// From the match's own thread, on which a house bot runs.
    Thread(Box<dyn Meter>),
    /// From the bot's sandbox.
    Sandbox,
}

impl Metering {
    pub fn meter<'a>(&'a mut self, transport: &'a mut dyn Transport) -> Option<&'a mut dyn Meter> {
        match self {
            Metering::None => None,
            Metering::Thread(meter) => Some(&mut **meter),
            Metering::Sandbox => transport.sandbox()?.meter(),
        }
    }
}

/// What a seat keeps in order to time its steps.
pub(super) struct Timer {
    pub metering: Metering,
    pub stopwatch: Stopwatch,
    /// When to read the clock next, if nothing comes.
    pub next_reading: Instant,
    /// Whether the previous step, or the start-up, was long enough to leave the meter well behind.
    pub was_slow: bool,
    /// Time that the bot has beyond the rules, and is not told of.
    pub grace: Duration,
}

impl Timer {
    pub fn new(metering: Metering, now: Instant) -> Timer {
        Timer {
            metering,
            stopwatch: Stopwatch::start(now, Duration::ZERO),
            next_reading: now,
            was_slow: false,
            grace: Duration::ZERO,
        }
    }
}

/// A seat's clock at one wake-up of the referee.
pub(super) struct ClockAtWakeup<'a> {
    pub timer: &'a mut Timer,
    pub transport: &'a mut dyn Transport,
    pub wakeup: &'a Wakeup,
    /// When the bot wrote what has just been found, if its transport can tell.
    pub written_at: Option<WriteTime>,
}

impl StepClock for ClockAtWakeup<'_> {
    fn now(&self) -> Instant {
        self.wakeup.now
    }

    fn read(&mut self) -> Reading {
        let meter = self.timer.metering.meter(self.transport);
        self.timer.stopwatch.read(self.wakeup, meter)
    }

    fn read_at_answer(&mut self) -> Reading {
        let stopwatch = &mut self.timer.stopwatch;
        let written_at = self
            .written_at
            .map(|written| written.moment(self.wakeup, stopwatch.began));
        let meter = self.timer.metering.meter(self.transport);
        stopwatch.read_at_answer(self.wakeup, written_at, meter)
    }

    fn read_unanswered(&mut self) -> Reading {
        let reading = self.read();
        self.timer.stopwatch.cut_off(reading, Instant::now())
    }
}
