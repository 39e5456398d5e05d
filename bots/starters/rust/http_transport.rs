//! Talks to the referee as a web server: each step is a POST, and the action is the body of the reply.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use mazearena_protocol::Bot;
use serde_json::{Value, from_value, json};

/// The body of the next request.
fn receive(requests: &mut impl BufRead) -> io::Result<Value> {
    let headers = requests
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let length = headers
        .filter_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length:")?
                .trim()
                .parse::<u64>()
                .ok()
        })
        .sum();
    Ok(serde_json::from_reader(requests.take(length))?)
}

pub fn run<B: Bot>() -> io::Result<()> {
    let mut bot: Option<B> = None;
    for connection in TcpListener::bind(format!(
        "127.0.0.1:{}",
        std::env::var("PORT").unwrap_or_default()
    ))?
    .incoming()
    {
        let mut connection = BufReader::new(connection?);
        while let Ok(mut message) = receive(&mut connection) {
            // Brains sends the view alone.
            if message.get("view").is_none() {
                message = json!({"step": 0, "time_ms": 0, "you": 0, "view": message});
            }
            let start = || json!({"protocol": 1, "game": "", "you": message["you"], "seed": 0, "setup": message["setup"]});
            let playing = bot
                .take()
                .map_or_else(|| from_value(start()).map(B::start), Ok)?;
            let reply = bot.insert(playing).step(from_value(message)?).to_string();
            let response = format!(
                "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{reply}",
                reply.len()
            );
            connection.get_mut().write_all(response.as_bytes())?;
        }
    }
    Ok(())
}
