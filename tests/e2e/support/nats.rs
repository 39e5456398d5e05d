//! A nats-server of the test's own, on loopback.

use std::io;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{PATIENCE, Running, Scratch, eventually};

pub const JETSTREAM: &str = "-js -sd jetstream";

pub struct Nats<'a> {
    scratch: &'a Scratch,
    pub flags: String,
    pub port: String,
    pub running: Option<Running>,
}

impl<'a> Nats<'a> {
    pub fn start(scratch: &'a Scratch, flags: &str) -> Nats<'a> {
        let mut nats = Nats {
            scratch,
            flags: flags.into(),
            port: "-1".into(),
            running: None,
        };
        nats.restart();
        nats
    }

    /// Kills the server if it is running, and starts it on the same port.
    pub fn restart(&mut self) {
        self.running = None;
        let mut command = self.scratch.command_for("nats-server");
        command.env(
            "PATH",
            format!("{}:/usr/sbin", std::env::var("PATH").unwrap()),
        );
        let line = format!("-a 127.0.0.1 -p {} {}", self.port, self.flags);
        // Its stderr has its log, and its last words if it crashes.
        self.running = Some(Running::logged(
            command.args(line.split_whitespace()),
            &self.scratch.path("nats.log"),
        ));
        let log = eventually("nats-server", || {
            Some(self.scratch.read("nats.log")).filter(|log| log.contains("Server is ready"))
        });
        self.port = log
            .split("client connections on 127.0.0.1:")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .into();
    }

    pub fn flag(&self) -> String {
        format!("--nats nats://127.0.0.1:{}", self.port)
    }

    /// Each worker has a cache of its own, and logs to `NAME.log`.
    pub fn worker(&self, name: &str, flags: &str) -> Running {
        self.scratch.start_logged(
            &format!(
                "worker {} --name {name} --cache cache-{name} --concurrency 1 {flags}",
                self.flag()
            ),
            &format!("{name}.log"),
        )
    }

    /// One request in NATS's own protocol.
    fn request(&self, subject: &str, body: &[u8], patience: Duration) -> io::Result<Value> {
        let mut stream = BufReader::new(TcpStream::connect(format!("127.0.0.1:{}", self.port))?);
        stream.get_ref().set_read_timeout(Some(patience))?;
        let head = format!(
            "CONNECT {{\"verbose\":false}}\r\nSUB reply 1\r\nPUB {subject} reply {}\r\n",
            body.len()
        );
        stream
            .get_mut()
            .write_all(&[head.as_bytes(), body, b"\r\n"].concat())?;
        let head = (&mut stream)
            .lines()
            .find(|line| line.as_ref().map_or(true, |line| line.starts_with("MSG ")));
        let head = head.ok_or(ErrorKind::UnexpectedEof)??;
        let mut answer = vec![0; head.rsplit(' ').next().unwrap().parse().unwrap()];
        stream.read_exact(&mut answer)?;
        Ok(serde_json::from_slice(&answer)?)
    }

    #[track_caller]
    fn answered(&self, answer: io::Result<Value>) -> Value {
        answer.unwrap_or_else(|error| {
            panic!(
                "no answer from nats-server: {error}\n{}",
                self.scratch.read("nats.log")
            )
        })
    }

    /// Puts a message on a stream.
    #[track_caller]
    pub fn publish(&self, subject: &str, body: &[u8]) {
        let receipt = self.answered(self.request(subject, body, PATIENCE));
        assert!(receipt["seq"].is_u64(), "{receipt}");
    }

    /// Asks again after a silence, since a server can drop one of the first requests that it gets.
    #[track_caller]
    pub fn api(&self, subject: &str, body: Value) -> Value {
        self.answered(eventually(subject, || {
            let answer = self.request(
                &format!("$JS.API.{subject}"),
                body.to_string().as_bytes(),
                Duration::from_secs(5),
            );
            Some(answer).filter(|answer| {
                !answer
                    .as_ref()
                    .is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
            })
        }))
    }

    /// Waits until the stream `JOBS` or `RESULTS` holds `count` messages.
    pub fn holds(&self, stream: &str, count: u64) {
        let held = || {
            self.api(&format!("STREAM.INFO.MAZEARENA_{stream}"), json!({}))["state"]["messages"]
                .clone()
        };
        eventually(&format!("{count} in {stream}"), || {
            (held() == count).then_some(())
        });
    }

    /// Waits until `count` jobs are queued, and returns the first with a way to forge a worker's report on it, from
    /// a version, an outcome and a log.
    pub fn first_job(&self, count: u64) -> (Value, impl Fn(&Value, Value, &str)) {
        // A 2.9 server crashes if it is asked for a message of a stream that it is still making.
        self.holds("JOBS", count);
        let queued = &self.api("STREAM.MSG.GET.MAZEARENA_JOBS", json!({"seq": 1}))["message"];
        let job = serde_json::from_slice(
            &BASE64_STANDARD
                .decode(queued["data"].as_str().unwrap())
                .unwrap(),
        )
        .unwrap();
        let subject: Vec<String> = queued["subject"]
            .as_str()
            .unwrap()
            .split('.')
            .map(Into::into)
            .collect();
        let forge = move |version: &Value, outcome: Value, log: &str| {
            let report = json!({"version": version, "key": subject[3], "worker": "forger", "outcome": outcome});
            self.publish(
                &format!("mazearena.results.{}", subject[2]),
                format!("{report}\n{log}").as_bytes(),
            );
        };
        (job, forge)
    }

    /// Makes the queue and its consumer, which workers use as they find them.
    pub fn make_queue(&self, lease_seconds: u64) {
        let name = "MAZEARENA_JOBS";
        self.api(
            &format!("STREAM.CREATE.{name}"),
            json!({"name": name, "subjects": ["mazearena.jobs.*.*"], "retention": "workqueue", "storage": "memory"}),
        );
        let config = json!({"durable_name": "workers", "ack_policy": "explicit", "ack_wait": lease_seconds * 1_000_000_000});
        let made = self.api(
            &format!("CONSUMER.DURABLE.CREATE.{name}.workers"),
            json!({"stream_name": name, "config": config}),
        );
        assert_eq!(made["name"], "workers", "{made}");
    }

    /// Waits until no bucket is left, and no job or result.
    pub fn is_cleaned_out(&self) {
        let mut shown = Value::Null;
        eventually("the server to be cleaned out", || {
            let list = self.api("STREAM.LIST", json!({}));
            let streams = list["streams"].as_array().unwrap().iter();
            let left: Value = streams
                .map(|stream| {
                    (
                        stream["config"]["name"].as_str().unwrap(),
                        stream["state"]["messages"].clone(),
                    )
                })
                .filter(|(name, messages)| !name.starts_with("MAZEARENA_") || *messages != 0)
                .collect();
            if left != shown {
                eprintln!("messages left on the server: {left}");
                shown = left;
            }
            (shown == json!({})).then_some(())
        });
    }
}
