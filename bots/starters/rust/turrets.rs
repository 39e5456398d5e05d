//! Places a turret on each cell, in order, that no turret can see. A better bot would try other
//! orders.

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
    goal: Position,
    /// How many turrets are asked for, or `None` for the most.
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

impl MyBot {
    /// Takes the cells that a turret sees out of `unseen`: its row, its column and its diagonals.
    fn remove_seen(&self, turret: Position, unseen: &mut BTreeSet<Position>) {
        unseen.remove(&turret);
        for down in -1..=1 {
            for right in -1..=1 {
                if down == 0 && right == 0 {
                    continue;
                }
                let mut cell = turret;
                while let Some(next) = self.floor.beside(cell, [down, right]) {
                    unseen.remove(&next);
                    cell = next;
                }
            }
        }
    }
}

impl Bot for MyBot {
    type Setup = Setup;
    type View = View;
    type Action = String;

    fn start(start: Start<Setup>) -> MyBot {
        let setup = start.setup;
        MyBot {
            floor: Floor::new(setup.width, setup.height, &setup.obstacles),
            setup,
        }
    }

    /// Answers with a JSON list of every turret's position.
    fn step(&mut self, step: Step<View>) -> String {
        self.floor.cells.remove(&self.setup.goal);
        let mut unseen = self.floor.cells.clone();
        let mut turrets = Vec::new();
        // The map's own turret comes first.
        for &cell in step.view.turrets.iter().chain(&self.floor.cells) {
            if unseen.contains(&cell) {
                turrets.push(cell);
                self.remove_seen(cell, &mut unseen);
            }
        }
        if let Some(wanted) = self.setup.k {
            turrets.truncate(wanted);
        }
        format!("{turrets:?}")
    }
}

mazearena_protocol::export!(MyBot);
