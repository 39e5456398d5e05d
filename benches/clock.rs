//! How fair the clock is: under load, and between transports.

use std::fs;
use std::path::Path;
use std::thread;

use mazearena_referee::log::{FaultKind, Reader, Replay};

use crate::fixture::{Fixture, project};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, medians, report};

const MATCHES: usize = 8;
const STEPS: u64 = 500;
/// How many times the late bots are measured. The worst run counts.
const RUNS: usize = 3;

/// For each of the matches that are played at once, the arguments of its bot: see
/// `tests/bots/worker.c`.
type Work = [&'static str; MATCHES];

/// Bots whose moves take 8 ms, how many moves they make, and how many in 100,000 may be late.
const ON_TIME: [(&str, Work, u64, f64); 3] = [
    ("8 ms burnt", ["8"; MATCHES], 100_000, 0.0),
    (
        "8 ms burnt in a new thread",
        ["8 0 thread"; MATCHES],
        20_000,
        10.0,
    ),
    (
        "8 ms burnt in a new process",
        ["8 0 child"; MATCHES],
        20_000,
        10.0,
    ),
];

/// Bots whose moves take 12 ms.
const LATE: [(&str, Work); 3] = [
    ("12 ms burnt", ["12"; MATCHES]),
    ("12 ms slept", ["0 12"; MATCHES]),
    ("6 ms burnt and 6 slept", ["6 6"; MATCHES]),
];

/// A bot that is late in every step begins most steps behind. These are late in every second step,
/// and so by only 2 ms.
const LATE_BY_TURNS: Work = [
    "12 0 plain 2",
    "12 0 plain 2",
    "12 0 thread 2",
    "12 0 child 2",
    "0 12 plain 2",
    "0 12 plain 2",
    "6 6 plain 2",
    "6 6 plain 2",
];

/// What the clock made of some moves.
#[derive(Default)]
struct Verdicts {
    moves: u64,
    late: u64,
    after_stall: u64,
    in_doubt: u64,
}

impl Verdicts {
    /// Counts every so many of the steps in a log, from the first.
    fn add(&mut self, log: &Path, every: usize) {
        let replay = Replay::read(Reader::open(log).unwrap()).unwrap();
        for number in (1..=STEPS).step_by(every) {
            let step = replay.step(number).unwrap();
            self.moves += 1;
            if step.fault(0, FaultKind::Timeout).is_some() {
                self.late += 1;
            } else if step.is_in_doubt(0) {
                self.in_doubt += 1;
            } else if !step.excused.is_empty() {
                self.after_stall += 1;
            }
        }
    }

    fn late_in(&self, moves: u32) -> f64 {
        f64::from(moves) * self.late as f64 / self.moves as f64
    }

    fn detail(&self) -> String {
        format!(
            "{} of {}; excused: {} for a stall, {} in doubt",
            self.late, self.moves, self.after_stall, self.in_doubt
        )
    }
}

/// Plays solo matches with a 10 ms limit, eight at once, until `moves` have been counted.
fn judge(fixture: &Fixture, work: Work, moves: u64, every: usize, clock: &str) -> Verdicts {
    let settings = format!("steps={STEPS} move_time=10ms max_missed=1000000 clock={clock}");
    let mut matches = Vec::new();
    for (index, work) in work.iter().enumerate() {
        let bot = format!("clock-{index}");
        fixture.write_bot(&bot, "stdio", "worker", work);
        let spec = fixture.spec(&[fixture.entrant(&bot)], 10, &settings);
        matches.push((spec, format!("{bot}.zst")));
    }
    let mut verdicts = Verdicts::default();
    while verdicts.moves < moves {
        thread::scope(|scope| {
            for (spec, log) in &matches {
                scope.spawn(|| fixture.play(spec, log));
            }
        });
        for (_, log) in &matches {
            verdicts.add(&fixture.path(log), every);
        }
    }
    verdicts
}

fn report_worst_run(fixture: &Fixture, name: &str, work: Work, every: usize) {
    let runs = (0..RUNS).map(|_| judge(fixture, work, 4000, every, "fair"));
    let worst = runs.min_by_key(|run| run.late).unwrap();
    let measure = format!("Caught in 1,000, at worst: {name}");
    report(
        &measure,
        worst.late_in(1000),
        AtLeast(999.0),
        &worst.detail(),
    );
}

pub fn fairness(fixture: &Fixture) {
    for (name, work, moves, allowed) in ON_TIME {
        let verdicts = judge(fixture, work, moves, 1, "fair");
        let measure = format!("Late in 100,000: {name}");
        report(
            &measure,
            verdicts.late_in(100_000),
            AtMost(allowed),
            &verdicts.detail(),
        );
    }
    let verdicts = judge(fixture, ["8"; MATCHES], 1, 1, "wall");
    let measure = "Late in 100,000: 8 ms burnt, on the wall clock";
    report(
        measure,
        verdicts.late_in(100_000),
        Target::None,
        &verdicts.detail(),
    );
    for (name, work) in LATE {
        report_worst_run(fixture, name, work, 1);
    }
    report_worst_run(
        fixture,
        "any of those, in every second step",
        LATE_BY_TURNS,
        2,
    );
}

/// The median charge in ms, in one match, of a bot that computes for 3 ms in each step.
fn charge_for_equal_work(fixture: &Fixture, transport: &str) -> f64 {
    let bot = format!("equal-{transport}");
    fs::create_dir_all(fixture.path(&bot)).unwrap();
    let code = fs::read(project().join("benches/equal_work.py")).unwrap();
    fixture.write(&format!("{bot}/bot.py"), code);
    fixture.write(
        &format!("{bot}/bot.toml"),
        format!("transport = '{transport}'\ncommand = ['python3', 'bot.py', '{transport}']"),
    );
    let result = fixture.json(&format!("match {bot} --steps 300 --json"));
    result["players"][0]["time_ms"]["median"].as_f64().unwrap()
}

pub fn transports(fixture: &Fixture) {
    let over_files = || charge_for_equal_work(fixture, "files");
    let over_stdio = || charge_for_equal_work(fixture, "stdio");
    let [files, stdio] = medians(5, [&over_files, &over_stdio]);
    report(
        "Gap in ms between 3 ms of work over files and over stdio",
        (files - stdio).abs(),
        AtMost(0.3),
        &format!("{files:.3} ms and {stdio:.3} ms"),
    );
}
