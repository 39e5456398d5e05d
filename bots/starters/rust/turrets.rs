//! Places a turret on each cell, in order, that no turret can see. A better bot would try other orders.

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
    k: Option<usize>,
}

#[derive(Deserialize)]
struct View {
    turrets: Vec<Position>,
}

struct MyBot {
    floor: Floor,
    setup: Setup,
}

impl Bot for MyBot {
    type Setup = Setup;
    type View = View;
    type Action = String;

    fn start(Start { setup, .. }: Start<Setup>) -> MyBot {
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            setup,
        }
    }

    /// Answers with a JSON list of every turret's position.
    fn step(&mut self, Step { view, .. }: Step<View>) -> String {
        self.floor.0.remove(&self.setup.goal);
        let mut unseen = self.floor.0.clone();
        let mut turrets = Vec::new();
        for &cell in view.turrets.iter().chain(&self.floor.0) {
            if unseen.contains(&cell) {
                turrets.push(cell);
                for way in [
                    [-1, -1],
                    [-1, 0],
                    [-1, 1],
                    [0, -1],
                    [0, 1],
                    [1, -1],
                    [1, 0],
                    [1, 1],
                ] {
                    for seen in
                        std::iter::successors(Some(cell), |&seen| self.floor.beside(seen, way))
                    {
                        unseen.remove(&seen);
                    }
                }
            }
        }
        turrets.truncate(self.setup.k.unwrap_or(usize::MAX));
        format!("{turrets:?}")
    }
}

mazearena_protocol::export!(MyBot);
