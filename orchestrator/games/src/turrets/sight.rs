//! A castle's lines of sight. Each can hold one turret at most.

use crate::castle::Map;
use crate::grid::{Cell, Move};

/// A cell that a turret can stand on, by its number in a [`SightLines`].
pub(super) type Spot = u32;

/// The directions of the lines through a spot, as indexes into [`SightLines::lines_through`].
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;
pub(super) const FALLING_DIAGONAL: usize = 2;
pub(super) const RISING_DIAGONAL: usize = 3;

/// The floor, numbered densely, and the runs of it along rows, columns and diagonals.
pub(super) struct SightLines {
    /// By spot, in ascending order.
    cells: Vec<Cell>,
    /// By spot, the numbers of the four lines through it.
    lines: Vec<[u32; 4]>,
    pub line_count: usize,
    /// The spot of the map's own turret.
    pub own_turret: Spot,
    /// The fewest lines in any one direction, which no placement can exceed.
    pub bound: usize,
}

impl SightLines {
    pub fn new(map: &Map) -> SightLines {
        let grid = &map.grid;
        let cells: Vec<Cell> = grid.free_cells().filter(|&cell| cell != map.goal).collect();
        let mut lines: Vec<[u32; 4]> = Vec::with_capacity(cells.len());
        let mut line_count = 0;
        let mut counts_by_direction = [0; 4];
        for &cell in &cells {
            let above = grid.toward(cell, Move::Up);
            let previous_by_direction = [
                grid.toward(cell, Move::Left),
                above,
                grid.toward(above, Move::Left),
                grid.toward(above, Move::Right),
            ];
            let mut through_cell = [0; 4];
            for (direction, previous) in previous_by_direction.iter().enumerate() {
                if let Ok(spot) = cells.binary_search(previous) {
                    through_cell[direction] = lines[spot][direction];
                } else {
                    through_cell[direction] = line_count as u32;
                    line_count += 1;
                    counts_by_direction[direction] += 1;
                }
            }
            lines.push(through_cell);
        }
        SightLines {
            own_turret: cells.binary_search(&map.start).unwrap_or(0) as Spot,
            cells,
            lines,
            line_count,
            bound: counts_by_direction.into_iter().min().unwrap_or(0),
        }
    }

    /// The spot that `cell` is, unless it is a wall or the goal.
    pub fn spot(&self, cell: Cell) -> Option<Spot> {
        let index = self.cells.binary_search(&cell).ok()?;
        Some(index as Spot)
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        self.cells[spot as usize]
    }

    /// The cell of the map's own turret, and then those of `added`.
    pub fn cells_with_own(&self, added: &[Spot]) -> Vec<Cell> {
        let mut cells = vec![self.cell(self.own_turret)];
        cells.extend(added.iter().map(|&spot| self.cell(spot)));
        cells
    }

    /// The numbers of the lines through a spot, by direction.
    #[inline]
    pub fn lines_through(&self, spot: Spot) -> [usize; 4] {
        self.lines[spot as usize].map(|line| line as usize)
    }

    pub fn sees(&self, one: Spot, other: Spot) -> bool {
        let one = &self.lines[one as usize];
        let other = &self.lines[other as usize];
        (0..4).any(|direction| one[direction] == other[direction])
    }

    /// The spots that the map's own turret leaves free.
    pub fn candidates(&self) -> Vec<Spot> {
        (0..self.cells.len() as Spot)
            .filter(|&spot| !self.sees(spot, self.own_turret))
            .collect()
    }

    /// Two of `turrets` that see each other, if any do.
    pub fn clash(&self, turrets: &[Spot]) -> Option<[Spot; 2]> {
        let mut holders = vec![None; self.line_count];
        for &turret in turrets {
            for line in self.lines_through(turret) {
                if let Some(holder) = holders[line] {
                    return Some([holder, turret]);
                }
                holders[line] = Some(turret);
            }
        }
        None
    }
}
