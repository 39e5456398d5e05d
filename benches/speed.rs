//! One match's speed and size, with do-nothing compiled bots and the clock, the sandbox and the log on.

use std::io;
use std::time::Instant;

use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Launch;
use mazearena_referee::log::{FileSink, Sink};

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{BINARY, Rig, Target, medians, report, seconds};

const ROUNDS: usize = 9;

/// Notes when each batch of lines reaches the log, and how many there were.
struct Timed(FileSink, Vec<(Instant, usize)>);

impl Sink for Timed {
    fn begin(&mut self) -> io::Result<()> {
        self.0.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        self.1
            .push((Instant::now(), memchr::memchr_iter(b'\n', lines).count()));
        self.0.write(lines, flush)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.finish()
    }
}

/// Microseconds a step between the first batch of steps and the last full one, which leaves out start-up.
pub fn step_cost(rig: &Rig, spec: &MatchSpec) -> f64 {
    let mut sink = Timed(FileSink::new(&rig.path("speed.zst")), Vec::new());
    let played = mazearena_referee::play(
        &rig.host,
        &rig.snapshots,
        spec,
        &mut sink,
        &rig.cancellation,
    )
    .unwrap();
    assert_eq!(
        played.result.players[0].actions, spec.rules.steps,
        "{played:?}"
    );
    let batches = &sink.1[1..sink.1.len() - 1];
    let steps: usize = batches[1..].iter().map(|&(_, lines)| lines).sum();
    (batches[batches.len() - 1].0 - batches[0].0).as_secs_f64() * 1e6 / steps as f64
}

pub fn speed(rig: &Rig) {
    rig.folder("stdio", "stdio", "worker", "");
    rig.folder("files", "files", "floors", "file-bot");
    let [stdio, library, files] = ["stdio", "library.so", "files"].map(|name| rig.entrant(name));
    let mut trusted = library.clone();
    trusted.launch = Launch::Library {
        library: "library.so".into(),
        trusted: true,
    };
    let costs = [
        (&stdio, 10, 20),
        (&library, 10, 20),
        (&trusted, 10, 200),
        (&files, 10, 4),
        (&stdio, 1000, 20),
        (&library, 1000, 20),
    ];
    let costs = costs.map(|(bot, side, thousands)| {
        let spec = rig.spec(
            std::slice::from_ref(bot),
            side,
            &format!("steps={thousands}000"),
        );
        move || step_cost(rig, &spec)
    });
    let shared = tempfile::tempdir_in("/dev/shm").unwrap();
    let pipe = || rig.floor(&["pipe", "20000"]);
    let inotify = || rig.floor(&["files", "4000", shared.path().to_str().unwrap()]);
    let pair = rig.spec(&[stdio.clone(), stdio], 10, "steps=1");
    let played = std::cell::Cell::new(0);
    let fresh_log = || format!("pair-{}.zst", played.replace(played.get() + 1));
    let matches = || seconds(|| (0..100).for_each(|_| _ = rig.play(&pair, &fresh_log()))) * 1e4;
    let spawns = || rig.floor(&["spawn", "100", "./worker"]);

    let [a, b, c, d, e, f] = &costs;
    let [
        pipe,
        stdio,
        library,
        trusted,
        inotify,
        files,
        large_stdio,
        large_library,
        spawns,
        matches,
    ] = medians(
        ROUNDS,
        [&pipe, a, b, c, &inotify, d, e, f, &spawns, &matches],
    );
    for (measure, cost, floor, target) in [
        ("Stdio action / pipe round trip", stdio, pipe, AtMost(1.5)),
        (
            "Child library action / pipe round trip",
            library,
            pipe,
            AtMost(1.5),
        ),
        (
            "File action / inotify round trip on tmpfs",
            files,
            inotify,
            AtMost(3.0),
        ),
        (
            "Stdio action / trusted library action",
            stdio,
            trusted,
            AtLeast(10.0),
        ),
        (
            "Starting and ending a two-bot match / two bare spawns",
            matches,
            spawns,
            AtMost(4.0),
        ),
        (
            "Stdio step, 1,000 x 1,000 / 10 x 10",
            large_stdio,
            stdio,
            AtMost(1.2),
        ),
        (
            "Library step, 1,000 x 1,000 / 10 x 10",
            large_library,
            library,
            AtMost(1.2),
        ),
    ] {
        report(
            measure,
            cost / floor,
            target,
            &format!("{cost:.2} us / {floor:.2} us"),
        );
    }
    let [apart] = medians(ROUNDS, [&|| rig.floor(&["pipe-apart", "20000"])]);
    report(
        "Stdio action / pipe round trip between two cores",
        stdio / apart,
        Target::None,
        &format!("{stdio:.2} us / {apart:.2} us"),
    );
    println!(
        "  Protections: {}",
        rig.play(&pair, "pair.zst").bots[0].protections.join(", ")
    );
}

pub fn size(rig: &Rig) {
    rig.folder("stdio", "stdio", "worker", "");
    rig.floor(&[
        "peak",
        BINARY,
        "map",
        "generate",
        "--size=10",
        "--bots=1",
        "--seed=1",
        "-o",
        "small.json",
    ]);
    for steps in [500, 1_000_000] {
        let peak = rig.floor(&[
            "peak",
            BINARY,
            "match",
            "stdio",
            "--map=small.json",
            "--log=size.zst",
            &format!("--steps={steps}"),
        ]);
        let bytes = std::fs::metadata(rig.path("size.zst")).unwrap().len() as f64;
        report(
            &format!("Peak memory in MB, {steps} steps"),
            peak * 1024.0 / 1e6,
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
