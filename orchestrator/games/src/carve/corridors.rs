//! Mazes of corridors.

use std::ops::Range;

use super::symmetry::Symmetry;
use crate::grid::{Cell, Grid, Move};
use crate::map_error::MapError;
use crate::random::Random;

/// The area of a maze for each room in it.
const CELLS_PER_ROOM: u32 = 60;

/// A maze with odd sides, which has junctions at even positions and doors between them.
pub(super) struct Lattice {
    grid: Grid,
    symmetry: Symmetry,
}

impl Lattice {
    /// The largest lattice that fits in `width` by `height`, with one way between any two cells.
    pub fn perfect_maze(
        width: u32,
        height: u32,
        symmetry: Symmetry,
        random: &mut Random,
    ) -> Result<Lattice, MapError> {
        let grid = Grid::filled(odd_side(width).into(), odd_side(height).into(), false)?;
        let mut lattice = Lattice { grid, symmetry };
        for junction in lattice.junctions() {
            lattice.grid.set_free(junction, true);
        }
        lattice.open_spanning_tree(random);
        Ok(lattice)
    }

    /// Opens one more door at each dead end.
    pub fn open_dead_ends(&mut self, random: &mut Random) {
        for junction in self.junctions() {
            if self.grid.exits(junction).count() <= 1 {
                let shut = self.shut_doors_of(junction);
                self.open(shut[random.below(shut.len())]);
            }
        }
    }

    /// Clears rectangles of random sizes in random places.
    pub fn open_rooms(&mut self, random: &mut Random) {
        let width = self.grid.width();
        let height = self.grid.height();
        let rooms = width * height / (CELLS_PER_ROOM * self.symmetry.copies());
        for _ in 0..rooms.max(1) {
            let rows = random_room_span(height, random);
            let columns = random_room_span(width, random);
            for row in rows {
                for column in columns.clone() {
                    self.open(self.grid.cell([row, column]));
                }
            }
        }
    }

    /// Copies the maze onto a grid of the size that was asked for.
    pub fn stretch_onto(&self, grid: &mut Grid) {
        for cell in grid.cells() {
            let [row, column] = grid.position(cell);
            let source_row = self.source_line(row, grid.height());
            let source_column = self.source_line(column, grid.width());
            let source = self.grid.cell([source_row, source_column]);
            grid.set_free(cell, self.grid.is_free(source));
        }
    }

    /// The lattice's row or column that becomes `line`, out of `side` lines.
    ///
    /// An even side repeats one line: a line of doors, which only lengthens them, or else the
    /// middle, for symmetry.
    fn source_line(&self, line: u32, side: u32) -> u32 {
        let repeated = match self.symmetry {
            Symmetry::None => 1,
            Symmetry::HalfTurn => odd_side(side) / 2,
        };
        if side.is_multiple_of(2) && line > repeated {
            line - 1
        } else {
            line
        }
    }

    /// Kruskal's algorithm, opening each door together with its mirror image.
    fn open_spanning_tree(&mut self, random: &mut Random) {
        let mut doors = self.doors();
        random.shuffle(&mut doors);
        let mut regions = Regions::new(&self.grid);
        // Joining a region to its own image makes a loop, so that waits until nothing else would
        // connect them.
        for is_last_resort in [false, true] {
            for &door in &doors {
                let [one, other] = self.junctions_beside(door);
                if regions.are_joined(one, other) {
                    continue;
                }
                let image_of_one = self.symmetry.image(&self.grid, one);
                let image_of_other = self.symmetry.image(&self.grid, other);
                let makes_loop = regions.are_joined(image_of_one, other);
                if is_last_resort || !makes_loop {
                    self.open(door);
                    regions.join(one, other);
                    regions.join(image_of_one, image_of_other);
                }
            }
        }
    }

    fn open(&mut self, cell: Cell) {
        self.symmetry.set_free(&mut self.grid, cell, true);
    }

    fn junctions(&self) -> Vec<Cell> {
        self.cells_with_odd_coordinates(0)
    }

    fn doors(&self) -> Vec<Cell> {
        self.cells_with_odd_coordinates(1)
    }

    fn cells_with_odd_coordinates(&self, count: u32) -> Vec<Cell> {
        let matching = self.grid.cells().filter(|&cell| {
            let [row, column] = self.grid.position(cell);
            row % 2 + column % 2 == count
        });
        matching.collect()
    }

    fn junctions_beside(&self, door: Cell) -> [Cell; 2] {
        let [row, _] = self.grid.position(door);
        let ways = if row.is_multiple_of(2) {
            [Move::Left, Move::Right]
        } else {
            [Move::Up, Move::Down]
        };
        ways.map(|way| self.grid.toward(door, way))
    }

    fn shut_doors_of(&self, junction: Cell) -> Vec<Cell> {
        let [row, column] = self.grid.position(junction);
        let mut doors = Vec::new();
        for way in Move::MOVES {
            let is_on_board = match way {
                Move::Up => row > 0,
                Move::Left => column > 0,
                Move::Down => row + 1 < self.grid.height(),
                Move::Right => column + 1 < self.grid.width(),
                Move::Wait => true,
            };
            let door = self.grid.toward(junction, way);
            if is_on_board && !self.grid.is_free(door) {
                doors.push(door);
            }
        }
        doors
    }
}

/// The greatest odd length that fits in `side`.
fn odd_side(side: u32) -> u32 {
    if side.is_multiple_of(2) {
        side - 1
    } else {
        side
    }
}

/// The rows or the columns of a room: 3, 5 or 7 of them, from junction to junction.
fn random_room_span(side: u32, random: &mut Random) -> Range<u32> {
    let length = (3 + 2 * random.below(3) as u32).min(side);
    let places = (side - length) / 2 + 1;
    let first = 2 * random.below(places as usize) as u32;
    first..first + length
}

/// A union-find forest that tells which cells are already joined.
struct Regions {
    parents: Vec<u32>,
}

impl Regions {
    fn new(grid: &Grid) -> Regions {
        Regions {
            parents: (0..grid.capacity() as u32).collect(),
        }
    }

    fn root(&mut self, cell: Cell) -> u32 {
        let mut node = cell.0;
        while self.parents[node as usize] != node {
            let parent = self.parents[node as usize];
            let grandparent = self.parents[parent as usize];
            self.parents[node as usize] = grandparent;
            node = grandparent;
        }
        node
    }

    fn are_joined(&mut self, one: Cell, other: Cell) -> bool {
        self.root(one) == self.root(other)
    }

    fn join(&mut self, one: Cell, other: Cell) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other) as usize] = one.min(other);
    }
}
