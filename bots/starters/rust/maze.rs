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
    fn start(Start { setup, you, .. }: Start<Setup>) -> MyBot {
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            seat: you,
        }
    }

    /// Answers one step.
    fn step(&mut self, Step { view, .. }: Step<View>) -> Action {
        self.floor
            .towards(view.bots[self.seat].pos, view.coin)
            .unwrap_or(Action::Wait)
    }
}

mazearena_protocol::export!(MyBot);
