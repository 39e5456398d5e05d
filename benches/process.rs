//! Processes that run alongside a measurement.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use serde_json::Value;

use crate::fixture::Fixture;
use crate::measure::megabytes;

/// A process that reports on stderr, and is killed when it is dropped.
pub struct Process {
    child: Child,
    log: Mutex<BufReader<ChildStderr>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Process {
            log: Mutex::new(BufReader::new(child.stderr.take().unwrap())),
            child,
        }
    }

    /// Waits for the next line that has `part`.
    pub fn wait_for_line(&self, part: &str) -> String {
        let mut log = self.log.lock().unwrap();
        log.by_ref()
            .lines()
            .map(Result::unwrap)
            .find(|line| line.contains(part))
            .expect(part)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// One of the sizes in its `/proc` status, such as `VmHWM`.
    pub fn megabytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kibibytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))
            .unwrap()
            .trim_end_matches("kB");
        megabytes(kibibytes.trim().parse().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// `serve`, on a port of its own.
pub struct Daemon {
    pub process: Process,
    pub address: SocketAddr,
}

impl Daemon {
    pub fn start(fixture: &Fixture, line: &str) -> Daemon {
        let process =
            Process::start(&mut fixture.command(&format!("serve {line} --listen 127.0.0.1:0")));
        let announcement = process.wait_for_line("listening on");
        let (_, address) = announcement.rsplit_once('/').unwrap();
        Daemon {
            address: address.parse().unwrap(),
            process,
        }
    }

    pub fn json(&self, route: &str) -> Value {
        let mut stream = TcpStream::connect(self.address).unwrap();
        let mut response = String::new();
        stream
            .write_all(format!("GET {route} HTTP/1.0\r\n\r\n").as_bytes())
            .unwrap();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// Asks for `route` until `find` finds something in the answer.
    pub fn wait_for_json<T>(&self, route: &str, find: impl Fn(Value) -> Option<T>) -> T {
        loop {
            match find(self.json(route)) {
                Some(found) => return found,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }
}
