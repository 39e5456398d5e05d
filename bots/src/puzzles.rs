//! House bots for the dragon, the castle and the turrets.

use mazearena_games::dragon::{EscapeResult, Ties};
use mazearena_games::grid::{Cell, Grid, Move, Position};
use mazearena_games::random::Random;
use mazearena_games::turrets::Effort;
use mazearena_games::{IMPOSSIBLE, castle, dragon, json, turrets};
use mazearena_protocol::{Bot, Start, Step, maze};
use serde::Deserialize;

use crate::board::{grid_of, random_move};

/// The `setup` of any of the three games.
#[derive(Deserialize)]
pub(crate) struct PuzzleSetup {
    #[serde(flatten)]
    board: maze::Setup,
    #[serde(alias = "exit")]
    goal: Position,
    #[serde(default)]
    ties: Vec<String>,
    /// How many turrets are asked for.
    #[serde(rename = "k")]
    wanted: Option<usize>,
}

/// The `view` of the castle or the dragon.
#[derive(Deserialize)]
pub(crate) struct WalkerView {
    #[serde(alias = "hero")]
    pos: Position,
    dragon: Option<Position>,
}

/// `house:random` for the castle and the dragon: any move that is not into a wall.
pub(crate) struct RandomWalker {
    grid: Grid,
    random: Random,
}

impl Bot for RandomWalker {
    type Setup = PuzzleSetup;
    type View = WalkerView;
    type Action = Move;

    fn start(start: Start<PuzzleSetup>) -> Self {
        RandomWalker {
            grid: grid_of(&start.setup.board),
            random: Random::new(start.seed, "stroller"),
        }
    }

    fn step(&mut self, step: Step<WalkerView>) -> Move {
        random_move(&self.grid, step.view.pos, &mut self.random)
    }
}

/// `house:shortest` for the castle and the dragon: the exact solver's route.
pub(crate) struct ShortestWalker {
    setup: PuzzleSetup,
    /// The moves that are left, last first.
    route: Vec<Move>,
}

impl ShortestWalker {
    /// The solver's route from where the bot is now, or no moves if it finds none.
    fn solve(&self, view: &WalkerView) -> Vec<Move> {
        let grid = grid_of(&self.setup.board);
        let here = grid.cell(view.pos);
        let goal = grid.cell(self.setup.goal);
        let Some(dragon) = view.dragon else {
            return grid.route(here, goal, &[]).unwrap_or_default();
        };
        let dragon = grid.cell(dragon);
        let map = dragon::Map::new(grid, [here, dragon, goal]);
        let ties: Ties = self.setup.ties.join(",").parse().unwrap_or_default();
        match dragon::solve(&map, ties, &|| false) {
            EscapeResult::Solved(route) => route,
            _ => Vec::new(),
        }
    }
}

impl Bot for ShortestWalker {
    type Setup = PuzzleSetup;
    type View = WalkerView;
    type Action = &'static str;

    fn start(start: Start<PuzzleSetup>) -> Self {
        ShortestWalker {
            setup: start.setup,
            route: Vec::new(),
        }
    }

    fn step(&mut self, step: Step<WalkerView>) -> &'static str {
        let missed_last_step = step.last.is_some_and(|last| last.late);
        if self.route.is_empty() || missed_last_step {
            self.route = self.solve(&step.view);
            self.route.reverse();
        }
        self.route.pop().map_or(IMPOSSIBLE, Move::word)
    }
}

/// The `view` of the turrets game.
#[derive(Deserialize)]
pub(crate) struct TurretsView {
    turrets: Vec<Position>,
}

/// `house:random` for turrets: puts them down as they come.
pub(crate) struct RandomTurrets {
    setup: PuzzleSetup,
    random: Random,
}

impl Bot for RandomTurrets {
    type Setup = PuzzleSetup;
    type View = TurretsView;
    type Action = String;

    fn start(start: Start<PuzzleSetup>) -> Self {
        RandomTurrets {
            setup: start.setup,
            random: Random::new(start.seed, "planner"),
        }
    }

    fn step(&mut self, step: Step<TurretsView>) -> String {
        let map = castle_of(&self.setup, &step.view);
        let placed = turrets::scatter(&map, &mut self.random);
        placement_action(&map.grid, &placed, self.setup.wanted)
    }
}

/// `house:champion` for turrets: anneals, for fewer rounds on a larger map.
pub(crate) struct ChampionTurrets {
    setup: PuzzleSetup,
}

impl Bot for ChampionTurrets {
    type Setup = PuzzleSetup;
    type View = TurretsView;
    type Action = String;

    fn start(start: Start<PuzzleSetup>) -> Self {
        ChampionTurrets { setup: start.setup }
    }

    fn step(&mut self, step: Step<TurretsView>) -> String {
        let map = castle_of(&self.setup, &step.view);
        let rounds = (4000 / map.grid.capacity() as u32).clamp(1, 12);
        let placement = turrets::solve(&map, self.setup.wanted, Effort::Rounds(rounds));
        placement_action(&map.grid, &placement.turrets, self.setup.wanted)
    }
}

fn castle_of(setup: &PuzzleSetup, view: &TurretsView) -> castle::Map {
    let grid = grid_of(&setup.board);
    let own_turret = grid.cell(view.turrets[0]);
    let goal = grid.cell(setup.goal);
    castle::Map::new(grid, own_turret, goal)
}

/// The action that puts down as many of `placed` as are wanted, or `impossible` if they are too
/// few.
fn placement_action(grid: &Grid, placed: &[Cell], wanted: Option<usize>) -> String {
    let count = wanted.unwrap_or(placed.len());
    if placed.len() < count {
        return IMPOSSIBLE.into();
    }
    let positions: Vec<Position> = placed[..count]
        .iter()
        .map(|&cell| grid.position(cell))
        .collect();
    json::tree(positions).to_string()
}
