//! Talks to the referee through two files: bot -i METADATA -o ACTIONS

use std::fs::{self, File};
use std::io::{self, Write};
use std::time::Duration;

use mazearena_protocol::Bot;
use serde_json::{Value, from_value, json};

fn read_maze(path: &str) -> io::Result<Value> {
    let bytes = fs::read(path)?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn append(path: &str, text: &str) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    file.write_all(text.as_bytes())
}

pub fn run<B: Bot>() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let metadata_path = &arguments[2];
    let actions_path = &arguments[4];

    // A file bot is always the first of `bots`.
    let setup = read_maze(metadata_path)?;
    let start = json!({"protocol": 1, "game": "maze", "you": 0, "seed": 0, "setup": setup});
    let mut bot = B::start(from_value(start)?);

    let mut answered_step = Value::Null;
    loop {
        let maze = read_maze(metadata_path)?;
        if maze["step"] != answered_step {
            answered_step = maze["step"].clone();
            let step = json!({"step": answered_step, "time_ms": 0, "view": maze});
            let action = bot.step(from_value(step)?);
            append(actions_path, &format!("{action}\n"))?;
        }
        // Sleeping is on the clock, so keep it short.
        std::thread::sleep(Duration::from_millis(1));
    }
}
