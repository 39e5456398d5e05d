//! How matches scale with workers, how soon a dead one is replaced, and how many matches a
//! coordinator can take in.

use std::process::Command;
use std::time::Instant;

use crate::fixture::{Fixture, house_teams};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, children_cpu, report, seconds};
use crate::process::{Daemon, Process};

/// A nats-server of the benchmark's own.
struct Server {
    _process: Process,
    /// The binary's flag that leads to it.
    flag: String,
}

/// Starts afresh, with `event` in `fleet.toml`.
fn set_up(fixture: &Fixture, event: &str) -> Server {
    fixture.write("fleet.toml", event);
    fixture.remove_folder("fleet-data");
    fixture.remove_folder("jetstream");
    let mut command = Command::new("nats-server");
    command
        .env("PATH", "/usr/bin:/usr/sbin:/usr/local/bin")
        .args(["-a", "127.0.0.1", "-p", "-1", "-js", "-sd"])
        .arg(fixture.path("jetstream"));
    let process = Process::start(&mut command);
    let announcement = process.wait_for_line("client connections on");
    let (_, address) = announcement.rsplit_once(' ').unwrap();
    Server {
        _process: process,
        flag: format!("--nats {address}"),
    }
}

fn worker(fixture: &Fixture, flags: &str) -> Process {
    Process::start(&mut fixture.command(&format!("worker {flags} --cache fleet-cache")))
}

/// Seconds from a worker's SIGKILL until the coordinator hears that another has its match.
fn takeover(fixture: &Fixture) -> f64 {
    let event = "format = 'time-trial'\nbots = ['sleepers/a']\npairs = 1";
    let server = set_up(fixture, event);
    let flag = &server.flag;
    let daemon = Daemon::start(fixture, &format!("fleet.toml --data fleet-data {flag}"));
    let wait_until_busy = |name: &str| {
        daemon.wait_for_json("/api/workers", |fleet| {
            let workers = fleet["workers"].as_array().unwrap();
            workers
                .iter()
                .any(|worker| worker["name"] == name && worker["busy"] == 1)
                .then_some(())
        })
    };
    let first = worker(fixture, &format!("{flag} --name first"));
    wait_until_busy("first");
    let _second = worker(fixture, &format!("{flag} --name second"));
    drop(first);
    seconds(|| wait_until_busy("second"))
}

/// How quickly a coordinator took in an event's matches.
struct Intake {
    matches_a_second: f64,
    cpu_seconds_a_match: f64,
}

/// Plays `event` on fresh workers, each with `slots`.
fn play(fixture: &Fixture, event: &str, workers: usize, slots: usize) -> Intake {
    let server = set_up(fixture, event);
    let flag = &server.flag;
    let workers: Vec<Process> = (0..workers)
        .map(|_| worker(fixture, &format!("{flag} --concurrency {slots}")))
        .collect();
    for worker in &workers {
        worker.wait_for_line("waiting for matches");
    }
    let cpu_before = children_cpu();
    let began = Instant::now();
    let standings = fixture.json(&format!("run fleet.toml --data fleet-data --json {flag}"));
    let time = began.elapsed().as_secs_f64();
    let matches = standings["matches"].as_f64().unwrap();
    Intake {
        matches_a_second: matches / time,
        cpu_seconds_a_match: (children_cpu() - cpu_before) / matches,
    }
}

fn report_intake(measure: &str, intake: Intake, target: Target) {
    let cpu_ms = 1e3 * intake.cpu_seconds_a_match;
    let detail = format!("{cpu_ms:.3} ms of the coordinator's CPU each");
    report(measure, intake.matches_a_second, target, &detail);
}

pub fn fleet(fixture: &Fixture) {
    for name in ["a", "b"] {
        fixture.write_bot(&format!("sleepers/{name}"), "stdio", "worker", "0 50");
    }
    let sleepy = |pairs: usize| {
        format!("bots = ['sleepers/*']\npairs = {pairs}\n[rules]\nsteps = 10\nsandbox = 'require'")
    };
    let one = play(fixture, &sleepy(10), 1, 1).matches_a_second;
    let many = play(fixture, &sleepy(160), 16, 1).matches_a_second;
    report(
        "16 single-slot workers / 1, with bots that sleep",
        many / one,
        AtLeast(14.0),
        &format!("{many:.2} / {one:.2} matches a second"),
    );
    report(
        "seconds until a dead worker's match is with another",
        takeover(fixture),
        AtMost(20.0),
        "",
    );

    let event = format!("pairs = 2\nrules.steps = 10\n[teams]\n{}", house_teams(101));
    let intake = play(fixture, &event, 1, 16);
    report_intake("10-step matches taken in a second", intake, AtLeast(1000.0));

    let event = format!("pairs = 1\n[teams]\n{}", house_teams(50));
    let intake = play(fixture, &event, 1, 16);
    report_intake("500-step matches taken in a second", intake, Target::None);
}
