//! Decides when a match is quick enough to gain from keeping to one core.
//!
//! A match begins scattered, so that the kernel spreads bots that think. It is gathered after some
//! quick steps, and scattered again as soon as it is slower than it was. Each gathering that is cut
//! short doubles the wait for the next, so bots that think now and then lose next to nothing.

use std::time::{Duration, Instant};

use mazearena_sandbox::QUICK_REPLY;

/// How many steps lie between two looks at the pace.
const STEPS_PER_LOOK: u32 = 16;
/// If steps take longer than this, waking another core is a small part of their cost.
const QUICK_STEP: Duration = Duration::from_micros(200);
/// Waking another core takes about this long, so no quicker step would gain by it.
const WAKING_A_CORE: Duration = Duration::from_micros(40);
/// A gathering that lasts this long was worth it, however it ends.
const WORTHWHILE: Duration = Duration::from_millis(20);
/// No gathering lasts longer, so that the kernel can move the match off a core that has got busy.
const LONGEST: Duration = Duration::from_millis(250);
const MOST_LOOKS_NEEDED: u32 = 256;

/// What to do with the match's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Gather { may_spin: bool },
    Scatter,
}

#[derive(Clone, Copy)]
struct Gathered {
    since: Instant,
    /// A step must be no slower than this, on average.
    slowest_step: Duration,
}

pub(super) struct Pace {
    step_began: Instant,
    steps_since_look: u32,
    looked_at: Instant,
    /// How many looks in a row have found a scattered match quick.
    quick_looks: u32,
    looks_needed: u32,
    gathered: Option<Gathered>,
}

impl Pace {
    pub fn new(now: Instant) -> Pace {
        Pace {
            step_began: now,
            steps_since_look: 0,
            looked_at: now,
            quick_looks: 0,
            looks_needed: 1,
            gathered: None,
        }
    }

    /// Call this as each step begins.
    pub fn on_step(&mut self, now: Instant) -> Option<Move> {
        // Nothing else notices a step in which an outside game was the slow one.
        if self.scatter_at().is_some_and(|moment| now > moment) {
            self.on_scattered(now);
            return Some(Move::Scatter);
        }
        self.step_began = now;
        self.steps_since_look += 1;
        if self.steps_since_look < STEPS_PER_LOOK {
            return None;
        }
        let step = (now - self.looked_at) / STEPS_PER_LOOK;
        self.steps_since_look = 0;
        self.looked_at = now;
        match self.gathered {
            None => self.look_while_scattered(step, now),
            Some(gathered) if step > gathered.slowest_step || now - gathered.since > LONGEST => {
                self.on_scattered(now);
                Some(Move::Scatter)
            }
            Some(_) => None,
        }
    }

    fn look_while_scattered(&mut self, step: Duration, now: Instant) -> Option<Move> {
        if step > QUICK_STEP {
            self.quick_looks = 0;
            return None;
        }
        self.quick_looks += 1;
        if self.quick_looks < self.looks_needed {
            return None;
        }
        self.gathered = Some(Gathered {
            since: now,
            // A quarter allows for noise.
            slowest_step: (step + step / 4).max(WAKING_A_CORE),
        });
        // Spinning needs cores that are free, and a gathering that was cut short hints that they
        // are not.
        let may_spin = self.looks_needed <= 2;
        Some(Move::Gather { may_spin })
    }

    /// Leaves the time that a move took out of the pace.
    pub fn on_moved(&mut self, now: Instant) {
        self.step_began = now;
        self.steps_since_look = 0;
        self.looked_at = now;
    }

    /// When this step has gone on for so long that a gathered match must be scattered.
    pub fn scatter_at(&self) -> Option<Instant> {
        self.gathered.map(|_| self.step_began + QUICK_REPLY)
    }

    /// Call this too if a gathering could not be made.
    pub fn on_scattered(&mut self, now: Instant) {
        let Some(gathered) = self.gathered.take() else {
            return;
        };
        self.quick_looks = 0;
        self.looks_needed = if now - gathered.since >= WORTHWHILE {
            1
        } else {
            (2 * self.looks_needed).min(MOST_LOOKS_NEEDED)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GATHER: Move = Move::Gather { may_spin: true };

    /// The moves in a match, each with its step's number. A step takes `scattered` or `gathered`
    /// microseconds.
    fn moves(steps: u32, scattered: u64, gathered: u64) -> Vec<(u32, Move)> {
        let mut now = Instant::now();
        let mut pace = Pace::new(now);
        let mut moves = Vec::new();
        for number in 1..=steps {
            let micros = pace.scatter_at().map_or(scattered, |_| gathered);
            now += Duration::from_micros(micros);
            moves.extend(pace.on_step(now).map(|made| (number, made)));
        }
        moves
    }

    #[test]
    fn quick_bots_are_gathered_and_slow_ones_never_are() {
        assert_eq!(moves(1000, 55, 9), [(16, GATHER)]);
        assert_eq!(moves(1000, 201, 9), []);
    }

    #[test]
    fn bots_that_are_slower_on_one_core_are_tried_there_ever_more_seldom() {
        let moves = moves(300, 120, 170);
        let numbers: Vec<u32> = moves.iter().map(|(number, _)| *number).collect();
        assert_eq!(numbers, [16, 32, 64, 80, 144, 160, 288]);
        assert_eq!(moves[1].1, Move::Scatter);
        assert_eq!(moves[4].1, Move::Gather { may_spin: false });
    }

    #[test]
    fn one_slow_step_ends_a_gathering() {
        assert_eq!(moves(17, 55, 1001), [(16, GATHER), (17, Move::Scatter)]);
    }

    #[test]
    fn a_long_gathering_is_made_afresh() {
        let expected = [(16, GATHER), (25_024, Move::Scatter), (25_040, GATHER)];
        assert_eq!(moves(30_000, 55, 10), expected);
    }
}
