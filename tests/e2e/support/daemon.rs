//! `serve`, as a test runs it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;

use super::marks::plain_text;
use super::paths::BINARY;
use super::process::Running;
use super::scratch::Scratch;
use super::wait::{eventually, wait_until};

const LOG: &str = "daemon.log";

/// A running `serve`, on a port of its own.
pub struct Daemon<'a> {
    scratch: &'a Scratch,
    running: Running,
    address: String,
    url: String,
}

/// The daemon's answer to an HTTP request.
pub struct Response {
    pub status: u16,
    pub body: String,
}

impl Response {
    fn read(mut stream: TcpStream) -> Response {
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap();
        Response {
            status: status.parse().unwrap(),
            body: body.into(),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

impl<'a> Daemon<'a> {
    pub fn start(scratch: &'a Scratch, line: &str) -> Daemon<'a> {
        Daemon::start_as(scratch, scratch.command_for(BINARY), line)
    }

    /// `command` runs the binary.
    pub fn start_as(scratch: &'a Scratch, mut command: Command, line: &str) -> Daemon<'a> {
        let line = format!("serve {line} --data data --listen 127.0.0.1:0 --log-format json");
        let running =
            Running::start_logged(command.args(line.split_whitespace()), &scratch.path(LOG));
        let announcement = wait_for_message(scratch, "listening on");
        let (_, url) = announcement.rsplit_once(' ').unwrap();
        let address = url.split('/').nth(2).unwrap();
        Daemon {
            scratch,
            running,
            address: address.into(),
            url: url.trim_end_matches('/').into(),
        }
    }

    /// Waits until it has logged a message that has `part`, and returns the message.
    #[track_caller]
    pub fn wait_for_message(&self, part: &str) -> String {
        wait_for_message(self.scratch, part)
    }

    /// Waits until `cycle` has finished.
    #[track_caller]
    pub fn wait_for_cycle(&self, cycle: u64) {
        let is_its_end =
            |line: &Value| line["message"] == "cycle finished" && line["cycle"] == cycle;
        wait_until("a cycle to finish", || {
            self.scratch.log(LOG).iter().any(is_its_end)
        });
    }

    /// Starts the next cycle, whose number is `cycle`, and waits for its end.
    #[track_caller]
    pub fn play_cycle(&self, cycle: u64) {
        self.scratch.run("rule start --data data").ok();
        self.wait_for_cycle(cycle);
    }

    /// The site's address, with its base path.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The body of a public file.
    #[track_caller]
    pub fn download(&self, path: &str) -> Vec<u8> {
        self.download_with(path, "")
    }

    /// The first line of the log at `path`.
    #[track_caller]
    pub fn header_of_log(&self, path: &str, token: &str) -> Value {
        let log = self.download_with(path, &format!("Authorization: Bearer {token}\r\n"));
        let log = plain_text(".zst", &log);
        serde_json::from_str(log.lines().next().unwrap()).unwrap()
    }

    #[track_caller]
    fn download_with(&self, path: &str, headers: &str) -> Vec<u8> {
        let mut stream = self.send(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes());
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let text = String::from_utf8_lossy(&response);
        assert!(text.starts_with("HTTP/1.0 200"), "{text}");
        let body = text.find("\r\n\r\n").unwrap() + 4;
        response.split_off(body)
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(path, "")
    }

    pub fn get_with_token(&self, path: &str, token: &str) -> Response {
        self.request(path, &format!("Authorization: Bearer {}\r\n", token.trim()))
    }

    pub fn post(&self, path: &str, token: &str, body: &Value) -> Response {
        let body = body.to_string();
        let request = format!(
            "POST {path} HTTP/1.0\r\nAuthorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        Response::read(self.send(request.as_bytes()))
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).unwrap()
    }

    fn request(&self, path: &str, headers: &str) -> Response {
        let request = format!("GET {path} HTTP/1.0\r\n{headers}\r\n");
        Response::read(self.send(request.as_bytes()))
    }

    fn send(&self, request: &[u8]) -> TcpStream {
        let mut stream = self.connect();
        stream.write_all(request).unwrap();
        stream
    }

    /// Sends `file` to an event under `name`, and does not wait for the report.
    pub fn begin_upload(&self, event: &str, name: &str, token: &str, file: &[u8]) -> TcpStream {
        let head = format!(
            "PUT /api/events/{event}/uploads/{name} HTTP/1.0\r\n\
             Authorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n",
            file.len()
        );
        self.send(&[head.as_bytes(), file].concat())
    }

    pub fn upload(&self, event: &str, name: &str, token: &str, file: &[u8]) -> Response {
        Response::read(self.begin_upload(event, name, token, file))
    }

    /// Sends SIGTERM, and asserts that it ends well.
    pub fn stop(self) {
        self.running.signal("TERM");
        self.running.finish().ok();
    }
}

#[track_caller]
fn wait_for_message(scratch: &Scratch, part: &str) -> String {
    eventually(part, || {
        scratch
            .log(LOG)
            .iter()
            .filter_map(|line| line["message"].as_str())
            .find(|message| message.contains(part))
            .map(String::from)
    })
}
