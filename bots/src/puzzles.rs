//! House bots for the dragon, the castle and the turrets.

use mazearena_games::dragon::{Outcome, Ties};
use mazearena_games::grid::{Grid, Move, Position};
use mazearena_games::random::Random;
use mazearena_games::turrets::Effort;
use mazearena_games::{IMPOSSIBLE, castle, dragon, json, turrets};
use mazearena_protocol::{Bot, Start, Step, maze};
use serde::Deserialize;

use crate::maze::grid_of;

/// What the three games' `setup` have between them.
#[derive(Deserialize)]
pub(crate) struct Setup {
    #[serde(flatten)]
    board: maze::Setup,
    #[serde(alias = "exit")]
    goal: Position,
    #[serde(default)]
    ties: Vec<String>,
    k: Option<usize>,
}

#[derive(Deserialize)]
pub(crate) struct Walker {
    #[serde(alias = "hero")]
    pos: Position,
    dragon: Option<Position>,
}

/// `house:random`: any move that is not into a wall.
pub(crate) struct Stroller(Grid, Random);

impl Bot for Stroller {
    type Setup = Setup;
    type View = Walker;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        Stroller(
            grid_of(&start.setup.board),
            Random::new(start.seed, "stroller"),
        )
    }

    fn step(&mut self, step: Step<Walker>) -> Move {
        crate::maze::any_exit(&self.0, step.view.pos, &mut self.1)
    }
}

/// `house:shortest`: the exact solver's route.
pub(crate) struct Guide {
    setup: Setup,
    /// The moves that are left, last first.
    route: Vec<Move>,
}

impl Bot for Guide {
    type Setup = Setup;
    type View = Walker;
    type Action = &'static str;

    fn start(start: Start<Setup>) -> Self {
        Guide {
            setup: start.setup,
            route: Vec::new(),
        }
    }

    fn step(&mut self, Step { view, last, .. }: Step<Walker>) -> &'static str {
        if self.route.is_empty() || last.is_some_and(|last| last.late) {
            let grid = grid_of(&self.setup.board);
            let here = grid.cell(view.pos);
            let goal = grid.cell(self.setup.goal);
            self.route = match view.dragon.map(|dragon| grid.cell(dragon)) {
                None => grid.route(here, goal, &[]).unwrap_or_default(),
                Some(dragon) => {
                    let ties: Ties = self.setup.ties.join(",").parse().unwrap_or_default();
                    let outcome =
                        dragon::solve(&dragon::Map::new(grid, [here, dragon, goal]), ties, &|| {
                            false
                        });
                    if let Outcome::Solved(route) = outcome {
                        route
                    } else {
                        Vec::new()
                    }
                }
            };
            self.route.reverse();
        }
        self.route.pop().map_or(IMPOSSIBLE, Move::word)
    }
}

#[derive(Deserialize)]
pub(crate) struct Garrison {
    turrets: Vec<Position>,
}

/// For turrets: `house:champion` anneals, and `house:random` puts them down as they come.
pub(crate) struct Planner<const SEARCHES: bool>(Setup, Random);

impl<const SEARCHES: bool> Bot for Planner<SEARCHES> {
    type Setup = Setup;
    type View = Garrison;
    type Action = String;

    fn start(start: Start<Setup>) -> Self {
        Planner(start.setup, Random::new(start.seed, "planner"))
    }

    fn step(&mut self, step: Step<Garrison>) -> String {
        let grid = grid_of(&self.0.board);
        let asked = self.0.k;
        let own = grid.cell(step.view.turrets[0]);
        let goal = grid.cell(self.0.goal);
        let rounds = (4000 / grid.capacity() as u32).clamp(1, 12);
        let map = castle::Map::new(grid, own, goal);
        let mut turrets = if SEARCHES {
            turrets::solve(&map, asked, Effort::Rounds(rounds)).turrets
        } else {
            turrets::scatter(&map, &mut self.1)
        };
        turrets.truncate(asked.unwrap_or(usize::MAX));
        let positions: Vec<Position> = turrets
            .iter()
            .map(|&cell| map.grid.position(cell))
            .collect();
        if Some(positions.len()) < asked {
            IMPOSSIBLE.into()
        } else {
            json::tree(positions).to_string()
        }
    }
}
