//! Seeded mazes. Every free cell of one can be reached, and a maze for several bots is the same after a half turn.

use std::sync::Arc;

use super::MAX_BOTS;
use super::arena::Arena;
use super::map::{Map, Start};
use crate::MapError;
use crate::grid::{Cell, Grid, Move};
use crate::random::Random;

/// A kind of maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One way between any two cells. Symmetry adds a loop at the middle unless both sides are 1 more than a multiple of 4.
    Perfect,
    /// Corridors without dead ends.
    Braided,
    /// Open rooms joined by corridors.
    Rooms,
    /// An open field with a quarter of it walls.
    Scatter,
}

/// What to generate.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The kind of maze.
    pub style: Style,
    /// Columns, at least 3.
    pub width: u32,
    /// Rows, at least 3.
    pub height: u32,
    /// How many starts to place.
    pub bots: usize,
    /// The same seed gives the same maze.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            style: Style::Braided,
            width: 21,
            height: 21,
            bots: 2,
            seed: 0,
        }
    }
}

impl Plan {
    /// Makes the maze, with the coin near its middle and the bots equally far from it.
    pub fn generate(&self) -> Result<Map, MapError> {
        if !(1..=MAX_BOTS).contains(&self.bots) {
            return Err(MapError(format!(
                "a maze holds 1 to {MAX_BOTS} bots, not {}",
                self.bots
            )));
        }
        let mut random = Random::new(self.seed, "maze map");
        let grid = carve(
            self.style,
            self.width,
            self.height,
            self.bots > 1,
            &mut random,
        )?;
        let off_centre = |&cell: &Cell| {
            let [row, column] = grid.position(cell);
            (2 * row + 1).abs_diff(self.height) + (2 * column + 1).abs_diff(self.width)
        };
        let coin = grid
            .cells()
            .filter(|&cell| grid.is_free(cell))
            .min_by_key(off_centre);
        let mut map = Map {
            grid: Arc::new(grid),
            starts: Vec::new(),
            coin,
        };
        let arena = Arena::new(&map, self.bots)?;
        let mut starts = Vec::new();
        if let Some(coin) = coin {
            arena.fill_starts(&mut starts, self.bots, coin, &mut random);
        }
        map.starts = starts
            .into_iter()
            .map(|cell| Start { name: None, cell })
            .collect();
        Ok(map)
    }
}

/// The walls of a maze, with every free cell connected.
pub(crate) fn carve(
    style: Style,
    width: u32,
    height: u32,
    symmetric: bool,
    random: &mut Random,
) -> Result<Grid, MapError> {
    let mut grid = Grid::filled(width.into(), height.into(), false)?;
    if width < 3 || height < 3 {
        return Err(MapError(format!(
            "a generated maze is at least 3 by 3, not {width} by {height}"
        )));
    }
    // Corridors need odd sides: junctions at even positions, and doors between them.
    let odd = |side: u32| side - (1 - side % 2);
    let lattice = Grid::filled(odd(width).into(), odd(height).into(), false)?;
    let mut carver = Carver {
        grid: lattice,
        symmetric,
        random,
    };
    match style {
        Style::Scatter => {
            let mut carver = Carver { grid, ..carver };
            carver.scatter();
            return Ok(carver.grid);
        }
        Style::Perfect => carver.spanning_tree(),
        Style::Braided => {
            carver.spanning_tree();
            carver.braid();
        }
        Style::Rooms => {
            carver.spanning_tree();
            carver.rooms();
        }
    }
    // An even side repeats one line: a line of doors, which only lengthens them, or else the middle, for symmetry.
    let source = |at: u32, side: u32| {
        let repeated = if symmetric { odd(side) / 2 } else { 1 };
        if side != odd(side) && at > repeated {
            at - 1
        } else {
            at
        }
    };
    for cell in grid.cells() {
        let [row, column] = grid.position(cell);
        grid.set_free(
            cell,
            carver.grid.is_free(
                carver
                    .grid
                    .cell([source(row, height), source(column, width)]),
            ),
        );
    }
    Ok(grid)
}

struct Carver<'a> {
    grid: Grid,
    symmetric: bool,
    random: &'a mut Random,
}

/// Which cells are already joined: a union-find forest.
struct Regions(Vec<u32>);

impl Regions {
    fn root(&mut self, cell: Cell) -> u32 {
        let mut at = cell.index();
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at as u32
    }

    fn join(&mut self, a: Cell, b: Cell) {
        let a = self.root(a);
        let b = self.root(b);
        self.0[a.max(b) as usize] = a.min(b);
    }
}

impl Carver<'_> {
    fn set(&mut self, cell: Cell, free: bool) {
        self.grid.set_free(cell, free);
        if self.symmetric {
            self.grid.set_free(self.grid.mirror(cell), free);
        }
    }

    /// The cells of the lattice with that many odd coordinates: 0 for junctions, 1 for doors.
    fn lattice(&self, odd_coordinates: u32) -> Vec<Cell> {
        let parity = |&cell: &Cell| {
            self.grid
                .position(cell)
                .iter()
                .map(|at| at % 2)
                .sum::<u32>()
                == odd_coordinates
        };
        self.grid.cells().filter(parity).collect()
    }

    /// Kruskal's algorithm, opening each door together with its mirror image.
    fn spanning_tree(&mut self) {
        self.lattice(0)
            .into_iter()
            .for_each(|junction| self.grid.set_free(junction, true));
        let mut doors = self.lattice(1);
        self.random.shuffle(&mut doors);
        let mut regions = Regions((0..self.grid.capacity() as u32).collect());
        // Joining a region to its own image makes a loop, so that waits until nothing else would connect them.
        for last_resort in [false, true] {
            for &door in &doors {
                let across = self.grid.position(door)[0].is_multiple_of(2);
                let ways = if across {
                    [Move::Left, Move::Right]
                } else {
                    [Move::Up, Move::Down]
                };
                let [a, b] = ways.map(|way| self.grid.toward(door, way));
                let [image_a, image_b] = [a, b].map(|cell| self.grid.mirror(cell));
                let makes_loop = self.symmetric && regions.root(image_a) == regions.root(b);
                if regions.root(a) != regions.root(b) && (last_resort || !makes_loop) {
                    self.set(door, true);
                    regions.join(a, b);
                    if self.symmetric {
                        regions.join(image_a, image_b);
                    }
                }
            }
        }
    }

    fn braid(&mut self) {
        for junction in self.lattice(0) {
            if self.grid.exits(junction).count() > 1 {
                continue;
            }
            let [row, column] = self.grid.position(junction);
            let inside = [
                row > 0,
                column > 0,
                row + 1 < self.grid.height(),
                column + 1 < self.grid.width(),
            ];
            let doors = Move::MOVES
                .into_iter()
                .zip(inside)
                .filter(|&(_, inside)| inside);
            let doors = doors.map(|(way, _)| self.grid.toward(junction, way));
            let shut: Vec<Cell> = doors.filter(|&door| !self.grid.is_free(door)).collect();
            let chosen = shut[self.random.below(shut.len())];
            self.set(chosen, true);
        }
    }

    fn rooms(&mut self) {
        let width = self.grid.width();
        let height = self.grid.height();
        for _ in 0..(width * height / if self.symmetric { 120 } else { 60 }).max(1) {
            let [rows, columns] = [height, width].map(|side| {
                let length = (3 + 2 * self.random.below(3) as u32).min(side);
                let first = 2 * self.random.below(((side - length) / 2 + 1) as usize) as u32;
                first..first + length
            });
            for row in rows {
                for column in columns.clone() {
                    self.set(self.grid.cell([row, column]), true);
                }
            }
        }
    }

    /// Drops walls on an open field, but never one that would cut its neighbours off from each other.
    fn scatter(&mut self) {
        let mut cells: Vec<Cell> = self.grid.cells().collect();
        for &cell in cells.iter() {
            self.grid.set_free(cell, true);
        }
        self.random.shuffle(&mut cells);
        let mut to_place = cells.len() / 4;
        for cell in cells {
            let image = if self.symmetric {
                self.grid.mirror(cell)
            } else {
                cell
            };
            let is_centre = self.grid.mirror(cell) == cell;
            if to_place == 0
                || is_centre
                || !self.grid.is_free(cell)
                || !self.can_be_walked_around(cell)
            {
                continue;
            }
            self.grid.set_free(cell, false);
            let allowed = self.can_be_walked_around(image);
            self.set(cell, !allowed);
            to_place =
                to_place.saturating_sub(usize::from(allowed) * (1 + usize::from(self.symmetric)));
        }
    }

    /// Whether the free cells beside `cell` stay joined through the ring of eight around it.
    fn can_be_walked_around(&self, cell: Cell) -> bool {
        let grid = &self.grid;
        let gaps = (0..4).filter(|&index| {
            let way = Move::MOVES[index];
            let next = Move::MOVES[(index + 1) % 4];
            let side = grid.toward(cell, way);
            grid.is_free(side)
                && !(grid.is_free(grid.toward(side, next)) && grid.is_free(grid.toward(cell, next)))
        });
        gaps.count() <= 1
    }
}
