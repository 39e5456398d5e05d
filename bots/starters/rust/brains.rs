//! A Brains robot that stands its ground. A better one would also run, and mind its fellow
//! robots.

use mazearena_protocol::{Bot, Start, Step};
use serde::Deserialize;
use serde_json::{Value, json};

/// The robot, or something that it sees.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Actor {
    x: f64,
    y: f64,
    dir: f64,
    health: f64,
    energy: f64,
    #[serde(rename = "type")]
    kind: String,
    visible: Vec<Actor>,
}

impl Actor {
    fn is_living_zombie(&self) -> bool {
        self.kind != "robot" && self.health > 0.0
    }

    /// In degrees: 0 is +y, and 90 is +x.
    fn direction_to(&self, other: &Actor) -> f64 {
        (other.x - self.x).atan2(other.y - self.y).to_degrees()
    }
}

struct MyBot;

impl Bot for MyBot {
    type Setup = Value;
    type View = Actor;
    type Action = Value;

    fn start(_: Start<Value>) -> MyBot {
        MyBot
    }

    /// Answers one step with idle, move, turn or attack.
    fn step(&mut self, step: Step<Actor>) -> Value {
        let me = step.view;
        let zombie = me.visible.iter().find(|actor| actor.is_living_zombie());
        let wanted = match zombie {
            Some(zombie) => me.direction_to(zombie),
            None => me.dir + 60.0,
        };
        let off_by = (wanted - me.dir + 180.0).rem_euclid(360.0) - 180.0;
        if me.energy < 100.0 {
            json!({"action": "idle"})
        } else if off_by.abs() < 5.0 {
            json!({"action": "attack"})
        } else {
            json!({"action": "turn", "dir": wanted.round().rem_euclid(360.0)})
        }
    }
}

mazearena_protocol::export!(MyBot);
