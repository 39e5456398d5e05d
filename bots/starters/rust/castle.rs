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

    fn start(Start { setup, .. }: Start<Setup>) -> MyBot {
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            setup,
        }
    }

    /// Answers one step with up, down, left, right or impossible.
    fn step(&mut self, Step { view, .. }: Step<View>) -> &'static str {
        self.floor
            .towards(view.pos, self.setup.goal)
            .map_or("impossible", |action| action.word())
    }
}

mazearena_protocol::export!(MyBot);
