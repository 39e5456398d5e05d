//! What spectators cost the daemon and its bots, and how quickly a long replay opens in a browser.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use socket2::{Domain, Socket, Type};

use crate::fixture::{BINARY, Fixture, project};
use crate::measure::Target::AtMost;
use crate::measure::{Target, report};
use crate::process::Daemon;

const READERS: usize = 400;
const STALLED: usize = 100;
const STEPS: u64 = 4000;

/// Opens the event stream with a small window, so that a spectator who stops reading soon backs it
/// up.
fn follow(address: SocketAddr, id: &str) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.connect(&address.into()).unwrap();
    let mut stream = TcpStream::from(socket);
    write!(
        stream,
        "GET /api/stream?match={id} HTTP/1.1\r\nHost: bench\r\n\r\n"
    )
    .unwrap();
    stream
}

/// Follows a match until `is_over`, and returns how many bytes came.
fn read_until_over(address: SocketAddr, id: &str, is_over: &AtomicBool) -> usize {
    let mut stream = follow(address, id);
    let mut buffer = [0; 1 << 14];
    let mut bytes = 0;
    while !is_over.load(Ordering::Relaxed) {
        match stream.read(&mut buffer) {
            Ok(0) | Err(_) => break,
            Ok(length) => bytes += length,
        }
    }
    bytes
}

/// What the spectators of a match came to.
struct Traffic {
    /// What the reader got that got least.
    least_bytes: usize,
    other_requests: usize,
}

/// Has all the readers follow the match `id` to its end.
fn watch(daemon: &Daemon, id: &str) -> Traffic {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS)
            .map(|_| scope.spawn(|| read_until_over(daemon.address, id, &is_over)))
            .collect();
        // Each open page also asks for the chart, every two seconds.
        let mut other_requests = 0;
        while daemon.json(&format!("/api/matches/{id}"))["live"] == true {
            thread::sleep(Duration::from_secs(2) / READERS as u32);
            other_requests += 1;
        }
        is_over.store(true, Ordering::Relaxed);
        let bytes = readers.into_iter().map(|reader| reader.join().unwrap());
        Traffic {
            least_bytes: bytes.min().unwrap(),
            other_requests,
        }
    })
}

fn count_timeouts(matches: &Value) -> f64 {
    let mut timeouts = 0.0;
    for played in matches.as_array().unwrap() {
        for player in played["players"].as_array().unwrap() {
            timeouts += player["faults"]["timeout"].as_f64().unwrap();
        }
    }
    timeouts
}

pub fn spectators(fixture: &Fixture) {
    for name in ["a", "b"] {
        fixture.write_bot(&format!("watched/{name}"), "stdio", "worker", "5");
    }
    let event = format!(
        "bots = ['watched/*']
pairs = 1
[rules]
steps = {STEPS}
move_time = '20ms'
sandbox = 'require'"
    );
    fixture.write("watched.toml", event);
    let daemon = Daemon::start(fixture, "watched.toml --data watched-data");
    let id = daemon.wait_for_json("/api/events/watched/live", |live| {
        live[0]["id"].as_str().map(String::from)
    });
    let _stalled: Vec<TcpStream> = (0..STALLED).map(|_| follow(daemon.address, &id)).collect();
    let Traffic {
        least_bytes,
        other_requests,
    } = watch(&daemon, &id);
    assert!(
        least_bytes as u64 > 50 * STEPS,
        "a spectator got only {least_bytes} bytes"
    );
    daemon.process.wait_for_line("cycle finished");
    let timeouts = count_timeouts(&daemon.json("/api/events/watched/matches"));
    let detail = format!(
        "of {} moves; each reader got {least_bytes} bytes or more; {other_requests} other requests",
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

pub fn viewer(_: &Fixture) {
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
