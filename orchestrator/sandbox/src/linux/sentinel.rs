//! Seeing the time that a hypervisor takes from a core, which no counter shows.
//!
//! A sentinel is a thread that stays on one core, and sleeps for a tick again and again. Whatever
//! else runs on that core can only make it wait in the queue, and the kernel counts that wait. So
//! if it is later than its wait explains, the core itself stood still. That is a *stall*.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::cores::AllowedCores;
use super::procfs::OwnWaits;
use super::scheduling::request_short_time_slice;
use crate::limits::LIMIT_CHECK_INTERVAL;
use crate::meter::SENTINEL_TICK;

/// Timers that fire together are handled in one interrupt, which keeps a sentinel's own timer
/// waiting. This many take too little time to pass for a stall.
pub(super) const HARMLESS_TIMERS: u64 = 1024;

/// How long a sentinel goes on after it was last asked. It spans the gap between two readings.
const LINGER: Duration = LIMIT_CHECK_INTERVAL.checked_mul(2).unwrap();
/// Waking a thread on an idle core can take this long.
const SHORTEST_GAP: Duration = Duration::from_micros(250);
/// How many gaps of each kind are remembered for one core.
const KEPT_GAPS: usize = 256;
/// The longest wait for a sentinel that is overdue.
const MOST_PATIENCE: Duration = Duration::from_millis(200);

/// A stretch of time.
type Gap = Range<Instant>;

/// What has been seen of some cores in a stretch of time.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Sightings {
    /// Each stall, with its core.
    stalls: Vec<(usize, Gap)>,
    /// The longest time for which a sentinel was not on its timer, and so could see no stall.
    pub blind: Duration,
    /// For how long a sentinel has been overdue. It is in the queue, or a stall is under way.
    pub overdue: Duration,
}

impl Sightings {
    /// For how long any core that `counts` was stalled.
    pub fn stalled(&self, counts: impl Fn(usize) -> bool) -> Duration {
        let stalls = self.stalls.iter().filter(|(core, _)| counts(*core));
        let mut gaps: Vec<&Gap> = stalls.map(|(_, gap)| gap).collect();
        gaps.sort_by_key(|gap| gap.start);
        let mut total = Duration::ZERO;
        let mut counted_until = None;
        for gap in gaps {
            let start = counted_until.map_or(gap.start, |until| gap.start.max(until));
            total += gap.end - start;
            counted_until = Some(gap.end.max(start));
        }
        total
    }

    pub fn longest_stall(&self) -> Duration {
        let lengths = self.stalls.iter().map(|(_, gap)| gap.end - gap.start);
        lengths.max().unwrap_or_default()
    }
}

/// What one core's sentinels have seen.
#[derive(Default)]
struct Record {
    /// When the sentinel is next to wake. Absent while there is none.
    due: Option<Instant>,
    last_asked: Option<Instant>,
    stalls: VecDeque<Gap>,
    blind_spells: VecDeque<Gap>,
}

fn remember(gaps: &mut VecDeque<Gap>, gap: Gap) {
    if gap.end - gap.start < SHORTEST_GAP {
        return;
    }
    if gaps.len() == KEPT_GAPS {
        gaps.pop_front();
    }
    gaps.push_back(gap);
}

/// The parts of `gaps` that lie in `window`.
fn within<'a>(gaps: &'a VecDeque<Gap>, window: &'a Gap) -> impl Iterator<Item = Gap> + 'a {
    let recent = gaps.iter().rev().take_while(|gap| gap.end > window.start);
    recent
        .map(|gap| gap.start.max(window.start)..gap.end.min(window.end))
        .filter(|gap| !gap.is_empty())
}

impl Record {
    /// Notes that the sentinel ran at `woken`, of which delay it spent `queued` waiting for its core.
    fn on_wake(&mut self, due: Instant, woken: Instant, queued: Duration) {
        let runnable_at = due + (woken - due).saturating_sub(queued);
        remember(&mut self.stalls, due..runnable_at);
        remember(&mut self.blind_spells, runnable_at..woken);
    }

    fn overdue_at(&self, moment: Instant) -> Duration {
        self.due.map_or(Duration::ZERO, |due| moment - due)
    }

    fn add_to(&self, sightings: &mut Sightings, core: usize, window: &Gap) {
        let stalls = within(&self.stalls, window);
        sightings.stalls.extend(stalls.map(|gap| (core, gap)));
        for gap in within(&self.blind_spells, window) {
            sightings.blind = sightings.blind.max(gap.end - gap.start);
        }
        sightings.overdue = sightings.overdue.max(self.overdue_at(window.end));
    }
}

/// One core's record, as its sentinel and the matches share it.
#[derive(Default)]
struct CoreWatch {
    record: Mutex<Record>,
    has_woken: Condvar,
}

impl CoreWatch {
    fn lock(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A sentinel's life, until nobody has asked for a while or its waits can't be read.
    fn keep_watch(&self, core: usize, asked: Instant, keeps_file_open: bool) -> Option<()> {
        request_short_time_slice();
        AllowedCores::only(core).give_to(None);
        let mut waits = OwnWaits::new(keeps_file_open);
        let mut due = asked;
        let mut woken = Instant::now();
        // Getting here was no stall, however long it took.
        let mut queued = Duration::MAX;
        loop {
            let mut record = self.lock();
            record.on_wake(due, woken, queued);
            if woken - record.last_asked? > LINGER {
                return None;
            }
            // It is set only now, or a wait for the lock would pass for a stall.
            due = Instant::now() + SENTINEL_TICK;
            record.due = Some(due);
            drop(record);
            self.has_woken.notify_all();

            std::thread::sleep(due - Instant::now());
            // In this order, losing the core between the two makes a stall shorter and not longer.
            woken = Instant::now();
            queued = waits.since_last_reading()?;
        }
    }
}

/// The sentinels of one process. Each runs only while its core is being asked about.
pub(super) struct Sentinels {
    cores: Mutex<BTreeMap<usize, Arc<CoreWatch>>>,
    keeps_files_open: bool,
}

impl Sentinels {
    pub fn new(keeps_files_open: bool) -> Sentinels {
        Sentinels {
            cores: Mutex::default(),
            keeps_files_open,
        }
    }

    /// What was seen of `cores` in `window`. They are watched from now on, for a while. If it
    /// `is_patient`, it waits for sentinels that are overdue.
    pub fn look(&self, cores: &BTreeSet<usize>, window: Gap, is_patient: bool) -> Sightings {
        let mut sightings = Sightings::default();
        let patience = if is_patient {
            MOST_PATIENCE
        } else {
            Duration::ZERO
        };
        for &core in cores {
            let watch = self.watch(core);
            let is_overdue = |record: &mut Record| !record.overdue_at(window.end).is_zero();
            let waited = watch
                .has_woken
                .wait_timeout_while(watch.lock(), patience, is_overdue);
            let (record, _) = waited.unwrap_or_else(PoisonError::into_inner);
            record.add_to(&mut sightings, core, &window);
        }
        sightings
    }

    /// Starts a sentinel on `core`, unless one is there.
    fn watch(&self, core: usize) -> Arc<CoreWatch> {
        let mut cores = self.cores.lock().unwrap_or_else(PoisonError::into_inner);
        let watch = cores.entry(core).or_default().clone();
        drop(cores);

        let now = Instant::now();
        let mut record = watch.lock();
        record.last_asked = Some(now);
        if record.due.is_none() {
            let own_watch = watch.clone();
            let keeps_file_open = self.keeps_files_open;
            let started = std::thread::Builder::new()
                .name("sentinel".into())
                .spawn(move || {
                    own_watch.keep_watch(core, now, keeps_file_open);
                    own_watch.lock().due = None;
                    own_watch.has_woken.notify_all();
                });
            // On a host that has no thread to spare, the next reading tries again.
            record.due = started.is_ok().then_some(now);
        }
        drop(record);
        watch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn lateness_is_a_stall_only_beyond_the_wait_for_the_core() {
        let start = Instant::now();
        let mut record = Record::default();
        record.on_wake(start + ms(1), start + ms(9), ms(8));
        record.on_wake(start + ms(10), start + ms(17), ms(2));
        record.due = Some(start + ms(18));
        let seen = |from: u64, to: u64| {
            let mut sightings = Sightings::default();
            record.add_to(&mut sightings, 0, &(start + ms(from)..start + ms(to)));
            [
                sightings.stalled(|_| true),
                sightings.blind,
                sightings.overdue,
            ]
        };
        assert_eq!(seen(0, 10), [ms(0), ms(8), ms(0)]);
        assert_eq!(seen(9, 18), [ms(5), ms(2), ms(0)]);
        assert_eq!(seen(12, 14), [ms(2), ms(0), ms(0)]);
        assert_eq!(seen(17, 21), [ms(0), ms(0), ms(3)]);
    }

    #[test]
    fn a_stall_of_several_cores_at_once_counts_once() {
        let start = Instant::now();
        let gap = |from, to| start + ms(from)..start + ms(to);
        let sightings = Sightings {
            stalls: vec![
                (0, gap(20, 21)),
                (0, gap(0, 9)),
                (1, gap(2, 4)),
                (2, gap(8, 12)),
            ],
            ..Sightings::default()
        };
        assert_eq!(sightings.stalled(|_| true), ms(13));
        assert_eq!(sightings.stalled(|core| core == 1), ms(2));
        assert_eq!(sightings.longest_stall(), ms(9));
    }

    #[test]
    fn a_sentinel_starts_when_it_is_asked_and_ends_when_it_is_not() {
        let watch = Sentinels::new(true).watch(rustix::thread::sched_getcpu());
        let mut record = watch.lock();
        while record.due.is_some() {
            record = watch.has_woken.wait(record).unwrap();
        }
        assert!(record.last_asked.unwrap().elapsed() > LINGER);
    }
}
