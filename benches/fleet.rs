//! How matches scale with workers, how soon a dead one is replaced, and how many matches a coordinator can take in.

use std::fs;
use std::process::Command;

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{Daemon, Process, Rig, Target, report, seconds};

/// Starts afresh with `event` in `fleet.toml`. Returns a server, and the flag that leads to it.
fn set_up(rig: &Rig, event: &str) -> (Process, String) {
    fs::write(rig.path("fleet.toml"), event).unwrap();
    ["fleet-data", "jetstream"]
        .iter()
        .for_each(|folder| _ = fs::remove_dir_all(rig.path(folder)));
    let mut server = Command::new("nats-server");
    server
        .env("PATH", "/usr/bin:/usr/sbin:/usr/local/bin")
        .args(["-a", "127.0.0.1", "-p", "-1", "-js", "-sd"]);
    let server = Process::start(server.arg(rig.path("jetstream")));
    let flag = format!(
        "--nats {}",
        server
            .await_line("client connections on")
            .rsplit(' ')
            .next()
            .unwrap()
    );
    (server, flag)
}

fn worker(rig: &Rig, flags: &str) -> Process {
    Process::start(&mut rig.command(&format!("worker {flags} --cache fleet-cache")))
}

/// Seconds from a worker's SIGKILL until the coordinator hears that another has its match.
fn takeover(rig: &Rig) -> f64 {
    let (_server, flag) = set_up(
        rig,
        "format = 'time-trial'\nbots = ['sleepers/a']\npairs = 1",
    );
    let daemon = Daemon::start(rig, &format!("fleet.toml --data fleet-data {flag}"));
    let await_busy = |name: &str| {
        daemon.await_json("/api/workers", |fleet| {
            let workers = fleet["workers"].as_array().unwrap();
            workers
                .iter()
                .any(|worker| worker["name"] == name && worker["busy"] == 1)
                .then_some(())
        })
    };
    let first = worker(rig, &format!("{flag} --name first"));
    await_busy("first");
    let _second = worker(rig, &format!("{flag} --name second"));
    drop(first);
    seconds(|| await_busy("second"))
}

/// Plays `event` on fresh workers. Returns matches a second, and the coordinator's CPU seconds a match.
fn play(rig: &Rig, event: &str, workers: usize, slots: usize) -> (f64, f64) {
    let (_server, flag) = set_up(rig, event);
    let workers: Vec<Process> = (0..workers)
        .map(|_| worker(rig, &format!("{flag} --concurrency {slots}")))
        .collect();
    workers
        .iter()
        .for_each(|worker| _ = worker.await_line("waiting for matches"));
    let mut matches = 0.0;
    let cpu = children_cpu();
    let time = seconds(|| {
        let output = rig
            .command(&format!("run fleet.toml --data fleet-data --json {flag}"))
            .output()
            .unwrap();
        matches = serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["matches"]
            .as_f64()
            .unwrap();
    });
    (matches / time, (children_cpu() - cpu) / matches)
}

/// Of the children that have been waited for, in seconds.
fn children_cpu() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    stat.rsplit(") ")
        .next()
        .unwrap()
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

pub fn fleet(rig: &Rig) {
    for name in ["a", "b"].iter() {
        rig.folder(&format!("sleepers/{name}"), "stdio", "worker", "0 50");
    }
    let sleepy = |pairs: usize| {
        format!("bots = ['sleepers/*']\npairs = {pairs}\n[rules]\nsteps = 10\nsandbox = 'require'")
    };
    let one = play(rig, &sleepy(10), 1, 1).0;
    let many = play(rig, &sleepy(160), 16, 1).0;
    report(
        "16 single-slot workers / 1, with bots that sleep",
        many / one,
        AtLeast(14.0),
        &format!("{many:.2} / {one:.2} matches a second"),
    );
    report(
        "seconds until a dead worker's match is with another",
        takeover(rig),
        AtMost(20.0),
        "",
    );

    let teams: String = (0..101)
        .map(|team| {
            format!(
                "t{team}.bot = 'house:{}'\n",
                ["random", "shortest"][team % 2]
            )
        })
        .collect();
    let (rate, cpu) = play(
        rig,
        &format!("pairs = 2\nrules.steps = 10\n[teams]\n{teams}"),
        1,
        16,
    );
    report(
        "10-step matches taken in a second",
        rate,
        AtLeast(1000.0),
        &format!("{:.3} ms of the coordinator's CPU each", 1e3 * cpu),
    );
    let (rate, cpu) = play(
        rig,
        &format!(
            "pairs = 1\n[teams]\n{}",
            &teams[..teams.find("t50.").unwrap()]
        ),
        1,
        16,
    );
    report(
        "500-step matches taken in a second",
        rate,
        Target::None,
        &format!("{:.3} ms of the coordinator's CPU each", 1e3 * cpu),
    );
}
