//! A daemon plays 20,000 short matches, some with bots that crash, hang or flood. Nothing of it may grow.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{Daemon, Rig, report, seconds};

const CYCLES: usize = 20;
/// Caches have filled by the end of this cycle.
const WARM: usize = 4;
const SCHEDULE: &str = "concurrency = 8\n[schedule]\ncron = '0 0 29 2 *'";
const RULES: &str = "[rules]\nsteps = 5\nmove_time = '30ms'\nstart_time = '1s'\nmax_missed = 2\nsandbox = 'require'";

fn entries(folder: impl AsRef<Path>) -> usize {
    let inside = fs::read_dir(folder).into_iter().flatten().flatten();
    inside
        .map(|entry| {
            1 + if entry.file_type().unwrap().is_dir() {
                entries(entry.path())
            } else {
                0
            }
        })
        .sum()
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

/// The daemon's memory in MB, and its descriptors, threads, child processes and files in `data` and in temporary
/// folders. The `earlier` temporary folders are not its own.
fn holdings(daemon: &Daemon, data: &Path, earlier: &BTreeSet<PathBuf>) -> [f64; 5] {
    let own = format!("/proc/{}", daemon.process.id());
    let tasks: Vec<_> = fs::read_dir(format!("{own}/task"))
        .unwrap()
        .flatten()
        .collect();
    let children = tasks.iter().map(|task| {
        fs::read_to_string(task.path().join("children"))
            .unwrap_or_default()
            .split_whitespace()
            .count()
    });
    let temporary = temporaries()
        .into_iter()
        .filter(|path| !earlier.contains(path))
        .map(|path| 1 + entries(path));
    let files = entries(data) + temporary.sum::<usize>();
    let counts = [
        entries(format!("{own}/fd")),
        tasks.len(),
        children.sum(),
        files,
    ]
    .map(|count| count as f64);
    [
        daemon.process.megabytes("VmRSS"),
        counts[0],
        counts[1],
        counts[2],
        counts[3],
    ]
}

pub fn soak(rig: &Rig) {
    let run = |line: &str| rig.command(line).output().unwrap();
    for (game, transport) in [
        ("maze", "stdio"),
        ("maze", "library"),
        ("maze", "files"),
        ("maze", "http"),
        ("castle", "once"),
    ] {
        assert!(
            run(&format!(
                "new soak-{game}/{transport} --lang c --game {game} --transport {transport}"
            ))
            .status
            .success()
        );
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
        fs::create_dir_all(rig.path(&format!("soak-{name}"))).unwrap();
        fs::write(
            rig.path(&format!("soak-{name}/bot.toml")),
            format!("transport = {transport:?}\ncommand = ['sh', '-c', {script:?}]"),
        )
        .unwrap();
    }
    fs::write(
        rig.path("maze.toml"),
        format!("pairs = 12\nbots = ['soak-maze/*', 'house:champion']\n{SCHEDULE}\n{RULES}"),
    )
    .unwrap();
    let solo = "game = 'castle'\nformat = 'time-trial'\npairs = 68\nbots = ['soak-castle/*']";
    fs::write(
        rig.path("castle.toml"),
        format!("{solo}\n{SCHEDULE}\n{RULES}"),
    )
    .unwrap();

    // A folder of this process's own shows that such folders are found.
    let _own = rig.host.temporary_folder().unwrap();
    let earlier = temporaries();
    assert!(!earlier.is_empty());
    let daemon = Daemon::start(rig, "maze.toml castle.toml --data soak-data");
    let mut samples = Vec::new();
    let time = seconds(|| {
        for _ in 0..CYCLES {
            for event in ["maze", "castle"] {
                assert!(
                    run(&format!("rule start --data soak-data --event {event}"))
                        .status
                        .success()
                );
                daemon.process.await_line("cycle finished");
                daemon.json(&format!("/api/events/{event}/standings"));
            }
            samples.push(holdings(&daemon, &rig.path("soak-data"), &earlier));
        }
    });
    // A request's connection or thread may linger for a moment, so the least of a few cycles is taken.
    let least = |cycles: &[[f64; 5]], index: usize| {
        cycles
            .iter()
            .map(|sample| sample[index])
            .fold(f64::MAX, f64::min)
    };
    for (index, (what, slack)) in [
        ("memory in MB", 5.0),
        ("descriptors", 0.0),
        ("threads", 0.0),
        ("processes", 0.0),
        ("files", 0.0),
    ]
    .into_iter()
    .enumerate()
    {
        let series: Vec<String> = samples
            .iter()
            .map(|sample| format!("{:.0}", sample[index]))
            .collect();
        let early = least(&samples[WARM - 1..WARM + 2], index);
        let late = least(&samples[CYCLES - 3..], index);
        report(
            &format!("growth of {what}, from cycle {WARM} to {CYCLES}"),
            late - early,
            AtMost(slack),
            &series.join(" "),
        );
    }
    let matches: f64 = ["maze", "castle"]
        .map(|event| {
            daemon.json(&format!("/api/events/{event}/standings"))["matches"]
                .as_f64()
                .unwrap()
        })
        .iter()
        .sum();
    let verified = run("verify --data soak-data");
    let detail = format!(
        "played in {time:.0} s; {}",
        String::from_utf8_lossy(&verified.stdout).trim()
    );
    report(
        "matches that verify",
        if verified.status.success() {
            matches
        } else {
            0.0
        },
        AtLeast(20_000.0),
        &detail,
    );
}
