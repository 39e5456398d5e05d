//! How fair the clock is: under load, and between transports.

use std::fs;
use std::thread;

use crate::fixture::{Fixture, project};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, medians, report};

const MATCHES: usize = 8;

/// Solo matches that are played at once, each with a 10 ms limit.
struct Case {
    name: &'static str,
    /// For each match, the arguments of its bot: see `tests/bots/worker.c`.
    work: [&'static str; MATCHES],
    /// How many of the matches count, from the first. The rest only crowd the host.
    counted: usize,
    steps: u64,
    clock: &'static str,
    target: Target,
}

const CASES: [Case; 8] = [
    Case {
        name: "8 ms burnt",
        work: ["8"; MATCHES],
        counted: MATCHES,
        steps: 500,
        clock: "fair",
        target: AtMost(1.0),
    },
    Case {
        name: "8 ms burnt, on the wall clock",
        work: ["8"; MATCHES],
        counted: MATCHES,
        steps: 100,
        clock: "wall",
        target: Target::None,
    },
    Case {
        name: "8 ms burnt in a new thread each step",
        work: ["8 0 thread"; MATCHES],
        counted: MATCHES,
        steps: 250,
        clock: "fair",
        target: AtMost(1.0),
    },
    Case {
        name: "8 ms burnt in a new process each step",
        work: ["8 0 child"; MATCHES],
        counted: MATCHES,
        steps: 250,
        clock: "fair",
        target: AtMost(1.0),
    },
    Case {
        name: "12 ms burnt",
        work: ["12"; MATCHES],
        counted: MATCHES,
        steps: 200,
        clock: "fair",
        target: AtLeast(990.0),
    },
    Case {
        name: "12 ms slept",
        work: ["0 12"; MATCHES],
        counted: MATCHES,
        steps: 200,
        clock: "fair",
        target: AtLeast(990.0),
    },
    Case {
        name: "6 ms burnt and 6 slept",
        work: ["6 6"; MATCHES],
        counted: MATCHES,
        steps: 200,
        clock: "fair",
        target: AtLeast(990.0),
    },
    Case {
        name: "12 ms slept or half slept, among four burners",
        work: ["0 12", "0 12", "6 6", "6 6", "9", "9", "9", "9"],
        counted: 4,
        steps: 400,
        clock: "fair",
        target: AtLeast(990.0),
    },
];

/// Plays the matches of `case`, and gives each one's missed steps.
fn misses(fixture: &Fixture, case: &Case) -> Vec<u64> {
    let Case { steps, clock, .. } = case;
    let settings = format!("steps={steps} move_time=10ms max_missed=1000000 clock={clock}");
    let mut specs = Vec::new();
    for (index, work) in case.work.iter().enumerate() {
        let bot = format!("clock-{index}");
        fixture.write_bot(&bot, "stdio", "worker", work);
        specs.push(fixture.spec(&[fixture.entrant(&bot)], 10, &settings));
    }
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            threads.push(scope.spawn(move || fixture.play(spec, &format!("clock-{index}.zst"))));
        }
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap().result.players[0].faults.timeout)
            .collect()
    })
}

pub fn fairness(fixture: &Fixture) {
    for case in CASES {
        let late: u64 = misses(fixture, &case)[..case.counted].iter().sum();
        let moves = case.steps * case.counted as u64;
        report(
            &format!("Late in 1,000: {}", case.name),
            1000.0 * late as f64 / moves as f64,
            case.target,
            &format!("{late} of {moves}"),
        );
    }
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
