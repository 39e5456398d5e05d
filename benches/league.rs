//! What an event costs on top of its matches, and how the store scales.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use mazearena_referee::log::MemorySink;

use crate::rig::Target::{self, AtLeast, AtMost};
use crate::rig::{BINARY, Rig, medians, report, seconds};

const TEAMS: usize = 30;
const MATCHES: usize = TEAMS * (TEAMS - 1);

fn command(rig: &Rig, line: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(rig.path("")).args(line.split(' '));
    command
}

fn time(rig: &Rig, line: &str) -> f64 {
    seconds(|| assert!(command(rig, line).output().unwrap().status.success(), "{line}"))
}

pub fn throughput(rig: &Rig) {
    (0..TEAMS).for_each(|team| rig.folder(&format!("teams/{team}"), "stdio", "worker", ""));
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
                mazearena_referee::play(&rig.host, &rig.shelf, &spec, &mut MemorySink::default()).unwrap();
            }
        };
        MATCHES as f64
            / seconds(|| {
                thread::scope(|scope| [scope.spawn(play), scope.spawn(play)].map(|player| player.join().unwrap()))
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
    let teams: String =
        (0..101).map(|team| format!("t{team}.bot = 'house:{}'\n", ["random", "shortest"][team % 2])).collect();
    fs::write(
        rig.path("large.toml"),
        format!("pairs = {pairs}\nmaps = ['seven.json']\nrules.steps = 10\n[teams]\n{teams}"),
    )
    .unwrap();
    let mut daemon = command(rig, &format!("serve large.toml --data {data} --listen 127.0.0.1:0"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(daemon.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).unwrap();
    lines.find(|line| line.contains("cycle finished")).unwrap();
    for _ in 0..5 {
        let (mut stream, mut response) = (TcpStream::connect(&address).unwrap(), String::new());
        stream
            .write_all(b"GET /api/events/large/standings HTTP/1.0\r\n\r\n")
            .and_then(|()| stream.read_to_string(&mut response))
            .unwrap();
        assert!(response.contains(&format!("\"matches\":{}", 10_100 * pairs)));
    }
    let status = fs::read_to_string(format!("/proc/{}/status", daemon.id())).unwrap();
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

pub fn scale(rig: &Rig) {
    time(rig, "map generate --size 7 --seed 1 -o seven.json");
    let mut peak = 0.0;
    let [fill_small, fill_large] =
        [("small", 1), ("large", 10)].map(|(data, pairs)| seconds(|| peak = fill(rig, data, pairs)));
    let [small, large] = medians(5, [&|| time(rig, "standings --data small"), &|| time(rig, "standings --data large")]);
    report("Standings of 101,000 matches, in seconds", large, AtMost(1.0), "");
    report("Daemon's peak memory in MB, playing and serving them", peak, AtMost(100.0), "");
    report("Standings, 101,000 matches / 10,100", large / small, AtMost(10.0), &format!("{large:.3} s / {small:.3} s"));
    report(
        "Playing and storing, 101,000 matches / 10,100",
        fill_large / fill_small,
        Target::None,
        &format!("{fill_large:.1} s / {fill_small:.1} s"),
    );
}
