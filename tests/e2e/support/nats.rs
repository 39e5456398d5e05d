//! A nats-server of the test's own, on loopback.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::port::ReservedPort;
use super::process::Running;
use super::scratch::Scratch;
use super::wait::{TIMEOUT, eventually, wait_until};

/// The server's flags that turn JetStream on.
pub const JETSTREAM: &str = "-js -sd jetstream";
/// The server's stderr, which has its log, and its last words if it crashes.
const LOG: &str = "nats.log";
/// How long a request to JetStream's API may go unanswered before it is made again.
const API_TIMEOUT: Duration = Duration::from_secs(5);

/// A nats-server that can be killed and started again.
pub struct Nats<'a> {
    scratch: &'a Scratch,
    /// The flags of its next start.
    pub flags: String,
    /// Held while the server is down too, so that no other test's server takes its place.
    port: ReservedPort,
    running: Option<Running>,
}

/// A job that a coordinator has queued for the workers.
pub struct QueuedJob {
    pub payload: Value,
    lane: String,
    key: String,
}

impl<'a> Nats<'a> {
    pub fn start(scratch: &'a Scratch, flags: &str) -> Nats<'a> {
        let mut nats = Nats {
            scratch,
            flags: flags.into(),
            port: ReservedPort::new(),
            running: None,
        };
        nats.restart();
        nats
    }

    pub fn kill(&mut self) {
        self.running = None;
    }

    /// Kills the server if it is running, and starts it on the same port.
    pub fn restart(&mut self) {
        self.kill();
        let line = format!("-a 127.0.0.1 -p {} {}", self.port(), self.flags);
        let mut command = self.scratch.command_for("nats-server");
        command.args(line.split_whitespace());
        self.running = Some(Running::start_logged(&mut command, &self.scratch.path(LOG)));
        self.scratch.wait_for_text(LOG, "Server is ready");
    }

    pub fn port(&self) -> u16 {
        self.port.number
    }

    /// The binary's flag that leads to this server.
    pub fn flag(&self) -> String {
        format!("--nats nats://127.0.0.1:{}", self.port())
    }

    /// Starts a worker with one slot and a cache of its own, which logs to `NAME.log`.
    pub fn start_worker(&self, name: &str) -> Running {
        let flag = self.flag();
        let line = format!("worker {flag} --name {name} --cache cache-{name} --concurrency 1");
        self.scratch.start_logged(&line, &format!("{name}.log"))
    }

    /// One request in NATS's own protocol.
    fn request(&self, subject: &str, body: &[u8], timeout: Duration) -> io::Result<Value> {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port()))?;
        stream.set_read_timeout(Some(timeout))?;
        let head = format!(
            "CONNECT {{\"verbose\":false}}\r\nSUB reply 1\r\nPUB {subject} reply {}\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body, b"\r\n"].concat())?;
        read_message(BufReader::new(stream))
    }

    #[track_caller]
    fn expect_answer(&self, answer: io::Result<Value>) -> Value {
        match answer {
            Ok(answer) => answer,
            Err(error) => {
                let log = self.scratch.read(LOG);
                panic!("no answer from nats-server: {error}\n{log}")
            }
        }
    }

    /// Puts a message on a stream.
    #[track_caller]
    fn publish(&self, subject: &str, body: &[u8]) {
        let receipt = self.expect_answer(self.request(subject, body, TIMEOUT));
        assert!(receipt["seq"].is_u64(), "{receipt}");
    }

    /// Calls JetStream's API. It asks again after a silence, since a server can drop one of the
    /// first requests that it gets.
    #[track_caller]
    pub fn api(&self, subject: &str, body: Value) -> Value {
        let subject = format!("$JS.API.{subject}");
        let body = body.to_string();
        let answer = eventually(&subject, || {
            match self.request(&subject, body.as_bytes(), API_TIMEOUT) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => None,
                answer => Some(answer),
            }
        });
        self.expect_answer(answer)
    }

    /// What the server says of the stream `JOBS` or `RESULTS`.
    pub fn stream_info(&self, stream: &str) -> Value {
        self.api(&format!("STREAM.INFO.MAZEARENA_{stream}"), json!({}))
    }

    /// Waits until the stream `JOBS` or `RESULTS` holds `count` messages.
    #[track_caller]
    pub fn wait_for_count(&self, stream: &str, count: u64) {
        wait_until(&format!("{count} in {stream}"), || {
            self.stream_info(stream)["state"]["messages"] == count
        });
    }

    /// Waits until `count` jobs are queued, and returns the first.
    pub fn first_job(&self, count: u64) -> QueuedJob {
        // A 2.9 server crashes if it is asked for a message of a stream that it is still making.
        self.wait_for_count("JOBS", count);
        let answer = self.api("STREAM.MSG.GET.MAZEARENA_JOBS", json!({"seq": 1}));
        let data = answer["message"]["data"].as_str().unwrap();
        let payload = BASE64_STANDARD.decode(data).unwrap();
        let subject = answer["message"]["subject"].as_str().unwrap();
        let lane_and_key = subject.strip_prefix("mazearena.jobs.").unwrap();
        let (lane, key) = lane_and_key.split_once('.').unwrap();
        QueuedJob {
            payload: serde_json::from_slice(&payload).unwrap(),
            lane: lane.into(),
            key: key.into(),
        }
    }

    /// Reports on `job` as a worker would that is named `forger` and is of `version`.
    pub fn forge_report(&self, job: &QueuedJob, version: &Value, outcome: Value, log: &str) {
        let report =
            json!({"version": version, "key": job.key, "worker": "forger", "outcome": outcome});
        let subject = format!("mazearena.results.{}", job.lane);
        self.publish(&subject, format!("{report}\n{log}").as_bytes());
    }

    /// Makes the queue and its consumer, which workers use as they find them.
    pub fn make_queue(&self, lease_seconds: u64) {
        let name = "MAZEARENA_JOBS";
        let stream = json!({
            "name": name,
            "subjects": ["mazearena.jobs.*.*"],
            "retention": "workqueue",
            "storage": "memory",
        });
        self.api(&format!("STREAM.CREATE.{name}"), stream);
        let consumer = json!({
            "durable_name": "workers",
            "ack_policy": "explicit",
            "ack_wait": lease_seconds * 1_000_000_000,
        });
        let made = self.api(
            &format!("CONSUMER.DURABLE.CREATE.{name}.workers"),
            json!({"stream_name": name, "config": consumer}),
        );
        assert_eq!(made["name"], "workers", "{made}");
    }

    /// Waits until no bucket is left, and no job or result.
    #[track_caller]
    pub fn wait_until_empty(&self) {
        let mut shown = None;
        wait_until("the server to be cleaned out", || {
            let left = self.leftovers();
            if shown.as_ref() != Some(&left) {
                eprintln!("messages left on the server: {}", json!(left));
                shown = Some(left.clone());
            }
            left.is_empty()
        });
    }

    /// The number of messages in each bucket, and in each queue that is not empty.
    fn leftovers(&self) -> Map<String, Value> {
        let mut left = Map::new();
        let list = self.api("STREAM.LIST", json!({}));
        for stream in list["streams"].as_array().unwrap() {
            let name = stream["config"]["name"].as_str().unwrap();
            let messages = &stream["state"]["messages"];
            let is_queue = name.starts_with("MAZEARENA_");
            if !is_queue || *messages != 0 {
                left.insert(name.into(), messages.clone());
            }
        }
        left
    }
}

/// The payload of the first message that the server sends.
fn read_message(mut server: impl BufRead) -> io::Result<Value> {
    let mut line = String::new();
    while !line.starts_with("MSG ") {
        line.clear();
        let length = server.read_line(&mut line)?;
        if length == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
    }
    let length = line.split_whitespace().last().unwrap().parse().unwrap();
    Ok(serde_json::from_reader(server.take(length))?)
}
