//! Takes the readings of one bot's step.

use std::time::{Duration, Instant};

use mazearena_sandbox::{LIMIT_CHECK_INTERVAL, Meter, QUICK_REPLY, Stalls, Wakeup};

use super::reading::Reading;
use super::stall_account::{Sample, StallAccount, StallCredit};

/// A bot that has not answered is first read after this fraction of its allowance.
const FIRST_READING_DIVISOR: u32 = 200;
/// Its cores are watched for stalls after this fraction. A sentinel costs about 1% of its core.
const WATCH_DIVISOR: u32 = 10;
const LONGEST_UNWATCHED: Duration = Duration::from_millis(100);

/// Times one step of one bot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    pub began: Instant,
    /// When the referee set about delivering the request.
    asked: Instant,
    allowance: Duration,
    /// The referee's own stalls that no reading has taken account of.
    referee_stall: Duration,
    stalls: StallAccount,
}

impl Stopwatch {
    pub fn start(began: Instant, allowance: Duration) -> Stopwatch {
        Stopwatch {
            began,
            asked: began,
            allowance,
            referee_stall: Duration::ZERO,
            stalls: StallAccount::new(),
        }
    }

    /// After how long a bot that has not answered is first read.
    pub fn first_reading(&self) -> Duration {
        let fraction = self.allowance / FIRST_READING_DIVISOR;
        let time = fraction.clamp(QUICK_REPLY, LIMIT_CHECK_INTERVAL);
        time.min(self.allowance)
    }

    /// Call this once the request is out. If that took long, the referee lost its core either
    /// before the bot could see the request, or after. Only a bot that has already run and gone to
    /// sleep shows that it was after.
    pub fn delivered(&mut self, now: Instant, meter: Option<&mut dyn Meter>) {
        let took = now - self.began;
        let Some(meter) = meter else { return };
        if took <= QUICK_REPLY / 4 {
            return;
        }
        let usage = meter.read();
        if usage.runnable || usage.cpu.is_zero() {
            let used = usage.cpu.saturating_add(usage.waited);
            self.began = now - used.min(took);
        }
    }

    /// Call this at each wakeup, before any reading. The referee's timer is a sentinel too.
    pub fn on_wakeup(&mut self, wakeup: &Wakeup) {
        if !(wakeup.stall + wakeup.stall_at_work).is_zero() {
            self.referee_stall += wakeup.stall + self.stall_at_work(wakeup);
        }
    }

    /// The part of the referee's stall between two waits that surely came in this step.
    fn stall_at_work(&self, wakeup: &Wakeup) -> Duration {
        let before_step = self.began - wakeup.previous;
        wakeup.stall_at_work.saturating_sub(before_step)
    }

    /// The time up to `wakeup`, less the referee's wait for a core. Its stalls are left in, so that
    /// all stalls are judged, and logged, alike.
    fn served_by(&self, wakeup: &Wakeup) -> Duration {
        let served = wakeup.due + wakeup.stall - self.began;
        if wakeup.due == wakeup.previous {
            served + self.stall_at_work(wakeup)
        } else {
            served
        }
    }

    /// The charge at `wakeup` of a bot that has not answered.
    pub fn read(&mut self, wakeup: &Wakeup, meter: Option<&mut dyn Meter>) -> Reading {
        self.take_reading(wakeup, false, None, meter)
    }

    /// The charge for an answer found at `wakeup`. A file's answer says when it was really written.
    pub fn read_at_answer(
        &mut self,
        wakeup: &Wakeup,
        written_at: Option<Instant>,
        meter: Option<&mut dyn Meter>,
    ) -> Reading {
        let earliest = wakeup.previous.min(wakeup.now);
        let written_at = written_at.map(|moment| moment.clamp(earliest, wakeup.now));
        self.take_reading(wakeup, true, written_at, meter)
    }

    fn take_reading(
        &mut self,
        wakeup: &Wakeup,
        has_answered: bool,
        written_at: Option<Instant>,
        meter: Option<&mut dyn Meter>,
    ) -> Reading {
        let wall = written_at.unwrap_or(wakeup.now) - self.began;
        let meter = match meter {
            Some(meter) if wall >= QUICK_REPLY => meter,
            _ => return Reading::of_wall(wall),
        };
        let mut usage = meter.read();
        let mut served = self.served_by(wakeup).min(wall);
        if written_at.is_some() {
            served = wall;
            // A bot that polls goes on using CPU after it has answered.
            usage.cpu = usage.cpu.min(wall * usage.busy_threads.max(1));
        }
        let sample = Sample {
            at: wall,
            usage,
            has_answered,
        };
        let uncredited = Reading::metered(wall, served, usage, StallCredit::default());
        let seems_late = has_answered && uncredited.charged > self.allowance;
        let stalls = if wall >= LONGEST_UNWATCHED.min(self.allowance / WATCH_DIVISOR) {
            let window = self.began + self.stalls.last_reading()..self.began + wall;
            meter.stalls(window, seems_late)
        } else {
            Stalls {
                blind: wall,
                ..Stalls::default()
            }
        };
        Reading::metered(wall, served, usage, self.credit(sample, stalls))
    }

    /// Takes account of the stalls since the last reading: the sentinels' and the referee's own.
    fn credit(&mut self, sample: Sample, mut stalls: Stalls) -> StallCredit {
        let window = sample.at.saturating_sub(self.stalls.last_reading());
        let referee_stall = self.referee_stall.min(window);
        stalls.length = stalls.length.max(referee_stall);
        let mut account = self.stalls;
        let credit = account.add(sample, stalls);
        // Otherwise the next reading goes over the same time again, when more is known of it.
        if stalls.overdue.is_zero() {
            self.stalls = account;
            self.referee_stall -= referee_stall;
        }
        credit
    }

    /// Makes the wall time of a `reading` that ended at `now` span all of its CPU time, since a bot
    /// that has not answered runs on while the referee delivers and reads. The charge stays as it
    /// is.
    pub fn cut_off(&self, mut reading: Reading, now: Instant) -> Reading {
        if reading.usage.is_some() {
            reading.wall = now - self.asked;
        }
        reading
    }
}
