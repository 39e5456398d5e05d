//! `house:champion` for the maze.
//!
//! It runs for a coin that it can reach first. It gives up any other, and uses the time to reach
//! the cell from which the next coin is most likely to be its own.

use mazearena_games::grid::{Cell, Grid, Move, UNREACHABLE};
use mazearena_games::priority;
use mazearena_protocol::maze::{Collision, Setup, View};
use mazearena_protocol::{Bot, Start, Step};

use super::distances::DistanceTable;
use super::rival::{Rival, rivals};
use super::simple::ShortestBot;
use crate::board::grid_of;

/// The table of distances grows with the square of this. On a larger board the bot plays as
/// `house:shortest`.
const MAX_CELLS: usize = 2_000;
/// After this many steps in which a rival has come no nearer, it is taken not to want the coin.
const MAX_IDLE_STEPS: u32 = 4;

/// `house:champion`, the best house bot for the maze.
pub(crate) struct ChampionBot {
    grid: Grid,
    seat: usize,
    collision: Collision,
    distances: Option<DistanceTable>,
    contest: Option<CoinContest>,
    /// Plays in its place on a board that is too large.
    fallback: Option<ShortestBot>,
}

impl Bot for ChampionBot {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        let mut bot = ChampionBot {
            grid: grid_of(&start.setup),
            seat: start.you,
            collision: start.setup.collision,
            distances: None,
            contest: None,
            fallback: None,
        };
        if bot.grid.free_cells().count() > MAX_CELLS {
            bot.fallback = Some(ShortestBot::start(start));
        } else if let Some(cell) = bot.grid.free_cells().next() {
            // Where the bots are is not known yet, but on most maps all the floor is in one piece.
            bot.distances = Some(DistanceTable::new(&bot.grid, cell));
        }
        bot
    }

    fn step(&mut self, step: Step<View>) -> Move {
        if let Some(fallback) = &mut self.fallback {
            return fallback.step(step);
        }
        let grid = &self.grid;
        let view = &step.view;
        let here = grid.cell(view.bots[self.seat].pos);
        let coin = grid.cell(view.coin);
        let distances = match &mut self.distances {
            Some(distances) if distances.covers(here) => distances,
            stale => stale.insert(DistanceTable::new(grid, here)),
        };
        let contest = match &mut self.contest {
            Some(contest) if contest.coin == coin => contest,
            stale => stale.insert(CoinContest::new(distances, coin, view.bots.len())),
        };
        let mut planner = MovePlanner {
            grid,
            distances,
            contest,
            collision: self.collision,
            step: &step,
            seat: self.seat,
            here,
            rivals: rivals(grid, view, self.seat).collect(),
        };
        planner.choose()
    }
}

/// What the bot has worked out for the coin that is on the board.
struct CoinContest {
    coin: Cell,
    /// How good a place each cell is to be in when a rival takes the coin.
    territories: Vec<u16>,
    /// By seat.
    approaches: Vec<Approach>,
}

impl CoinContest {
    fn new(distances: &DistanceTable, coin: Cell, seats: usize) -> CoinContest {
        let unseen = Approach {
            nearest: UNREACHABLE,
            idle_steps: 0,
        };
        CoinContest {
            coin,
            territories: distances.territories(coin),
            approaches: vec![unseen; seats],
        }
    }
}

/// How one rival is getting on towards the coin.
#[derive(Clone, Copy)]
struct Approach {
    /// The nearest that it has been.
    nearest: u32,
    /// The steps since then.
    idle_steps: u32,
}

impl Approach {
    fn record(&mut self, distance: u32) {
        if distance < self.nearest {
            self.nearest = distance;
            self.idle_steps = 0;
        } else {
            self.idle_steps += 1;
        }
    }
}

/// When a bot can be at the coin. Of two that arrive in one step, the one with that step's priority
/// takes it, so the lesser `Arrival` wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    steps: u32,
    priority: usize,
}

/// All that goes into the choice of one move.
struct MovePlanner<'a> {
    grid: &'a Grid,
    distances: &'a DistanceTable,
    contest: &'a mut CoinContest,
    collision: Collision,
    step: &'a Step<View>,
    seat: usize,
    here: Cell,
    rivals: Vec<Rival>,
}

impl MovePlanner<'_> {
    fn choose(&mut self) -> Move {
        // Holding a corridor that every rival needs keeps the score as it is.
        if self.is_leading() && self.blocks_every_rival() {
            return Move::Wait;
        }
        self.record_approaches();
        let barred = self.barred_cells();
        let goal = match self.first_rival_arrival() {
            Some(first) if first < self.arrival(self.seat, self.here) => {
                self.best_cell_within(first.steps, &barred)
            }
            _ => self.contest.coin,
        };
        self.move_towards(goal, &barred)
    }

    fn is_leading(&self) -> bool {
        let bots = &self.step.view.bots;
        self.rivals
            .iter()
            .all(|rival| bots[rival.seat].score < bots[self.seat].score)
    }

    fn blocks_every_rival(&self) -> bool {
        if self.collision == Collision::Share || self.rivals.is_empty() {
            return false;
        }
        let to_coin = self.grid.distances(self.contest.coin, &[self.here]);
        self.rivals
            .iter()
            .all(|rival| to_coin[rival.cell.index()] == UNREACHABLE)
    }

    /// The cells that can't be entered.
    fn barred_cells(&self) -> Vec<Cell> {
        if self.collision == Collision::Share {
            return Vec::new();
        }
        self.rivals.iter().map(|rival| rival.cell).collect()
    }

    fn record_approaches(&mut self) {
        for rival in &self.rivals {
            let distance = self.distances.between(self.contest.coin, rival.cell);
            self.contest.approaches[rival.seat].record(distance);
        }
    }

    /// The earliest arrival of any rival that seems to want the coin.
    fn first_rival_arrival(&self) -> Option<Arrival> {
        self.rivals
            .iter()
            .filter(|rival| self.contest.approaches[rival.seat].idle_steps < MAX_IDLE_STEPS)
            .map(|rival| self.arrival(rival.seat, rival.cell))
            .min()
    }

    fn arrival(&self, seat: usize, from: Cell) -> Arrival {
        let steps = self.distances.between(self.contest.coin, from);
        let last_step = self.step.step + u64::from(steps) - 1;
        Arrival {
            steps,
            priority: priority(last_step, seat, self.step.view.bots.len()),
        }
    }

    fn territory(&self, cell: Cell) -> u16 {
        self.contest.territories[self.distances.index_of(cell)]
    }

    /// The best cell to be on after `steps` steps, when a rival takes the coin. Of equal ones, it
    /// is the nearest.
    fn best_cell_within(&self, steps: u32, barred: &[Cell]) -> Cell {
        let mut best_cell = self.here;
        let mut best_territory = 0;
        self.grid.flood(self.here, barred, |cell, distance| {
            if distance > steps {
                return false;
            }
            let territory = self.territory(cell);
            if cell != self.contest.coin && territory > best_territory {
                best_cell = cell;
                best_territory = territory;
            }
            true
        });
        best_cell
    }

    /// Of the safe moves that lead nearer to `goal`, the one that holds the most territory.
    fn move_towards(&self, goal: Cell, barred: &[Cell]) -> Move {
        let to_goal = self.grid.distances(goal, barred);
        let best = self
            .grid
            .exits(self.here)
            .filter(|&(_, near)| to_goal[near.index()] < to_goal[self.here.index()])
            .filter(|&(_, near)| !self.risks_elimination(near))
            .max_by_key(|&(_, near)| self.territory(near));
        best.map_or(Move::Wait, |(way, _)| way)
    }

    /// Whether a rival that moves first may step onto `cell`, and so put this bot out.
    fn risks_elimination(&self, cell: Cell) -> bool {
        if self.collision != Collision::Eliminate {
            return false;
        }
        let step = self.step.step;
        let seats = self.step.view.bots.len();
        self.rivals.iter().any(|rival| {
            let moves_first = priority(step, rival.seat, seats) < priority(step, self.seat, seats);
            moves_first && self.distances.between(rival.cell, cell) == 1
        })
    }
}
