//! A hero that keeps away from where the dragon is. A better one would think about where it will
//! be.

pub mod grid;

use std::collections::BTreeSet;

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
    /// Where the hero and the dragon were in each step so far.
    history: BTreeSet<(Position, Position)>,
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
            history: BTreeSet::new(),
        }
    }

    /// Answers one step with up, down, left, right or impossible.
    fn step(&mut self, step: Step<View>) -> &'static str {
        let view = step.view;
        // The same places lead to the same moves, so the chase would go round for ever.
        let is_new = self.history.insert((view.hero, view.dragon));
        if !is_new {
            return "impossible";
        }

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
