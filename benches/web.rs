//! What spectators cost the daemon and its bots, and how quickly a long replay opens in a browser.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;
use socket2::{Domain, Socket, Type};

use crate::rig::Target::AtMost;
use crate::rig::{BINARY, Daemon, Rig, Target, project, report};

const READERS: usize = 400;
const STALLED: usize = 100;
const STEPS: u64 = 4000;

/// Opens the event stream with a small window, so that a spectator who stops reading soon backs it up.
fn follow(address: SocketAddr, id: &str) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket
        .set_recv_buffer_size(4096)
        .and_then(|()| socket.connect(&address.into()))
        .unwrap();
    let mut stream = TcpStream::from(socket);
    write!(
        stream,
        "GET /api/stream?match={id} HTTP/1.1\r\nHost: bench\r\n\r\n"
    )
    .unwrap();
    stream
}

pub fn spectators(rig: &Rig) {
    for name in ["a", "b"].iter() {
        rig.folder(&format!("watched/{name}"), "stdio", "worker", "5");
    }
    let event = format!(
        "bots = ['watched/*']\npairs = 1\n[rules]\nsteps = {STEPS}\nmove_time = '20ms'\nsandbox = 'require'"
    );
    fs::write(rig.path("watched.toml"), event).unwrap();
    let daemon = Daemon::start(rig, "watched.toml --data watched-data");
    let id = daemon.await_json("/api/events/watched/live", |live| {
        live[0]["id"].as_str().map(String::from)
    });
    let _stalled: Vec<TcpStream> = (0..STALLED).map(|_| follow(daemon.address, &id)).collect();
    let is_over = AtomicBool::new(false);
    let watch = || {
        let mut stream = follow(daemon.address, &id);
        let mut bytes = 0;
        while let (false, Ok(length @ 1..)) = (
            is_over.load(Ordering::Relaxed),
            stream.read(&mut [0; 1 << 14]),
        ) {
            bytes += length;
        }
        bytes
    };
    let (least, asked) = thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(watch)).collect();
        // Each open page also asks for the chart, every two seconds.
        let mut asked = 0;
        while daemon.json(&format!("/api/matches/{id}"))["live"] == true {
            thread::sleep(Duration::from_secs(2) / READERS as u32);
            asked += 1;
        }
        is_over.store(true, Ordering::Relaxed);
        (
            readers
                .into_iter()
                .map(|reader| reader.join().unwrap())
                .min()
                .unwrap(),
            asked,
        )
    });
    assert!(
        least as u64 > 50 * STEPS,
        "a spectator got only {least} bytes"
    );
    daemon.process.await_line("cycle finished");
    let matches = daemon.json("/api/events/watched/matches");
    let players = matches
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|played| played["players"].as_array().unwrap());
    let timeouts: f64 = players
        .map(|player| player["faults"]["timeout"].as_f64().unwrap())
        .sum();
    let detail = format!(
        "of {} moves; each reader got {least} bytes or more; {asked} other requests",
        4 * STEPS
    );
    report(
        &format!("time-outs with {READERS} spectators reading and {STALLED} stalled"),
        timeouts,
        AtMost(0.0),
        &detail,
    );
    report(
        "the daemon's peak memory meanwhile, MB",
        daemon.process.megabytes("VmHWM"),
        AtMost(150.0),
        "",
    );
}

pub fn viewer(_: &Rig) {
    if !project().join("node_modules").exists() {
        return report(
            "the viewer needs the browser that tests/run installs",
            f64::NAN,
            Target::None,
            "",
        );
    }
    let output = Command::new("node")
        .arg(project().join("benches/viewer.js"))
        .env("MAZEARENA", BINARY)
        .output()
        .unwrap();
    let times: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    for (measure, seconds) in times.as_object().unwrap() {
        report(
            &format!("a 100,000-step replay {measure}, s"),
            seconds.as_f64().unwrap(),
            AtMost(1.0),
            "",
        );
    }
}
