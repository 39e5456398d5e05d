//! House bots for the maze.

use mazearena_games::grid::{Cell, Grid, Move, Position};
use mazearena_games::random::Random;
use mazearena_protocol::maze::{Collision, Setup, Status, View};
use mazearena_protocol::{Bot, Start, Step};

/// On a larger board a search may take a millisecond, which loses the right of way.
const QUICK_SEARCH_CELLS: usize = 2_500;

/// The board of any grid game, since they all begin their `setup` alike.
pub(crate) fn grid_of(setup: &Setup) -> Grid {
    let mut grid = Grid::filled(setup.width.into(), setup.height.into(), true)
        .expect("the referee checked the size");
    for &wall in setup.obstacles.iter() {
        grid.set_free(grid.cell(wall), false);
    }
    grid
}

pub(crate) fn any_exit(grid: &Grid, from: Position, random: &mut Random) -> Move {
    let exits: Vec<_> = grid.exits(grid.cell(from)).collect();
    exits
        .get(random.below(exits.len().max(1)))
        .map_or(Move::Wait, |&(way, _)| way)
}

/// `house:random`: any move that is not into a wall.
pub(crate) struct Wanderer {
    grid: Grid,
    seat: usize,
    random: Random,
}

impl Bot for Wanderer {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        Wanderer {
            grid: grid_of(&start.setup),
            seat: start.you,
            random: Random::new(start.seed, "wanderer"),
        }
    }

    fn step(&mut self, step: Step<View>) -> Move {
        any_exit(&self.grid, step.view.bots[self.seat].pos, &mut self.random)
    }
}

/// `house:sloppy`: the shortest way, but one move in five is random. It is an opponent that a first bot can beat.
pub(crate) struct Sloppy(Shortest, Random);

impl Bot for Sloppy {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        let random = Random::new(start.seed, "sloppy");
        Sloppy(Shortest::start(start), random)
    }

    fn step(&mut self, step: Step<View>) -> Move {
        let Sloppy(careful, random) = self;
        if random.below(5) == 0 {
            any_exit(&careful.grid, step.view.bots[careful.seat].pos, random)
        } else {
            careful.step(step)
        }
    }
}

/// Follows a shortest route to the coin, and searches again only when that route fails.
#[derive(Default)]
pub struct Navigator {
    /// Where the stored route starts and ends.
    ends: Option<(Cell, Cell)>,
    /// Its moves, last first.
    route: Vec<Move>,
    searched: bool,
}

impl Navigator {
    /// The next move from `here` to `coin` that is not onto a rival: around them if need be, else `Wait`.
    pub fn next(&mut self, grid: &Grid, here: Cell, coin: Cell, rivals: &[Cell]) -> Move {
        let is_barred =
            |way: Option<&Move>| way.is_none_or(|&way| rivals.contains(&grid.toward(here, way)));
        self.searched = self.ends != Some((here, coin)) || is_barred(self.route.last());
        if self.searched {
            let others: Vec<Cell> = rivals
                .iter()
                .copied()
                .filter(|&rival| rival != here)
                .collect();
            let direct = grid
                .route(here, coin, &[])
                .filter(|route| !is_barred(route.first()));
            self.route = direct
                .or_else(|| grid.route(here, coin, &others))
                .unwrap_or_default();
            self.route.reverse();
        }
        let way = self.route.pop().unwrap_or(Move::Wait);
        self.ends = Some((grid.toward(here, way), coin));
        way
    }
}

/// `house:shortest`: the shortest way to the coin, never into a rival.
pub(crate) struct Shortest {
    grid: Grid,
    seat: usize,
    collision: Collision,
    navigator: Navigator,
}

impl Bot for Shortest {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        let seat = start.you;
        let collision = start.setup.collision;
        Shortest {
            grid: grid_of(&start.setup),
            seat,
            collision,
            navigator: Navigator::default(),
        }
    }

    fn step(&mut self, Step { step, view, .. }: Step<View>) -> Move {
        let grid = &self.grid;
        let rivals = || {
            let live = view
                .bots
                .iter()
                .enumerate()
                .filter(|&(seat, bot)| seat != self.seat && bot.status == Status::Move);
            live.map(|(seat, bot)| (seat, grid.cell(bot.pos)))
        };
        let here = grid.cell(view.bots[self.seat].pos);
        let cells: Vec<Cell> = rivals().map(|(_, cell)| cell).collect();
        let way = self
            .navigator
            .next(grid, here, grid.cell(view.coin), &cells);

        // A rival that moves first may step onto the same cell. Answering within a millisecond, this bot moves before
        // every rival that it has priority over, so it yields only to the others.
        let priority = |seat| mazearena_games::priority(step, seat, view.bots.len());
        let is_quick = !self.navigator.searched || grid.capacity() <= QUICK_SEARCH_CELLS;
        let target = grid.toward(here, way);
        let may_be_taken = rivals().any(|(seat, cell)| {
            (!is_quick || priority(seat) < priority(self.seat))
                && grid.exits(cell).any(|(_, near)| near == target)
        });
        if self.collision != Collision::Share && may_be_taken {
            self.navigator
                .route
                .extend((way != Move::Wait).then_some(way));
            self.navigator.ends = Some((here, grid.cell(view.coin)));
            return Move::Wait;
        }
        way
    }
}
