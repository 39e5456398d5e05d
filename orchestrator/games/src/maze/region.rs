//! The part of a map that can be reached, and where bots and coins go on it.

use std::sync::Arc;

use mazearena_text::count;

use crate::grid::{Cell, Grid};
use crate::map_error::MapError;
use crate::random::Random;

/// The cells that every bot can reach. Bots can't leave them, so this holds all match.
#[derive(Debug)]
pub(super) struct Region {
    pub grid: Arc<Grid>,
    /// One bit a cell.
    reachable: Vec<u64>,
    /// How many cells are reachable before each word of `reachable`.
    before: Vec<u32>,
    size: usize,
}

impl Region {
    /// Checks that the coin and the starts can all reach each other, with a cell for each of
    /// `seats` and one to spare.
    pub fn new(
        grid: &Arc<Grid>,
        starts: &[Cell],
        coin: Option<Cell>,
        seats: usize,
    ) -> Result<Region, MapError> {
        let anchor = starts
            .first()
            .copied()
            .or(coin)
            .or_else(|| cell_in_largest_region(grid))
            .ok_or_else(|| MapError("the map has no free cell".into()))?;
        let region = Region::around(grid.clone(), anchor);
        if let Some(coin) = coin {
            region.check_contains("the coin", coin, anchor)?;
        }
        for &start in starts {
            region.check_contains("the bot", start, anchor)?;
        }
        if region.size <= seats {
            return Err(MapError(format!(
                "the area at {:?} has {}: too few for {} and a coin",
                grid.position(anchor),
                count(region.size, "free cell"),
                count(seats, "bot")
            )));
        }
        Ok(region)
    }

    fn around(grid: Arc<Grid>, anchor: Cell) -> Region {
        let mut reachable = vec![0u64; grid.capacity().div_ceil(64)];
        grid.flood(anchor, &[], |cell, _| {
            reachable[cell.index() / 64] |= 1 << (cell.index() % 64);
            true
        });
        let mut size = 0;
        let mut before = Vec::with_capacity(reachable.len());
        for word in &reachable {
            before.push(size);
            size += word.count_ones();
        }
        Region {
            grid,
            reachable,
            before,
            size: size as usize,
        }
    }

    /// Refuses a cell that can't be reached from `first_bot`. The error calls what is on it `what`.
    fn check_contains(&self, what: &str, cell: Cell, first_bot: Cell) -> Result<(), MapError> {
        if self.contains(cell) {
            return Ok(());
        }
        Err(MapError(format!(
            "{what} at {:?} is cut off from the bot at {:?}; remove a wall between them",
            self.grid.position(cell),
            self.grid.position(first_bot)
        )))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.reachable[cell.index() / 64] & (1 << (cell.index() % 64)) != 0
    }

    /// A uniformly random cell of the region that is not taken.
    pub fn random_cell(&self, random: &mut Random, is_taken: impl Fn(Cell) -> bool) -> Cell {
        loop {
            let cell = self.nth_cell(random.below(self.size) as u32);
            if !is_taken(cell) {
                return cell;
            }
        }
    }

    /// The cell that has `rank` cells of the region before it.
    fn nth_cell(&self, rank: u32) -> Cell {
        let word = self.before.partition_point(|&before| before <= rank) - 1;
        let mut bits = self.reachable[word];
        for _ in self.before[word]..rank {
            // Clears the lowest bit that is set.
            bits &= bits - 1;
        }
        Cell(word as u32 * 64 + bits.trailing_zeros())
    }

    /// Adds starts until there are `seats`, each as near to the same distance from the coin as the
    /// map allows.
    pub fn fill_starts(
        &self,
        starts: &mut Vec<Cell>,
        seats: usize,
        coin: Cell,
        random: &mut Random,
    ) {
        if starts.len() >= seats {
            return;
        }
        let distances = self.grid.distances(coin, &[]);
        let wanted = match starts.first() {
            Some(start) => distances[start.index()],
            None => self.best_start_distance(&distances, coin, seats),
        };
        let unfairness = |cell: Cell| distances[cell.index()].abs_diff(wanted);
        while starts.len() < seats {
            let unused = || {
                self.cells_except(coin)
                    .filter(|cell| !starts.contains(cell))
            };
            let least = unused().map(unfairness).min();
            let fairest: Vec<Cell> = unused()
                .filter(|&cell| Some(unfairness(cell)) == least)
                .collect();
            let opposite = starts.last().map(|&last| self.grid.mirror(last));
            let start = match opposite {
                Some(cell) if fairest.contains(&cell) => cell,
                _ => fairest[random.below(fairest.len())],
            };
            starts.push(start);
        }
    }

    /// The greatest distance from the coin that has a cell for every bot, or else the one that has
    /// the most cells.
    fn best_start_distance(&self, distances: &[u32], coin: Cell, seats: usize) -> u32 {
        let mut seats_by_distance = vec![0u8; self.size];
        for cell in self.cells_except(coin) {
            let distance = distances[cell.index()] as usize;
            if usize::from(seats_by_distance[distance]) < seats {
                seats_by_distance[distance] += 1;
            }
        }
        // Of equal ones, `max_by_key` takes the last.
        let best = (0..self.size).max_by_key(|&distance| seats_by_distance[distance]);
        best.unwrap_or(1) as u32
    }

    fn cells_except(&self, coin: Cell) -> impl Iterator<Item = Cell> {
        self.grid
            .cells()
            .filter(move |&cell| self.contains(cell) && cell != coin)
    }
}

fn cell_in_largest_region(grid: &Grid) -> Option<Cell> {
    let mut unseen = grid.clone();
    let mut largest_size = 0;
    let mut in_largest = None;
    for first in grid.cells() {
        let size = wall_up_region(&mut unseen, first);
        if size > largest_size {
            largest_size = size;
            in_largest = Some(first);
        }
    }
    in_largest
}

/// Turns every free cell that is joined to `first` into a wall, and counts them.
fn wall_up_region(grid: &mut Grid, first: Cell) -> usize {
    let mut size = 0;
    let mut stack = vec![first];
    while let Some(cell) = stack.pop() {
        if grid.is_free(cell) {
            grid.set_free(cell, false);
            size += 1;
            stack.extend(grid.exits(cell).map(|(_, near)| near));
        }
    }
    size
}
