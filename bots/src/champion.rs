//! `house:champion` for the maze.
//!
//! It runs for a coin that it can reach first. It gives up any other, and uses the time to reach the cell from which
//! the next coin is most likely to be its own.

use mazearena_games::grid::{Cell, Grid, Move, UNREACHABLE};
use mazearena_games::priority;
use mazearena_protocol::maze::{Collision, Setup, Status, View};
use mazearena_protocol::{Bot, Start, Step};

use crate::maze::{Shortest, grid_of};

/// The table of distances grows with the square of this. On a larger board it plays as `house:shortest`.
const MAX_CELLS: usize = 2_000;
/// After this many steps in which a rival has come no nearer, it is taken not to want the coin.
const DAWDLES: u32 = 4;

/// The distance between every two cells that the bots can reach.
struct Atlas {
    cells: Vec<Cell>,
    /// By cell, its place in `cells`.
    places: Vec<usize>,
    table: Vec<u16>,
}

impl Atlas {
    fn new(grid: &Grid, start: Cell) -> Atlas {
        let mut cells = Vec::new();
        let mut places = vec![0; grid.capacity()];
        grid.flood(start, &[], |cell, _| {
            places[cell.index()] = cells.len();
            cells.push(cell);
            true
        });
        let mut table = vec![0; cells.len() * cells.len()];
        for (&from, row) in cells.iter().zip(table.chunks_mut(cells.len())) {
            grid.flood(from, &[], |cell, distance| {
                row[places[cell.index()]] = distance as u16;
                true
            });
        }
        Atlas {
            cells,
            places,
            table,
        }
    }

    fn from(&self, cell: Cell) -> &[u16] {
        &self.table[self.places[cell.index()] * self.cells.len()..][..self.cells.len()]
    }

    fn between(&self, from: Cell, to: Cell) -> u32 {
        self.from(from)[self.places[to.index()]].into()
    }

    /// For each cell, how much of the board is nearer to it than to `rival`: two for a cell won, and one for a tie.
    fn territories(&self, rival: Cell) -> Vec<u16> {
        let theirs = self.from(rival);
        let won = |own: &[u16]| {
            own.iter()
                .zip(theirs)
                .map(|(own, theirs)| u16::from(own < theirs) + u16::from(own <= theirs))
                .sum()
        };
        self.table.chunks(self.cells.len()).map(won).collect()
    }
}

/// What it has worked out for the coin that is on the board.
struct Contest {
    coin: Cell,
    territories: Vec<u16>,
    /// By seat: the nearest that it has been to the coin, and the steps since.
    progress: Vec<(u32, u32)>,
}

pub(crate) struct Champion {
    grid: Grid,
    seat: usize,
    collision: Collision,
    atlas: Option<Atlas>,
    contest: Option<Contest>,
    /// For a board that is too large.
    plain: Option<Shortest>,
}

/// One step's positions.
struct Field<'a> {
    grid: &'a Grid,
    here: Cell,
    coin: Cell,
    /// The cells that can't be entered.
    barred: Vec<Cell>,
}

impl Field<'_> {
    /// The best cell to be on in `time` steps, when a rival takes the coin. Of equal ones, the nearest.
    fn best_ground(&self, atlas: &Atlas, contest: &Contest, time: u32) -> Cell {
        let mut best = (0, self.here);
        self.grid.flood(self.here, &self.barred, |cell, distance| {
            let worth = contest.territories[atlas.places[cell.index()]];
            if distance <= time && cell != self.coin && worth > best.0 {
                best = (worth, cell);
            }
            distance <= time
        });
        best.1
    }
}

impl Bot for Champion {
    type Setup = Setup;
    type View = View;
    type Action = Move;

    fn start(start: Start<Setup>) -> Self {
        let grid = grid_of(&start.setup);
        let seat = start.you;
        let collision = start.setup.collision;
        let floor = || grid.cells().filter(|&cell| grid.is_free(cell));
        let is_small = floor().count() <= MAX_CELLS;
        // Where the bots are is not known yet, but on most maps all the floor is in one piece.
        let atlas = floor()
            .next()
            .filter(|_| is_small)
            .map(|cell| Atlas::new(&grid, cell));
        Champion {
            plain: (!is_small).then(|| Shortest::start(start)),
            grid,
            seat,
            collision,
            atlas,
            contest: None,
        }
    }

    fn step(&mut self, message: Step<View>) -> Move {
        if let Some(plain) = &mut self.plain {
            return plain.step(message);
        }
        let grid = &self.grid;
        let step = message.step;
        let bots = &message.view.bots;
        let here = grid.cell(bots[self.seat].pos);
        let coin = grid.cell(message.view.coin);
        self.atlas
            .take_if(|atlas| atlas.cells[atlas.places[here.index()]] != here);
        let atlas = self.atlas.get_or_insert_with(|| Atlas::new(grid, here));
        self.contest.take_if(|contest| contest.coin != coin);
        let contest = self.contest.get_or_insert_with(|| Contest {
            coin,
            territories: atlas.territories(coin),
            progress: vec![(UNREACHABLE, 0); bots.len()],
        });

        let is_rival = |&seat: &usize| seat != self.seat && bots[seat].status == Status::Move;
        let rivals: Vec<(usize, Cell)> = (0..bots.len())
            .filter(is_rival)
            .map(|seat| (seat, grid.cell(bots[seat].pos)))
            .collect();
        let is_solid = self.collision != Collision::Share;
        let field = Field {
            grid,
            here,
            coin,
            barred: rivals
                .iter()
                .filter(|_| is_solid)
                .map(|&(_, cell)| cell)
                .collect(),
        };

        // Holding a corridor that every rival needs keeps the score as it is.
        let leads = rivals
            .iter()
            .all(|&(seat, _)| bots[seat].score < bots[self.seat].score);
        if is_solid && leads && !rivals.is_empty() {
            let around = grid.distances(coin, &[here]);
            if rivals
                .iter()
                .all(|(_, cell)| around[cell.index()] == UNREACHABLE)
            {
                return Move::Wait;
            }
        }

        // Of two that arrive in one step, the one with that step's priority takes the coin.
        let arrival = |seat: usize, distance: u32| {
            (
                distance,
                priority(step + u64::from(distance) - 1, seat, bots.len()),
            )
        };
        let keen = rivals.iter().filter_map(|&(seat, cell)| {
            let distance = atlas.between(coin, cell);
            let (nearest, idle) = &mut contest.progress[seat];
            (*nearest, *idle) = if distance < *nearest {
                (distance, 0)
            } else {
                (*nearest, *idle + 1)
            };
            (*idle < DAWDLES).then(|| arrival(seat, distance))
        });
        let winner = keen
            .min()
            .filter(|&first| first < arrival(self.seat, atlas.between(coin, here)));
        let goal = winner.map_or(coin, |(time, _)| field.best_ground(atlas, contest, time));

        // A rival that moves first may step onto a cell beside it.
        let is_first =
            |seat: usize| priority(step, seat, bots.len()) < priority(step, self.seat, bots.len());
        let may_be_taken = |cell: Cell| {
            self.collision == Collision::Eliminate
                && rivals
                    .iter()
                    .any(|&(seat, rival)| is_first(seat) && atlas.between(rival, cell) == 1)
        };
        let away = grid.distances(goal, &field.barred);
        let nearer = grid
            .exits(here)
            .filter(|&(_, near)| away[near.index()] < away[here.index()] && !may_be_taken(near));
        nearer
            .max_by_key(|&(_, near)| contest.territories[atlas.places[near.index()]])
            .map_or(Move::Wait, |(way, _)| way)
    }
}
