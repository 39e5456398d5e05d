//! Talks to the referee through two files: bot -i METADATA -o ACTIONS

use std::fs::{self, File};
use std::io::{self, Write};
use std::time::Duration;

use mazearena_protocol::Bot;
use serde_json::{Value, from_value, json};

pub fn run<B: Bot>() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let read = || io::Result::Ok(serde_json::from_slice::<Value>(&fs::read(&arguments[2])?)?);
    // A file bot is always the first of `bots`.
    let mut bot = B::start(from_value(
        json!({"protocol": 1, "game": "maze", "you": 0, "seed": 0, "setup": read()?}),
    )?);
    let mut answered = Value::Null;
    loop {
        let maze = read()?;
        if maze["step"] != answered {
            answered = maze["step"].clone();
            let action = bot.step(from_value(
                json!({"step": answered, "time_ms": 0, "view": maze}),
            )?);
            File::options()
                .append(true)
                .create(true)
                .open(&arguments[4])?
                .write_all(format!("{action}\n").as_bytes())?;
        }
        // Sleeping is on the clock, so keep it short.
        std::thread::sleep(Duration::from_millis(1));
    }
}
