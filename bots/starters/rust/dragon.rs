//! A hero that keeps away from where the dragon is. A better one would think about where it will be.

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

    fn start(Start { setup, .. }: Start<Setup>) -> MyBot {
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            setup,
        }
    }

    /// Answers one step with up, down, left, right or impossible.
    fn step(&mut self, Step { view, .. }: Step<View>) -> &'static str {
        let mut safe = self.floor.clone();
        for cell in self
            .floor
            .exits(view.dragon)
            .map(|(_, near)| near)
            .chain([view.dragon])
        {
            safe.0.remove(&cell);
        }
        // The hero may not wait, so with no way to the exit, any safe move will do.
        let any = safe.exits(view.hero).next().map(|(action, _)| action);
        safe.towards(view.hero, self.setup.exit)
            .or(any)
            .map_or("impossible", |action| action.word())
    }
}

mazearena_protocol::export!(MyBot);
