//! A castle's lines of sight. Each can hold one turret at most.

use crate::castle::Map;
use crate::grid::{Cell, Move};

/// A cell that a turret can stand on, by its number in a [`SightLines`].
pub(super) type Site = u32;

/// The directions of the lines through a site, as indexes into [`SightLines::lines_through`].
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;
pub(super) const FALLING_DIAGONAL: usize = 2;
pub(super) const RISING_DIAGONAL: usize = 3;

/// The floor, numbered densely, and the runs of it along rows, columns and diagonals.
pub(super) struct SightLines {
    /// By site, in ascending order.
    cells: Vec<Cell>,
    /// By site, the numbers of the four lines through it.
    lines: Vec<[u32; 4]>,
    pub line_count: usize,
    /// The site of the map's own turret.
    pub own_turret: Site,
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
                if let Ok(site) = cells.binary_search(previous) {
                    through_cell[direction] = lines[site][direction];
                } else {
                    through_cell[direction] = line_count as u32;
                    line_count += 1;
                    counts_by_direction[direction] += 1;
                }
            }
            lines.push(through_cell);
        }
        SightLines {
            own_turret: cells.binary_search(&map.start).unwrap_or(0) as Site,
            cells,
            lines,
            line_count,
            bound: counts_by_direction.into_iter().min().unwrap_or(0),
        }
    }

    /// The site that `cell` is, unless it is a wall or the goal.
    pub fn site(&self, cell: Cell) -> Option<Site> {
        let index = self.cells.binary_search(&cell).ok()?;
        Some(index as Site)
    }

    pub fn cell(&self, site: Site) -> Cell {
        self.cells[site as usize]
    }

    /// The cell of the map's own turret, and then those of `added`.
    pub fn cells_with_own(&self, added: &[Site]) -> Vec<Cell> {
        let mut cells = vec![self.cell(self.own_turret)];
        cells.extend(added.iter().map(|&site| self.cell(site)));
        cells
    }

    /// The numbers of the lines through a site, by direction.
    #[inline]
    pub fn lines_through(&self, site: Site) -> [usize; 4] {
        self.lines[site as usize].map(|line| line as usize)
    }

    pub fn sees(&self, one: Site, other: Site) -> bool {
        let one = &self.lines[one as usize];
        let other = &self.lines[other as usize];
        (0..4).any(|direction| one[direction] == other[direction])
    }

    /// The sites that the map's own turret leaves free.
    pub fn candidates(&self) -> Vec<Site> {
        (0..self.cells.len() as Site)
            .filter(|&site| !self.sees(site, self.own_turret))
            .collect()
    }

    /// Two of `turrets` that see each other, if any do.
    pub fn clash(&self, turrets: &[Site]) -> Option<[Site; 2]> {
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
