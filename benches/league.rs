//! What an event costs on top of its matches, and how the store scales.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use mazearena_referee::log::MemorySink;

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{Daemon, Rig, Target, medians, report, seconds};

const TEAMS: usize = 30;
const MATCHES: usize = TEAMS * (TEAMS - 1);

fn time(rig: &Rig, line: &str) -> f64 {
    seconds(|| {
        assert!(
            rig.command(line).output().unwrap().status.success(),
            "{line}"
        )
    })
}

pub fn throughput(rig: &Rig) {
    for team in 0..TEAMS {
        rig.folder(&format!("teams/{team}"), "stdio", "worker", "");
    }
    let spec = rig.spec(&[rig.entrant("teams/0"), rig.entrant("teams/1")], 21, "");
    let event = |concurrency: usize| {
        _ = fs::remove_dir_all(rig.path("data"));
        fs::write(
            rig.path("league.toml"),
            format!("bots = ['teams/*']\npairs = 1\nconcurrency = {concurrency}\nrules.sandbox = 'require'"),
        )
        .unwrap();
        MATCHES as f64 / time(rig, "run league.toml --data data")
    };
    let bare = || {
        let next = AtomicUsize::new(0);
        let play = || {
            while next.fetch_add(1, Ordering::Relaxed) < MATCHES {
                mazearena_referee::play(
                    &rig.host,
                    &rig.snapshots,
                    &spec,
                    &mut MemorySink::default(),
                    &rig.cancellation,
                )
                .unwrap();
            }
        };
        MATCHES as f64
            / seconds(|| {
                thread::scope(|scope| {
                    [scope.spawn(play), scope.spawn(play)].map(|player| player.join().unwrap())
                })
            })
    };
    let [one, two, bare] = medians(3, [&|| event(1), &|| event(2), &bare]);
    report(
        "30-team round-robin / bare matches, 2 at once",
        two / bare,
        AtLeast(0.85),
        &format!("{two:.1} / {bare:.1} matches a second"),
    );
    report(
        "30-team round-robin, 2 at once / 1 at once",
        two / one,
        AtLeast(1.7),
        &format!("{two:.1} / {one:.1} matches a second"),
    );
}

/// Has the daemon play a round-robin of 101 house bots and serve its standings, and returns its peak memory in MB.
fn fill(rig: &Rig, data: &str, pairs: usize) -> f64 {
    let teams: String = (0..101)
        .map(|team| {
            format!(
                "t{team}.bot = 'house:{}'\n",
                ["random", "shortest"][team % 2]
            )
        })
        .collect();
    fs::write(
        rig.path("large.toml"),
        format!("pairs = {pairs}\nmaps = ['seven.json']\nrules.steps = 10\n[teams]\n{teams}"),
    )
    .unwrap();
    let daemon = Daemon::start(rig, &format!("large.toml --data {data}"));
    daemon.process.await_line("cycle finished");
    assert_eq!(
        daemon.json("/api/events/large/standings")["matches"],
        10_100 * pairs
    );
    daemon.process.megabytes("VmHWM")
}

pub fn scale(rig: &Rig) {
    time(rig, "map generate --size 7 --seed 1 -o seven.json");
    let mut peak = 0.0;
    let [fill_small, fill_large] = [("small", 1), ("large", 10)]
        .map(|(data, pairs)| seconds(|| peak = fill(rig, data, pairs)));
    let [small, large] = medians(
        5,
        [&|| time(rig, "standings --data small"), &|| {
            time(rig, "standings --data large")
        }],
    );
    report(
        "Standings of 101,000 matches, in seconds",
        large,
        AtMost(1.0),
        "",
    );
    report(
        "Daemon's peak memory in MB, playing and serving them",
        peak,
        AtMost(100.0),
        "",
    );
    report(
        "Standings, 101,000 matches / 10,100",
        large / small,
        AtMost(10.0),
        &format!("{large:.3} s / {small:.3} s"),
    );
    report(
        "Playing and storing, 101,000 matches / 10,100",
        fill_large / fill_small,
        Target::None,
        &format!("{fill_large:.1} s / {fill_small:.1} s"),
    );
}
