//! `serve`, as a test runs it.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::{Running, Scratch, eventually};

pub struct Daemon<'a> {
    scratch: &'a Scratch,
    pub running: Running,
}

impl<'a> Daemon<'a> {
    pub fn start(scratch: &'a Scratch, line: &str) -> Daemon<'a> {
        let line = format!("serve {line} --data data --listen 127.0.0.1:0 --log-format json");
        let daemon = Daemon {
            scratch,
            running: scratch.start_logged(&line, "daemon.log"),
        };
        daemon.says("listening on");
        daemon
    }

    /// Waits for a message that has `part`.
    pub fn says(&self, part: &str) -> String {
        let messages = || {
            self.scratch
                .log("daemon.log")
                .into_iter()
                .filter_map(|line| line["message"].as_str().map(String::from))
        };
        eventually(part, || messages().find(|message| message.contains(part)))
    }

    pub fn finishes(&self, cycle: u64) {
        let is_it = |line: &Value| line["message"] == "cycle finished" && line["cycle"] == cycle;
        eventually("a cycle to finish", || {
            self.scratch.log("daemon.log").into_iter().find(is_it)
        });
    }

    pub fn play(&self, cycle: u64) {
        self.scratch.run("rule start --data data").ok();
        self.finishes(cycle);
    }

    pub fn get(&self, path: &str) -> (String, Value) {
        let (status, body) = self.text(path);
        (status, serde_json::from_str(&body).unwrap_or_default())
    }

    /// The status and the body.
    pub fn text(&self, path: &str) -> (String, String) {
        self.request(path, "")
    }

    pub fn text_for(&self, token: &str, path: &str) -> (String, String) {
        self.request(path, &format!("Authorization: Bearer {}\r\n", token.trim()))
    }

    fn request(&self, path: &str, headers: &str) -> (String, String) {
        let mut stream =
            TcpStream::connect(self.says("listening on").rsplit('/').next().unwrap()).unwrap();
        let mut response = String::new();
        stream
            .write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes())
            .and_then(|()| stream.read_to_string(&mut response))
            .unwrap();
        (
            response[9..12].into(),
            response.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    pub fn stop(self) {
        self.running.signal("TERM");
        self.running.finish().ok();
    }
}
