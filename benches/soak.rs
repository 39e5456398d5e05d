//! A daemon plays 20,000 short matches, some with bots that crash, hang or flood. Nothing of it may
//! grow.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::fixture::Fixture;
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{report, seconds};
use crate::process::Daemon;

const CYCLES: usize = 20;
/// Caches have filled by the end of this cycle.
const WARM: usize = 4;
const SCHEDULE: &str = "concurrency = 8\n[schedule]\ncron = '0 0 29 2 *'";
const RULES: &str = "[rules]
steps = 5
move_time = '30ms'
start_time = '1s'
max_missed = 2
sandbox = 'require'";
const EVENTS: [&str; 2] = ["maze", "castle"];

/// How many files and folders are in `folder`, at any depth.
fn count_entries(folder: impl AsRef<Path>) -> usize {
    let Ok(entries) = fs::read_dir(folder) else {
        return 0;
    };
    let mut count = 0;
    for entry in entries.flatten() {
        count += 1;
        if entry.file_type().unwrap().is_dir() {
            count += count_entries(entry.path());
        }
    }
    count
}

/// The product's folders in the host's temporary places.
fn temporaries() -> BTreeSet<PathBuf> {
    let all = [std::env::temp_dir(), "/dev/shm".into()]
        .into_iter()
        .flat_map(|place| fs::read_dir(place).unwrap());
    all.flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("mazearena"))
        .map(|entry| entry.path())
        .collect()
}

/// What the daemon holds at the end of a cycle.
struct Sample {
    megabytes: f64,
    descriptors: usize,
    threads: usize,
    processes: usize,
    /// In its data folder and its temporary folders.
    files: usize,
}

/// The `earlier` temporary folders are not the daemon's own.
fn take_sample(daemon: &Daemon, data: &Path, earlier: &BTreeSet<PathBuf>) -> Sample {
    let own = format!("/proc/{}", daemon.process.id());
    let mut threads = 0;
    let mut processes = 0;
    for task in fs::read_dir(format!("{own}/task")).unwrap().flatten() {
        let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
        threads += 1;
        processes += children.split_whitespace().count();
    }
    let mut files = count_entries(data);
    for folder in temporaries().difference(earlier) {
        files += 1 + count_entries(folder);
    }
    Sample {
        megabytes: daemon.process.megabytes("VmRSS"),
        descriptors: count_entries(format!("{own}/fd")),
        threads,
        processes,
        files,
    }
}

fn write_bots(fixture: &Fixture) {
    for (game, transport) in [
        ("maze", "stdio"),
        ("maze", "library"),
        ("maze", "files"),
        ("maze", "http"),
        ("castle", "once"),
    ] {
        let kind = format!("--lang c --game {game} --transport {transport}");
        fixture.run(&format!("new soak-{game}/{transport} {kind}"));
    }
    for (name, transport, script) in [
        (
            "maze/crasher",
            "stdio",
            "read start; echo ready; read step; kill -SEGV $$",
        ),
        (
            "maze/hanger",
            "stdio",
            "read start; echo ready; setsid sleep 999 & sleep 999",
        ),
        (
            "maze/flooder",
            "stdio",
            "read start; echo ready; yes >&2 & yes",
        ),
        (
            "maze/file-crasher",
            "files",
            "head -c 100000 /dev/zero > litter; exit 1",
        ),
        ("castle/crasher", "once", "exit 1"),
    ] {
        fs::create_dir_all(fixture.path(&format!("soak-{name}"))).unwrap();
        let manifest = format!("transport = {transport:?}\ncommand = ['sh', '-c', {script:?}]");
        fixture.write(&format!("soak-{name}/bot.toml"), manifest);
    }
}

fn write_events(fixture: &Fixture) {
    let maze = "pairs = 12\nbots = ['soak-maze/*', 'house:champion']";
    fixture.write("maze.toml", format!("{maze}\n{SCHEDULE}\n{RULES}"));
    let castle = "game = 'castle'\nformat = 'time-trial'\npairs = 68\nbots = ['soak-castle/*']";
    fixture.write("castle.toml", format!("{castle}\n{SCHEDULE}\n{RULES}"));
}

fn report_growth(what: &str, slack: f64, samples: &[Sample], read: fn(&Sample) -> f64) {
    // A request's connection or thread may linger for a moment, so the least of a few cycles is
    // taken.
    let least = |cycles: &[Sample]| cycles.iter().map(read).fold(f64::MAX, f64::min);
    let early = least(&samples[WARM - 1..WARM + 2]);
    let late = least(&samples[CYCLES - 3..]);
    let series: Vec<String> = samples
        .iter()
        .map(|sample| format!("{:.0}", read(sample)))
        .collect();
    report(
        &format!("growth of {what}, from cycle {WARM} to {CYCLES}"),
        late - early,
        AtMost(slack),
        &series.join(" "),
    );
}

fn report_verified(fixture: &Fixture, daemon: &Daemon, time: f64) {
    let mut played = 0.0;
    for event in EVENTS {
        let standings = daemon.json(&format!("/api/events/{event}/standings"));
        played += standings["matches"].as_f64().unwrap();
    }
    let output = fixture.command("verify --data soak-data").output().unwrap();
    let verified = if output.status.success() { played } else { 0.0 };
    let verdict = String::from_utf8_lossy(&output.stdout);
    let detail = format!("played in {time:.0} s; {}", verdict.trim());
    report("matches that verify", verified, AtLeast(20_000.0), &detail);
}

pub fn soak(fixture: &Fixture) {
    write_bots(fixture);
    write_events(fixture);

    // A folder of this process's own shows that such folders are found.
    let _own = fixture.host.temporary_folder().unwrap();
    let earlier = temporaries();
    assert!(!earlier.is_empty());
    let daemon = Daemon::start(fixture, "maze.toml castle.toml --data soak-data");
    let mut samples = Vec::new();
    let time = seconds(|| {
        for _ in 0..CYCLES {
            for event in EVENTS {
                fixture.run(&format!("rule start --data soak-data --event {event}"));
                daemon.process.wait_for_line("cycle finished");
                daemon.json(&format!("/api/events/{event}/standings"));
            }
            samples.push(take_sample(&daemon, &fixture.path("soak-data"), &earlier));
        }
    });

    report_growth("memory in MB", 5.0, &samples, |sample| sample.megabytes);
    report_growth("descriptors", 0.0, &samples, |sample| {
        sample.descriptors as f64
    });
    report_growth("threads", 0.0, &samples, |sample| sample.threads as f64);
    report_growth("processes", 0.0, &samples, |sample| sample.processes as f64);
    report_growth("files", 0.0, &samples, |sample| sample.files as f64);
    report_verified(fixture, &daemon, time);
}
