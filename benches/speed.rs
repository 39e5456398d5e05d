//! One match's speed and size, with do-nothing compiled bots and the clock, the sandbox and the log
//! on.

use std::cell::Cell;
use std::io;
use std::time::Instant;

use mazearena_referee::MatchSpec;
use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::log::{FileSink, Sink};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::fixture::{BINARY, Fixture};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, report, report_paired, seconds};

const ROUNDS: usize = 21;

/// Lines that reached the log together.
struct Batch {
    written: Instant,
    lines: usize,
}

/// A log that notes when each batch of lines reaches it.
struct TimedSink {
    file: FileSink,
    batches: Vec<Batch>,
}

impl Sink for TimedSink {
    fn begin(&mut self) -> io::Result<()> {
        self.file.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        self.batches.push(Batch {
            written: Instant::now(),
            lines: memchr::memchr_iter(b'\n', lines).count(),
        });
        self.file.write(lines, flush)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.file.finish()
    }
}

/// Microseconds a step between the first batch of steps and the last full one, which leaves out
/// start-up.
pub fn step_cost(fixture: &Fixture, spec: &MatchSpec) -> f64 {
    let mut sink = TimedSink {
        file: FileSink::new(&fixture.path("speed.zst")),
        batches: Vec::new(),
    };
    let played = mazearena_referee::play(
        &fixture.host,
        &fixture.snapshots,
        spec,
        &mut sink,
        &fixture.cancellation,
    )
    .unwrap();
    assert_eq!(
        played.result.players[0].actions, spec.rules.steps,
        "{played:?}"
    );
    let batches = &sink.batches[1..sink.batches.len() - 1];
    let steps: usize = batches[1..].iter().map(|batch| batch.lines).sum();
    let time = batches[batches.len() - 1].written - batches[0].written;
    time.as_secs_f64() * 1e6 / steps as f64
}

/// A measure of what a step costs when `bot` plays alone on a maze of `side` by `side`.
fn solo_measure(fixture: &Fixture, bot: &Entrant, side: u32, steps: u32) -> impl Fn() -> f64 {
    let spec = fixture.spec(std::slice::from_ref(bot), side, &format!("steps={steps}"));
    move || step_cost(fixture, &spec)
}

/// The same measure with only one core for the referee and its bot.
fn on_one_core(measure: impl Fn() -> f64) -> impl Fn() -> f64 {
    move || {
        let allowed = sched_getaffinity(None).unwrap();
        let mut one = CpuSet::new();
        one.set(sched_getcpu());
        sched_setaffinity(None, &one).unwrap();
        let value = measure();
        sched_setaffinity(None, &allowed).unwrap();
        value
    }
}

/// Microseconds a match, over 100 of them. Each gets a new log, numbered by `logs_written`.
fn match_cost(fixture: &Fixture, spec: &MatchSpec, logs_written: &Cell<u32>) -> f64 {
    let time = seconds(|| {
        for _ in 0..100 {
            let number = logs_written.get();
            logs_written.set(number + 1);
            fixture.play(spec, &format!("pair-{number}.zst"));
        }
    });
    time * 1e4
}

pub fn speed(fixture: &Fixture) {
    fixture.write_bot("stdio", "stdio", "worker", "");
    fixture.write_bot("files", "files", "floors", "file-bot");
    let stdio = fixture.entrant("stdio");
    let library = fixture.entrant("library.so");
    let files = fixture.entrant("files");
    let mut trusted = library.clone();
    trusted.launch = Launch::Library {
        library: "library.so".into(),
        trusted: true,
    };
    let shared = tempfile::tempdir_in("/dev/shm").unwrap();
    let pair = fixture.spec(&[stdio.clone(), stdio.clone()], 10, "steps=1");
    let logs_written = Cell::new(0);

    let pipe = || fixture.floor(&["pipe", "10000"]);
    let pipe_apart = || fixture.floor(&["pipe-apart", "10000"]);
    let through_files = || fixture.floor(&["files", "4000", shared.path().to_str().unwrap()]);
    let spawns = || fixture.floor(&["spawn", "100", "./worker"]);
    let step = |bot, side| solo_measure(fixture, bot, side, 10_000);
    let compare = |measure, cost: &dyn Fn() -> f64, floor: &dyn Fn() -> f64, target| {
        report_paired(measure, ROUNDS, cost, floor, target);
    };

    compare(
        "Stdio action / pipe round trip on one core",
        &step(&stdio, 10),
        &pipe,
        AtMost(1.6),
    );
    compare(
        "Stdio action / pipe round trip between two cores",
        &step(&stdio, 10),
        &pipe_apart,
        Target::None,
    );
    compare(
        "Sandboxed library action / pipe round trip on one core",
        &step(&library, 10),
        &pipe,
        AtMost(0.5),
    );
    compare(
        "Sandboxed library action / stdio action, with one core",
        &on_one_core(step(&library, 10)),
        &on_one_core(step(&stdio, 10)),
        AtMost(1.0),
    );
    compare(
        "File action / round trip through files on one core",
        &solo_measure(fixture, &files, 10, 4000),
        &through_files,
        AtMost(2.0),
    );
    compare(
        "Stdio action / trusted library action",
        &step(&stdio, 10),
        &solo_measure(fixture, &trusted, 10, 100_000),
        AtLeast(10.0),
    );
    compare(
        "Starting and ending a two-bot match / two bare spawns",
        &|| match_cost(fixture, &pair, &logs_written),
        &spawns,
        AtMost(4.0),
    );
    compare(
        "Stdio step, 1,000 x 1,000 / 10 x 10",
        &step(&stdio, 1000),
        &step(&stdio, 10),
        AtMost(1.2),
    );
    compare(
        "Library step, 1,000 x 1,000 / 10 x 10",
        &step(&library, 1000),
        &step(&library, 10),
        AtMost(1.2),
    );
    println!(
        "  Protections: {}",
        fixture.play(&pair, "pair.zst").bots[0]
            .protections
            .join(", ")
    );
}

pub fn size(fixture: &Fixture) {
    fixture.write_bot("stdio", "stdio", "worker", "");
    fixture.run("map generate --size=10 --bots=1 --seed=1 -o small.json");
    for steps in [500, 1_000_000] {
        let peak = fixture.peak_megabytes(&[
            BINARY,
            "match",
            "stdio",
            "--map=small.json",
            "--log=size.zst",
            &format!("--steps={steps}"),
        ]);
        let bytes = std::fs::metadata(fixture.path("size.zst")).unwrap().len() as f64;
        report(
            &format!("Peak memory in MB, {steps} steps"),
            peak,
            AtMost(15.0),
            "",
        );
        report(
            &format!("Compressed log in bytes an action, {steps} steps"),
            bytes / f64::from(steps),
            AtMost(12.0),
            "",
        );
    }
}
