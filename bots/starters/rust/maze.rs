//! A maze bot that walks the shortest way to the coin. To debug, use `eprintln!`.

pub mod grid;

use grid::Floor;
use mazearena_protocol::maze::{Action, Setup, View};
use mazearena_protocol::{Bot, Start, Step};

struct MyBot {
    floor: Floor,
    seat: usize,
}

impl Bot for MyBot {
    type Setup = Setup;
    type View = View;
    type Action = Action;

    /// Runs once, on the start-up allowance, so slow preparation belongs here.
    fn start(start: Start<Setup>) -> MyBot {
        let setup = start.setup;
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            seat: start.you,
        }
    }

    /// Answers one step.
    fn step(&mut self, step: Step<View>) -> Action {
        let view = step.view;
        let here = view.bots[self.seat].pos;
        self.floor.towards(here, view.coin).unwrap_or(Action::Wait)
    }
}

mazearena_protocol::export!(MyBot);
