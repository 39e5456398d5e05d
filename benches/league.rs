//! What an event costs on top of its matches, and how the store scales.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use mazearena_referee::MatchSpec;
use mazearena_referee::log::MemorySink;

use crate::fixture::{Fixture, house_teams};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, medians, report, seconds};
use crate::process::Daemon;

const TEAMS: usize = 30;
const MATCHES: usize = TEAMS * (TEAMS - 1);

fn time(fixture: &Fixture, line: &str) -> f64 {
    seconds(|| fixture.run(line))
}

/// Matches a second in a round-robin of the teams.
fn event_rate(fixture: &Fixture, concurrency: usize) -> f64 {
    fixture.remove_folder("data");
    let event = format!(
        "bots = ['teams/*']\npairs = 1\nconcurrency = {concurrency}\nrules.sandbox = 'require'"
    );
    fixture.write("league.toml", event);
    MATCHES as f64 / time(fixture, "run league.toml --data data")
}

/// Matches a second with no event around them, two at once.
fn bare_rate(fixture: &Fixture, spec: &MatchSpec) -> f64 {
    let started = AtomicUsize::new(0);
    let play = || loop {
        let number = started.fetch_add(1, Ordering::Relaxed);
        if number >= MATCHES {
            break;
        }
        mazearena_referee::play(
            &fixture.host,
            &fixture.snapshots,
            spec,
            &mut MemorySink::default(),
            &fixture.cancellation,
        )
        .unwrap();
    };
    let time = seconds(|| {
        thread::scope(|scope| {
            scope.spawn(play);
            scope.spawn(play);
        });
    });
    MATCHES as f64 / time
}

pub fn throughput(fixture: &Fixture) {
    for team in 0..TEAMS {
        fixture.write_bot(&format!("teams/{team}"), "stdio", "worker", "");
    }
    let spec = fixture.spec(
        &[fixture.entrant("teams/0"), fixture.entrant("teams/1")],
        21,
        "",
    );
    let [one, two, bare] = medians(
        3,
        [
            &|| event_rate(fixture, 1),
            &|| event_rate(fixture, 2),
            &|| bare_rate(fixture, &spec),
        ],
    );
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

/// Has the daemon play a round-robin of 101 house bots and serve its standings, and returns its
/// peak memory in MB.
fn fill(fixture: &Fixture, data: &str, pairs: usize) -> f64 {
    let teams = house_teams(101);
    let event =
        format!("pairs = {pairs}\nmaps = ['seven.json']\nrules.steps = 10\n[teams]\n{teams}");
    fixture.write("large.toml", event);
    let daemon = Daemon::start(fixture, &format!("large.toml --data {data}"));
    daemon.process.wait_for_line("cycle finished");
    assert_eq!(
        daemon.json("/api/events/large/standings")["matches"],
        10_100 * pairs
    );
    daemon.process.megabytes("VmHWM")
}

/// Times pages of one team's matches in the large data folder.
fn report_pages(fixture: &Fixture) {
    let daemon = Daemon::start(fixture, "large.toml --data large");
    for query in [
        "team=t50",
        "team=t50&opponent=t100",
        "team=t50&reverse=true",
    ] {
        let route = format!("/api/events/large/matches?{query}");
        let time_page = || {
            seconds(|| {
                let page = daemon.json(&route);
                assert!(page[0]["id"].is_string(), "{page}");
            })
        };
        let [median] = medians(9, [&time_page]);
        report(
            &format!("A page of matches with {query}, in ms"),
            median * 1e3,
            AtMost(50.0),
            "",
        );
    }
}

pub fn scale(fixture: &Fixture) {
    fixture.run("map generate --size 7 --seed 1 -o seven.json");
    let fill_small = seconds(|| fill(fixture, "small", 1));
    let began = Instant::now();
    let peak = fill(fixture, "large", 10);
    let fill_large = began.elapsed().as_secs_f64();
    let [small, large] = medians(
        5,
        [&|| time(fixture, "standings --data small"), &|| {
            time(fixture, "standings --data large")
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
    report_pages(fixture);
}
