//! `house:random`, `house:sloppy` and `house:shortest` for the maze.

use mazearena_games::grid::{Cell, Grid, Move};
use mazearena_games::priority;
use mazearena_games::random::Random;
use mazearena_protocol::maze::{Collision, Setup, View};
use mazearena_protocol::{Bot, Start, Step};

use super::navigator::Navigator;
use super::rival::rivals;
use crate::board::{grid_of, random_move};

/// On a larger board a search may take a millisecond, which loses the right of way.
const QUICK_SEARCH_CELLS: usize = 2_500;

/// `house:random`: any move that is not into a wall.
pub(crate) struct RandomBot {
    grid: Grid,
    seat: usize,
    random: Random,
}

impl Bot for RandomBot {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        RandomBot {
            grid: grid_of(&start.setup),
            seat: start.you,
            random: Random::new(start.seed, "wanderer"),
        }
    }

    fn step(&mut self, step: Step<View>) -> Move {
        random_move(&self.grid, step.view.bots[self.seat].pos, &mut self.random)
    }
}

/// `house:sloppy`: the shortest way, but one move in five is random. It is an opponent that a first
/// bot can beat.
pub(crate) struct SloppyBot {
    random: Random,
    shortest: ShortestBot,
}

impl Bot for SloppyBot {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        SloppyBot {
            random: Random::new(start.seed, "sloppy"),
            shortest: ShortestBot::start(start),
        }
    }

    fn step(&mut self, step: Step<View>) -> Move {
        let is_random = self.random.below(5) == 0;
        if is_random {
            let here = step.view.bots[self.shortest.seat].pos;
            random_move(&self.shortest.grid, here, &mut self.random)
        } else {
            self.shortest.step(step)
        }
    }
}

/// `house:shortest`: the shortest way to the coin, never into a rival.
pub(crate) struct ShortestBot {
    grid: Grid,
    seat: usize,
    collision: Collision,
    navigator: Navigator,
}

impl ShortestBot {
    /// Whether a rival that moves first may step onto `target`.
    ///
    /// When it answers within a millisecond, this bot moves before every rival that it has priority
    /// over, so it yields only to the others.
    fn may_be_taken(&self, target: Cell, step: &Step<View>) -> bool {
        let seats = step.view.bots.len();
        let is_slow =
            self.navigator.has_just_searched() && self.grid.capacity() > QUICK_SEARCH_CELLS;
        let own_priority = priority(step.step, self.seat, seats);
        rivals(&self.grid, &step.view, self.seat).any(|rival| {
            let may_move_first = is_slow || priority(step.step, rival.seat, seats) < own_priority;
            may_move_first && self.grid.leads_to(rival.cell, target)
        })
    }
}

impl Bot for ShortestBot {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        ShortestBot {
            grid: grid_of(&start.setup),
            seat: start.you,
            collision: start.setup.collision,
            navigator: Navigator::default(),
        }
    }

    fn step(&mut self, step: Step<View>) -> Move {
        let grid = &self.grid;
        let view = &step.view;
        let here = grid.cell(view.bots[self.seat].pos);
        let coin = grid.cell(view.coin);
        let occupied: Vec<Cell> = rivals(grid, view, self.seat)
            .map(|rival| rival.cell)
            .collect();
        let way = self.navigator.next(grid, here, coin, &occupied);
        if self.collision != Collision::Share && self.may_be_taken(grid.toward(here, way), &step) {
            self.navigator.put_back(way, here);
            return Move::Wait;
        }
        way
    }
}
