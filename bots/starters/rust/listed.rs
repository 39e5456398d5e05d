//! A bot that plays the first legal action. To debug, use `eprintln!`.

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

    /// Answers with one of `step.actions`. `step.view` is all that this bot can see.
    fn step(&mut self, step: Step<Value>) -> String {
        step.actions[0].clone()
    }
}

mazearena_protocol::export!(MyBot);
