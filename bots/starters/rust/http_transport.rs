//! Talks to the referee as a web server: each step is a POST, and the action is the body of the
//! reply.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use mazearena_protocol::Bot;
use serde_json::{Value, from_value, json};

/// Reads a request's headers, and returns the length of its body.
fn read_headers(connection: &mut impl BufRead) -> io::Result<u64> {
    let mut length = 0;
    for line in connection.lines() {
        let line = line?.to_lowercase();
        if line.is_empty() {
            break;
        }
        if let Some(value) = line.strip_prefix("content-length:") {
            length = value.trim().parse().unwrap_or(0);
        }
    }
    Ok(length)
}

/// The next request, as a step message.
fn receive(connection: &mut impl BufRead) -> io::Result<Value> {
    let length = read_headers(connection)?;
    let body: Value = serde_json::from_reader(connection.take(length))?;
    // Brains sends the view alone.
    if body.get("view").is_none() {
        return Ok(json!({"step": 0, "time_ms": 0, "you": 0, "view": body}));
    }
    Ok(body)
}

fn respond(connection: &mut TcpStream, body: &str) -> io::Result<()> {
    let length = body.len();
    let response = format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{body}");
    connection.write_all(response.as_bytes())
}

/// There is no start message over HTTP, so the bot is made from the first step.
fn start_bot<B: Bot>(step: &Value) -> io::Result<B> {
    let you = &step["you"];
    let setup = &step["setup"];
    let start = json!({"protocol": 1, "game": "", "you": you, "seed": 0, "setup": setup});
    Ok(B::start(from_value(start)?))
}

pub fn run<B: Bot>() -> io::Result<()> {
    let port = std::env::var("PORT").unwrap_or_default();
    let listener = TcpListener::bind(format!("127.0.0.1:{port}"))?;
    let mut started: Option<B> = None;
    for connection in listener.incoming() {
        let mut connection = BufReader::new(connection?);
        while let Ok(message) = receive(&mut connection) {
            let mut bot = match started {
                Some(bot) => bot,
                None => start_bot(&message)?,
            };
            let action = bot.step(from_value(message)?);
            respond(connection.get_mut(), &action.to_string())?;
            started = Some(bot);
        }
    }
    Ok(())
}
