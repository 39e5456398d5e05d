//! A Brains robot that stands its ground. A better one would also run, and mind its fellow robots.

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
    r#type: String,
    visible: Vec<Actor>,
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
    fn step(&mut self, Step { view: me, .. }: Step<Actor>) -> Value {
        let zombie = me
            .visible
            .iter()
            .find(|actor| actor.r#type != "robot" && actor.health > 0.0);
        // 0 degrees is +y, and 90 is +x.
        let bearing = zombie.map_or(me.dir + 60.0, |zombie| {
            (zombie.x - me.x).atan2(zombie.y - me.y).to_degrees()
        });
        if me.energy < 100.0 {
            json!({"action": "idle"})
        } else if ((bearing - me.dir + 180.0).rem_euclid(360.0) - 180.0).abs() < 5.0 {
            json!({"action": "attack"})
        } else {
            json!({"action": "turn", "dir": bearing.round().rem_euclid(360.0)})
        }
    }
}

mazearena_protocol::export!(MyBot);
