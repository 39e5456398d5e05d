//! A castle bot that walks the shortest way to the goal. To debug, use `eprintln!`.

pub mod grid;

use grid::Floor;
use mazearena_protocol::maze::Position;
use mazearena_protocol::{Bot, Start, Step};
use serde::Deserialize;

#[derive(Deserialize)]
struct Setup {
    width: u32,
    height: u32,
    obstacles: Vec<Position>,
    goal: Position,
}

#[derive(Deserialize)]
struct View {
    pos: Position,
}

struct MyBot {
    floor: Floor,
    setup: Setup,
}

impl Bot for MyBot {
    type Setup = Setup;
    type View = View;
    type Action = &'static str;

    fn start(start: Start<Setup>) -> MyBot {
        let setup = start.setup;
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            setup,
        }
    }

    /// Answers one step with up, down, left, right or impossible.
    fn step(&mut self, step: Step<View>) -> &'static str {
        match self.floor.towards(step.view.pos, self.setup.goal) {
            Some(action) => action.word(),
            None => "impossible",
        }
    }
}

mazearena_protocol::export!(MyBot);
