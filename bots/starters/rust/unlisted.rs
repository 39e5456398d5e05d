//! A bot that has yet to learn its game's actions. To debug, use `eprintln!`.

use mazearena_protocol::{Bot, Start, Step};
use serde_json::Value;

struct MyBot;

impl Bot for MyBot {
    type Setup = Value;
    type View = Value;
    type Action = String;

    fn start(_start: Start<Value>) -> MyBot {
        MyBot
    }

    /// Answers with a legal action. This game does not list them, so read its rules.
    /// The step's `view` is all that this bot can see.
    fn step(&mut self, _step: Step<Value>) -> String {
        "pass".into()
    }
}

mazearena_protocol::export!(MyBot);
