//! The clock on made-up readings. No process is started.

use std::ops::Range;
use std::time::{Duration, Instant};

use mazearena_sandbox::{Meter, Stalls, Usage, Wakeup};

use super::Punctuality::{AfterStall, InDoubt, Late, OnTime};
use super::{Deadline, Punctuality, Reading, Stopwatch};

const LIMIT: Duration = Duration::from_millis(10);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A meter that always reads the same.
struct Fixed(Usage, Stalls);

impl Meter for Fixed {
    fn start(&mut self, _: Instant, _: bool) {}
    fn read(&mut self) -> Usage {
        self.0
    }
    fn stalls(&mut self, _: Range<Instant>, _: bool) -> Stalls {
        self.1
    }
    fn interval(&self, allowance: Duration) -> Duration {
        allowance
    }
    fn pause(&mut self) {}
    fn resume(&mut self) {}
}

fn usage(cpu: u64, waited: u64, runnable: bool) -> Usage {
    Usage {
        cpu: ms(cpu),
        waited: ms(waited),
        longest_wait: ms(waited),
        runnable,
        busy_threads: 1,
        unseen: Duration::ZERO,
    }
}

fn read(wall: u64, referee_delay: u64, usage: Usage) -> Reading {
    let began = Instant::now();
    let wakeup = Wakeup {
        due: began + ms(wall - referee_delay),
        ..Wakeup::at(began + ms(wall))
    };
    Stopwatch::start(began, LIMIT).read(&wakeup, Some(&mut Fixed(usage, Stalls::default())))
}

#[test]
fn the_hosts_delay_is_not_charged_but_sleep_and_threads_are() {
    assert_eq!(read(40, 5, usage(8, 27, false)).charged, ms(8));
    assert_eq!(read(30, 3, usage(6, 15, false)).charged, ms(12));
    assert_eq!(read(8, 0, usage(16, 0, false)).charged, ms(16));
}

#[test]
fn just_inside_and_just_outside_the_limit_are_judged_right() {
    assert_eq!(
        read(10, 0, usage(0, 0, false)).against(ms(10), None, true),
        Deadline::NotReached
    );
    assert_eq!(
        read(10, 0, usage(0, 0, false)).against(ms(10) - Duration::from_micros(1), None, false),
        Deadline::Passed
    );
}

#[test]
fn the_evidence_of_the_narrowest_miss_is_over_the_limit() {
    let mut reading = read(
        20,
        0,
        Usage {
            cpu: ms(10) + Duration::from_nanos(1),
            ..usage(0, 10, true)
        },
    );
    assert_eq!(reading.against(ms(10), None, true), Deadline::Passed);
    let evidence = reading.evidence(ms(10));
    assert_eq!(
        (evidence.limit_ms, evidence.charged_ms, evidence.cpu_ms),
        (10.0, 10.001, Some(10.001))
    );
}

#[test]
fn the_evidence_covers_the_time_that_a_bot_ran_while_the_referee_was_held_up() {
    let asked = Instant::now();
    let mut stopwatch = Stopwatch::start(asked, LIMIT);
    stopwatch.delivered(
        asked + ms(2),
        Some(&mut Fixed(usage(0, 0, true), Stalls::default())),
    );
    let mut evidence = |meter: Option<&mut dyn Meter>| {
        let reading = stopwatch.read(&Wakeup::at(asked + ms(11)), meter);
        let evidence = stopwatch.cut_off(reading, asked + ms(14)).evidence(ms(8));
        (evidence.charged_ms, evidence.wall_ms, evidence.wait_ms)
    };
    assert_eq!(
        evidence(Some(&mut Fixed(usage(13, 0, true), Stalls::default()))),
        (13.0, 14.0, Some(5.0))
    );
    assert_eq!(evidence(None), (9.0, 9.0, None));
}

#[test]
fn a_runnable_bot_is_late_only_by_its_cpu_time() {
    assert_eq!(
        read(500, 0, usage(9, 0, true)).against(ms(10), None, true),
        Deadline::NotReached
    );
    assert_eq!(
        read(500, 0, usage(11, 0, true)).against(ms(10), None, true),
        Deadline::Passed
    );
}

#[test]
fn starvation_is_the_hosts_fault_but_a_crowd_of_sleepers_is_not() {
    assert_eq!(
        read(20_000, 0, usage(2, 0, true)).against(ms(10), None, true),
        Deadline::Starved
    );
    let crowd = Usage {
        longest_wait: ms(900),
        busy_threads: 50,
        ..usage(2, 45_000, true)
    };
    assert_eq!(
        read(20_000, 0, crowd).against(ms(10), None, true),
        Deadline::Passed
    );
}

/// What a bot whose step began at `began` is charged at `wakeup`, and at another wakeup 6 ms
/// later.
fn charges(began: Instant, wakeup: Wakeup) -> [Duration; 2] {
    let mut stopwatch = Stopwatch::start(began, LIMIT);
    [wakeup, Wakeup::at(wakeup.now + ms(6))].map(|wakeup| {
        stopwatch.on_wakeup(&wakeup);
        let reading = stopwatch.read(
            &wakeup,
            Some(&mut Fixed(usage(1, 0, false), Stalls::default())),
        );
        reading.charged
    })
}

#[test]
fn a_frozen_host_costs_nothing_whatever_the_referee_was_doing() {
    let began = Instant::now();
    let wakeup = Wakeup {
        previous: began + ms(2),
        ..Wakeup::at(began + ms(3004))
    };
    assert_eq!(
        charges(
            began,
            Wakeup {
                stall: ms(3000),
                due: began + ms(4),
                ..wakeup
            }
        ),
        [ms(4), ms(10)]
    );
    assert_eq!(
        charges(
            began,
            Wakeup {
                stall_at_work: ms(3000),
                ..wakeup
            }
        ),
        [ms(4), ms(10)]
    );
    assert_eq!(
        charges(
            began,
            Wakeup {
                stall_at_work: ms(3000),
                due: wakeup.previous,
                ..wakeup
            }
        ),
        [ms(2), ms(10)]
    );
}

#[test]
fn a_freeze_before_the_step_gives_no_time() {
    let previous = Instant::now();
    let wakeup = Wakeup {
        previous,
        stall_at_work: ms(3000),
        ..Wakeup::at(previous + ms(3005))
    };
    assert_eq!(charges(previous + ms(3001), wakeup), [ms(4), ms(10)]);
}

/// One reading: when it was taken, what the bot had used by then, and the stalls since the last.
type Row = (u64, Usage, Stalls);

fn awake(cpu: u64, waited: u64) -> Usage {
    usage(cpu, waited, true)
}

fn asleep(cpu: u64, waited: u64) -> Usage {
    usage(cpu, waited, false)
}

/// A stall of the bot's own core.
fn stall(length: u64) -> Stalls {
    Stalls {
        length: ms(length),
        under_bot: ms(length),
        ..Stalls::default()
    }
}

fn last_reading(rows: &[Row], has_answered: bool) -> Reading {
    let began = Instant::now();
    let mut stopwatch = Stopwatch::start(began, LIMIT);
    let (&(at, usage, stalls), earlier) = rows.split_last().unwrap();
    for &(at, usage, stalls) in earlier {
        stopwatch.read(&Wakeup::at(began + ms(at)), Some(&mut Fixed(usage, stalls)));
    }
    let wakeup = Wakeup::at(began + ms(at));
    let meter = &mut Fixed(usage, stalls);
    if has_answered {
        stopwatch.read_at_answer(&wakeup, None, Some(meter))
    } else {
        stopwatch.read(&wakeup, Some(meter))
    }
}

/// The charge in ms, and the verdict, if the last reading finds the answer.
fn answer(rows: &[Row]) -> (u128, Punctuality) {
    let reading = last_reading(rows, true);
    (reading.charged.as_millis(), reading.punctuality(LIMIT))
}

#[test]
fn a_stall_comes_off_whether_the_kernel_took_it_for_sleep_or_for_work() {
    let before = (4, awake(4, 0), stall(0));
    let as_sleep = [
        before,
        (11, awake(5, 0), stall(6)),
        (14, asleep(8, 0), stall(0)),
    ];
    assert_eq!(answer(&as_sleep), (8, AfterStall));
    let as_work = [
        before,
        (11, awake(11, 0), stall(6)),
        (14, asleep(14, 0), stall(0)),
    ];
    assert_eq!(answer(&as_work), (8, AfterStall));
    assert_eq!(
        last_reading(&as_work, true).evidence(LIMIT).stall_ms,
        Some(6.0)
    );
    assert_eq!(answer(&[before, (9, asleep(6, 0), stall(3))]), (6, OnTime));
}

#[test]
fn a_stall_that_cost_the_bot_nothing_gives_it_nothing() {
    let slept_through = [
        (2, asleep(0, 0), stall(0)),
        (9, asleep(0, 0), stall(6)),
        (12, asleep(0, 0), stall(0)),
    ];
    assert_eq!(answer(&slept_through), (12, Late));
    let was_in_the_queue = [
        (2, awake(2, 0), stall(0)),
        (9, awake(2, 0), stall(6)),
        (14, asleep(6, 8), stall(0)),
        (15, asleep(6, 8), stall(0)),
        (20, asleep(6, 8), stall(0)),
    ];
    assert_eq!(answer(&was_in_the_queue), (12, Late));
    let of_the_referees_core = Stalls {
        length: ms(6),
        ..Stalls::default()
    };
    let worked_elsewhere = [
        (4, awake(4, 0), stall(0)),
        (12, asleep(12, 0), of_the_referees_core),
    ];
    assert_eq!(answer(&worked_elsewhere), (12, Late));
}

#[test]
fn a_sleep_that_ends_in_a_stall_is_in_doubt_unless_the_stall_is_a_freeze() {
    let slept = [(1, asleep(0, 0), stall(0)), (7, asleep(0, 0), stall(0))];
    let wakes = |at, length| answer(&[slept[0], slept[1], (at, asleep(0, 0), stall(length))]);
    assert_eq!(wakes(14, 6), (14, InDoubt));
    assert_eq!(wakes(14, 3), (14, Late));
    assert_eq!(wakes(508, 500), (8, AfterStall));
}

#[test]
fn what_no_sentinel_could_see_is_in_doubt_only_for_a_bot_that_never_slept() {
    let blind = Stalls {
        blind: ms(7),
        ..Stalls::default()
    };
    let ends = (14, asleep(8, 0), blind);
    assert_eq!(answer(&[(2, awake(2, 0), stall(0)), ends]), (14, InDoubt));
    let slept = [
        (1, asleep(0, 0), stall(0)),
        (2, asleep(0, 0), stall(0)),
        ends,
    ];
    assert_eq!(answer(&slept), (14, Late));
    let polled = [
        (2, asleep(0, 0), stall(0)),
        (4, asleep(1, 0), stall(0)),
        ends,
    ];
    assert_eq!(answer(&polled), (14, Late));
    assert_eq!(answer(&[(14, asleep(12, 0), blind)]), (14, Late));
}

#[test]
fn no_bot_is_out_of_time_while_a_stall_may_be_under_way() {
    let overdue = Stalls {
        overdue: ms(5),
        ..Stalls::default()
    };
    let rows = [
        (1, asleep(0, 0), stall(0)),
        (7, asleep(0, 0), stall(0)),
        (13, asleep(0, 0), overdue),
    ];
    let deadline = |rows: &[Row]| last_reading(rows, false).against(LIMIT, None, false);
    assert_eq!(deadline(&rows), Deadline::NotReached);
    let was_only_queued = [rows[0], rows[1], rows[2], (14, asleep(0, 0), stall(0))];
    assert_eq!(deadline(&was_only_queued), Deadline::Passed);
}

#[test]
fn a_long_stall_is_no_starvation() {
    let rows = [(60_002, awake(2, 0), stall(60_000))];
    let deadline = last_reading(&rows, false).against(LIMIT, None, true);
    assert_eq!(deadline, Deadline::NotReached);
}

#[test]
fn an_answer_that_is_ready_when_a_frozen_referee_resumes_is_marked_as_excused() {
    let began = Instant::now();
    let previous = began + ms(2);
    let wakeup = Wakeup {
        previous,
        due: previous,
        stall_at_work: ms(3000),
        ..Wakeup::at(previous + ms(3001))
    };
    let mut stopwatch = Stopwatch::start(began, LIMIT);
    stopwatch.on_wakeup(&wakeup);
    let meter = &mut Fixed(asleep(1, 0), Stalls::default());
    let reading = stopwatch.read_at_answer(&wakeup, None, Some(meter));
    assert_eq!(reading.punctuality(LIMIT), AfterStall);
}
