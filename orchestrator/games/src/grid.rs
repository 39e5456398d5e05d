//! A walled grid and shortest paths on it, shared by the grid games and the house bots.

use std::collections::VecDeque;

pub use mazearena_protocol::maze::{Action as Move, Position};

use crate::json::Append;
use crate::map_error::MapError;
use crate::random::Random;

/// The most rows, and the most columns, of any map.
pub(crate) const MAX_SIDE: u32 = 4096;

/// The distance of a cell that can't be reached.
pub const UNREACHABLE: u32 = u32::MAX;

/// A cell of one [`Grid`]. Cells just off the edge exist, as walls, so a step from a free cell
/// needs no bounds test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u32);

impl Cell {
    /// The cell's place in a table of [`Grid::capacity`] entries.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A rectangle of cells, each of them free or a wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: u32,
    height: u32,
    /// Row by row, with a border of walls all round.
    free: Vec<bool>,
}

impl Grid {
    /// A grid that is all free or all wall.
    pub fn filled(width: i64, height: i64, free: bool) -> Result<Grid, MapError> {
        let allowed = 1..=i64::from(MAX_SIDE);
        if !allowed.contains(&width) || !allowed.contains(&height) {
            let message = format!(
                "the map is {width} wide and {height} high, but each must be from 1 to {MAX_SIDE}"
            );
            return Err(MapError(message));
        }
        let width = width as u32;
        let height = height as u32;
        let mut grid = Grid {
            width,
            height,
            free: vec![false; (width as usize + 2) * (height as usize + 2)],
        };
        for row in 0..height {
            let first = grid.cell([row, 0]).index();
            grid.free[first..first + width as usize].fill(free);
        }
        Ok(grid)
    }

    /// Reads the form that logs hold: a string a row, `#` for a wall and `.` for a free cell.
    pub(crate) fn from_rows(rows: &[String]) -> Result<Grid, MapError> {
        let width = rows.first().map_or(0, String::len);
        let mut grid = Grid::filled(width as i64, rows.len() as i64, true)?;
        for (row, text) in (0..).zip(rows) {
            let has_other_symbols = text.bytes().any(|symbol| symbol != b'#' && symbol != b'.');
            if text.len() != width || has_other_symbols {
                return Err(MapError(format!(
                    "row {row} of the map is not {width} cells of `.` and `#`"
                )));
            }
            for (column, symbol) in (0..).zip(text.bytes()) {
                grid.set_free(grid.cell([row, column]), symbol == b'.');
            }
        }
        Ok(grid)
    }

    /// The form that logs hold: a string a row, `#` for a wall and `.` for a free cell.
    pub fn rows(&self) -> Vec<String> {
        self.draw(|cell| if self.is_free(cell) { '.' } else { '#' })
    }

    /// A string for each row, with `symbol`'s character for each cell.
    pub(crate) fn draw(&self, symbol: impl Fn(Cell) -> char) -> Vec<String> {
        let mut rows = Vec::with_capacity(self.height as usize);
        for row in 0..self.height {
            let cells = (0..self.width).map(|column| self.cell([row, column]));
            rows.push(cells.map(&symbol).collect());
        }
        rows
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How far apart two cells are in `free` when one is above the other.
    #[inline]
    fn stride(&self) -> u32 {
        self.width + 2
    }

    /// The length of a table indexed by [`Cell::index`].
    pub fn capacity(&self) -> usize {
        self.free.len()
    }

    /// The cell at a position on the board.
    #[inline]
    pub fn cell(&self, [row, column]: Position) -> Cell {
        Cell((row + 1) * self.stride() + column + 1)
    }

    /// The cell at `[row, column]`. The error calls what stands there `what`.
    pub(crate) fn cell_on_board(
        &self,
        what: &str,
        [row, column]: [i64; 2],
    ) -> Result<Cell, MapError> {
        let width = self.width;
        let height = self.height;
        if (0..i64::from(height)).contains(&row) && (0..i64::from(width)).contains(&column) {
            return Ok(self.cell([row as u32, column as u32]));
        }
        Err(MapError(format!(
            "{what} at [{row}, {column}] is off the board, which has {height} rows and \
             {width} columns, counted from 0"
        )))
    }

    /// As [`Grid::cell_on_board`], and the cell must be free.
    pub(crate) fn free_cell(&self, what: &str, position: [i64; 2]) -> Result<Cell, MapError> {
        let cell = self.cell_on_board(what, position)?;
        if self.is_free(cell) {
            Ok(cell)
        } else {
            Err(MapError(format!("{what} at {position:?} is on a wall")))
        }
    }

    /// The position of a cell on the board.
    #[inline]
    pub fn position(&self, cell: Cell) -> Position {
        let row = cell.0 / self.stride() - 1;
        let column = cell.0 % self.stride() - 1;
        [row, column]
    }

    /// Whether a cell is on the board and no wall.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.free[cell.index()]
    }

    /// Clears or walls a cell on the board.
    #[inline]
    pub fn set_free(&mut self, cell: Cell, free: bool) {
        self.free[cell.index()] = free;
    }

    /// Every cell on the board, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        let stride = self.stride();
        (1..=self.height).flat_map(move |row| (row * stride + 1..=row * stride + width).map(Cell))
    }

    /// Every free cell, row by row.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells().filter(|&cell| self.is_free(cell))
    }

    /// The position of every wall, row by row.
    pub fn walls(&self) -> impl Iterator<Item = Position> + '_ {
        self.cells()
            .filter(|&cell| !self.is_free(cell))
            .map(|cell| self.position(cell))
    }

    /// The cell that a half turn of the board puts in the place of `cell`.
    pub fn mirror(&self, cell: Cell) -> Cell {
        Cell(self.free.len() as u32 - 1 - cell.0)
    }

    /// The cell one move from a cell on the board. It may be a wall.
    #[inline]
    pub fn toward(&self, cell: Cell, way: Move) -> Cell {
        match way {
            Move::Up => Cell(cell.0 - self.stride()),
            Move::Left => Cell(cell.0 - 1),
            Move::Down => Cell(cell.0 + self.stride()),
            Move::Right => Cell(cell.0 + 1),
            Move::Wait => cell,
        }
    }

    /// The free cells beside `cell`, in the order up, left, down, right.
    #[inline]
    pub fn exits(&self, cell: Cell) -> impl Iterator<Item = (Move, Cell)> + '_ {
        Move::MOVES
            .into_iter()
            .map(move |way| (way, self.toward(cell, way)))
            .filter(|&(_, near)| self.is_free(near))
    }

    /// Whether `other` is free and one move from `cell`.
    #[inline]
    pub fn leads_to(&self, cell: Cell, other: Cell) -> bool {
        self.exits(cell).any(|(_, near)| near == other)
    }

    /// Visits the cells that `from` can reach, nearest first, with their distances, until `visit`
    /// returns false.
    pub fn flood(&self, from: Cell, avoid: &[Cell], mut visit: impl FnMut(Cell, u32) -> bool) {
        let mut is_unvisited = self.free.clone();
        is_unvisited[from.index()] = false;
        for cell in avoid {
            is_unvisited[cell.index()] = false;
        }
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((cell, distance)) = queue.pop_front() {
            if !visit(cell, distance) {
                return;
            }
            for near in Move::MOVES.map(|way| self.toward(cell, way)) {
                if is_unvisited[near.index()] {
                    is_unvisited[near.index()] = false;
                    queue.push_back((near, distance + 1));
                }
            }
        }
    }

    /// Every cell's distance from `from`, never passing through `avoid`.
    pub fn distances(&self, from: Cell, avoid: &[Cell]) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.capacity()];
        self.flood(from, avoid, |cell, distance| {
            distances[cell.index()] = distance;
            true
        });
        distances
    }

    /// A cell that is as far from `from` as any.
    pub(crate) fn farthest_from(&self, from: Cell) -> Cell {
        let mut last = from;
        self.flood(from, &[], |cell, _| {
            last = cell;
            true
        });
        last
    }

    /// A random free cell, of which there must be one.
    pub(crate) fn random_free_cell(&self, random: &mut Random) -> Cell {
        loop {
            let cell = Cell(random.below(self.capacity()) as u32);
            if self.is_free(cell) {
                return cell;
            }
        }
    }

    /// Appends the start of a JSON object: `width`, `height` and `obstacles`.
    pub(crate) fn write_board(&self, out: &mut Vec<u8>) {
        out.raw(r#"{"width":"#).int(self.width);
        out.raw(r#","height":"#).int(self.height);
        out.raw(r#","obstacles":"#)
            .list(self.walls(), write_position);
    }

    /// The length of a shortest route.
    pub fn distance(&self, from: Cell, to: Cell) -> Option<u32> {
        let mut found = None;
        self.flood(from, &[], |cell, distance| {
            if cell == to {
                found = Some(distance);
            }
            found.is_none()
        });
        found
    }

    /// A shortest route around `avoid`. Ties go up, left, down, right.
    pub fn route(&self, from: Cell, to: Cell, avoid: &[Cell]) -> Option<Vec<Move>> {
        let mut marks = vec![0u8; self.capacity()];
        let mut length = None;
        self.flood(to, avoid, |cell, distance| {
            marks[cell.index()] = distance_mark(distance);
            if cell == from {
                length = Some(distance);
            }
            length.is_none()
        });
        let length = length?;

        let mut route = Vec::with_capacity(length as usize);
        let mut here = from;
        for remaining in (0..length).rev() {
            let (way, near) = self
                .exits(here)
                .find(|&(_, near)| marks[near.index()] == distance_mark(remaining))?;
            route.push(way);
            here = near;
        }
        Some(route)
    }
}

/// A distance as 1, 2 or 3, which leaves 0 for a cell that has not been visited. Neighbours'
/// distances differ by one, so this tells them apart in a byte a cell.
fn distance_mark(distance: u32) -> u8 {
    (distance % 3) as u8 + 1
}

/// Appends `[row,column]`.
#[inline]
pub(crate) fn write_position(out: &mut Vec<u8>, [row, column]: Position) {
    out.raw("[").int(row).raw(",").int(column).raw("]");
}

/// A route as `UURD`.
pub fn letters(route: &[Move]) -> String {
    route.iter().map(|&way| letter(way)).collect()
}

/// The capital that a move's word begins with.
pub(crate) fn letter(way: Move) -> char {
    char::from(way.word().as_bytes()[0].to_ascii_uppercase())
}
