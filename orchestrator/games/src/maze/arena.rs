//! The part of a map that can be reached, and where bots and coins go on it.

use std::sync::Arc;

use mazearena_text::count;

use super::map::Map;
use crate::MapError;
use crate::grid::{Cell, Grid};
use crate::random::Random;

/// The cells that every bot can reach. Bots can't leave them, so this holds all match.
#[derive(Debug)]
pub(super) struct Arena {
    pub grid: Arc<Grid>,
    /// One bit a cell.
    reachable: Vec<u64>,
    /// How many cells are reachable before each word of `reachable`.
    before: Vec<u32>,
    size: usize,
}

impl Arena {
    fn around(grid: Arc<Grid>, anchor: Cell) -> Arena {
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
        Arena {
            grid,
            reachable,
            before,
            size: size as usize,
        }
    }

    /// Checks that the map's coin and first `seats` bots can all reach each other, with a cell to spare.
    pub fn new(map: &Map, seats: usize) -> Result<Arena, MapError> {
        let grid = &map.grid;
        let starts = &map.starts[..map.starts.len().min(seats)];
        let anchor = starts
            .first()
            .map(|start| start.cell)
            .or(map.coin)
            .or_else(|| in_largest_region(grid));
        let anchor = anchor.ok_or_else(|| MapError("the map has no free cell".into()))?;
        let arena = Arena::around(grid.clone(), anchor);
        let cut_off = |what: &str, cell: Cell, from: &str, other: Cell| {
            let at = grid.position(cell);
            let other = grid.position(other);
            MapError(format!(
                "{what} at {at:?} is cut off from {from} at {other:?}; remove a wall between them"
            ))
        };
        if let Some(coin) = map.coin.filter(|&coin| !arena.contains(coin)) {
            return Err(cut_off("the coin", coin, "the bot", anchor));
        }
        if let Some(start) = starts.iter().find(|start| !arena.contains(start.cell)) {
            return Err(cut_off("the bot", start.cell, "the bot", anchor));
        }
        if arena.size <= seats {
            let room = count(arena.size, "free cell");
            let at = grid.position(anchor);
            return Err(MapError(format!(
                "the area at {at:?} has {room}: too few for {} and a coin",
                count(seats, "bot")
            )));
        }
        Ok(arena)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.reachable[cell.index() / 64] >> (cell.index() % 64) & 1 == 1
    }

    /// A uniformly random reachable cell that is not `taken`.
    pub fn draw(&self, random: &mut Random, taken: impl Fn(Cell) -> bool) -> Cell {
        loop {
            let rank = random.below(self.size) as u32;
            let word = self.before.partition_point(|&before| before <= rank) - 1;
            let bits =
                (self.before[word]..rank).fold(self.reachable[word], |bits, _| bits & (bits - 1));
            let cell = Cell(word as u32 * 64 + bits.trailing_zeros());
            if !taken(cell) {
                return cell;
            }
        }
    }

    /// Adds starts until there are `seats`, each as near to the same distance from the coin as the map allows.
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
        let open = || {
            self.grid
                .cells()
                .filter(|&cell| self.contains(cell) && cell != coin)
        };
        let wanted = starts
            .first()
            .map(|start| distances[start.index()])
            .unwrap_or_else(|| {
                // The farthest ring that holds every bot, or else the fullest.
                let mut rings = vec![0u8; self.size];
                for ring in open().map(|cell| distances[cell.index()] as usize) {
                    rings[ring] = (rings[ring] + 1).min(seats as u8);
                }
                (0..)
                    .zip(rings)
                    .max_by_key(|&(_, room)| room)
                    .map_or(1, |(ring, _)| ring)
            });
        while starts.len() < seats {
            let gap = |cell: &Cell| distances[cell.index()].abs_diff(wanted);
            let unused = || open().filter(|cell| !starts.contains(cell));
            let least = unused().map(|cell| gap(&cell)).min();
            let fairest: Vec<Cell> = unused().filter(|cell| Some(gap(cell)) == least).collect();
            let mirrored = starts
                .last()
                .map(|&last| self.grid.mirror(last))
                .filter(|cell| fairest.contains(cell));
            starts.push(mirrored.unwrap_or_else(|| fairest[random.below(fairest.len())]));
        }
    }
}

fn in_largest_region(grid: &Grid) -> Option<Cell> {
    let mut unseen = grid.clone();
    let mut largest = (0, None);
    for first in grid.cells() {
        let mut size = 0;
        let mut stack = vec![first];
        while let Some(cell) = stack.pop() {
            if unseen.is_free(cell) {
                unseen.set_free(cell, false);
                size += 1;
                stack.extend(unseen.exits(cell).map(|(_, near)| near));
            }
        }
        if size > largest.0 {
            largest = (size, Some(first));
        }
    }
    largest.1
}
