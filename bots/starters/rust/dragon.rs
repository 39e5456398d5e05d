//! A hero that keeps away from where the dragon is. A better one would think about where it will
//! be.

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
    exit: Position,
}

#[derive(Deserialize)]
struct View {
    hero: Position,
    dragon: Position,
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
        let view = step.view;
        let mut safe = self.floor.clone();
        safe.cells.remove(&view.dragon);
        for (_, near) in self.floor.exits(view.dragon) {
            safe.cells.remove(&near);
        }
        if let Some(action) = safe.towards(view.hero, self.setup.exit) {
            return action.word();
        }
        // The hero may not wait, so with no way to the exit, any safe move will do.
        match safe.exits(view.hero).first() {
            Some((action, _)) => action.word(),
            None => "impossible",
        }
    }
}

mazearena_protocol::export!(MyBot);
