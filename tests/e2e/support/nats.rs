//! A nats-server of the test's own, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Running, Scratch, eventually};

pub struct Nats<'a> {
    scratch: &'a Scratch,
    pub flags: String,
    pub port: String,
    pub running: Option<Running>,
}

impl<'a> Nats<'a> {
    pub fn start(scratch: &'a Scratch, flags: &str) -> Nats<'a> {
        let mut nats = Nats { scratch, flags: flags.into(), port: "-1".into(), running: None };
        nats.restart();
        nats
    }

    /// Kills the server if it is running, and starts it on the same port.
    pub fn restart(&mut self) {
        self.running = None;
        self.scratch.write("nats.log", "");
        let mut command = self.scratch.command_for("nats-server");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
        let line = format!("-a 127.0.0.1 -p {} -l nats.log {}", self.port, self.flags);
        self.running = Some(Running::start(command.args(line.split_whitespace())));
        let log = eventually("nats-server", || {
            Some(self.scratch.read("nats.log")).filter(|log| log.contains("Server is ready"))
        });
        self.port = log.split("client connections on 127.0.0.1:").nth(1).unwrap().lines().next().unwrap().into();
    }

    pub fn flag(&self) -> String {
        format!("--nats nats://127.0.0.1:{}", self.port)
    }

    /// Each worker has a cache of its own, and logs to `NAME.log`.
    pub fn worker(&self, name: &str, flags: &str) -> Running {
        self.scratch.start_logged(
            &format!("worker {} --name {name} --cache cache-{name} --concurrency 1 {flags}", self.flag()),
            &format!("{name}.log"),
        )
    }

    /// One request in NATS's own protocol.
    pub fn request(&self, subject: &str, body: &[u8]) -> Vec<u8> {
        let mut stream = BufReader::new(TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap());
        let head = format!(
            "CONNECT {{\"verbose\":false,\"headers\":true}}\r\nSUB reply 1\r\nPUB {subject} reply {}\r\n",
            body.len()
        );
        stream.get_mut().write_all(&[head.as_bytes(), body, b"\r\n"].concat()).unwrap();
        let head = (&mut stream).lines().map(Result::unwrap).find(|line| line.contains("MSG ")).unwrap();
        let mut answer = vec![0; head.rsplit(' ').next().unwrap().parse().unwrap()];
        stream.read_exact(&mut answer).unwrap();
        answer
    }

    pub fn api(&self, subject: &str, body: Value) -> Value {
        serde_json::from_slice(&self.request(&format!("$JS.API.{subject}"), body.to_string().as_bytes())).unwrap()
    }

    /// Waits until nothing is left but the two empty queues.
    pub fn is_cleaned_out(&self) {
        let messages = || {
            self.api("STREAM.LIST", json!({}))["streams"]
                .as_array()
                .unwrap()
                .iter()
                .map(|stream| stream["state"]["messages"].clone())
                .collect::<Vec<_>>()
        };
        eventually("the server to be cleaned out", || (messages() == [0, 0]).then_some(()));
    }
}
