//! A castle's lines of sight. Each can hold one turret at most.

use crate::castle::Map;
use crate::grid::{Cell, Move};

/// The floor, numbered densely, and the runs of it along rows, columns and diagonals.
pub(super) struct Sight {
    pub cells: Vec<Cell>,
    /// The four lines through each cell.
    pub lines_of: Vec<[u32; 4]>,
    pub lines: usize,
    /// The map's own turret.
    pub own: u32,
    /// The fewest lines in any one direction, which no placement can exceed.
    pub bound: usize,
}

impl Sight {
    pub fn new(map: &Map) -> Sight {
        let grid = &map.grid;
        let cells: Vec<Cell> = grid
            .cells()
            .filter(|&cell| grid.is_free(cell) && cell != map.goal)
            .collect();
        let (mut lines_of, mut counts): (Vec<[u32; 4]>, _) =
            (Vec::with_capacity(cells.len()), [0; 4]);
        for &cell in &cells {
            let above = grid.toward(cell, Move::Up);
            let behind = [
                grid.toward(cell, Move::Left),
                above,
                grid.toward(above, Move::Left),
                grid.toward(above, Move::Right),
            ];
            let lines =
                std::array::from_fn(|direction| match cells.binary_search(&behind[direction]) {
                    Ok(earlier) => lines_of[earlier][direction],
                    Err(_) => {
                        counts[direction] += 1;
                        counts.iter().sum::<usize>() as u32 - 1
                    }
                });
            lines_of.push(lines);
        }
        let own = cells.binary_search(&map.start).unwrap_or(0) as u32;
        Sight {
            cells,
            lines_of,
            lines: counts.iter().sum(),
            own,
            bound: counts.into_iter().min().unwrap_or(0),
        }
    }

    pub fn sees(&self, a: u32, b: u32) -> bool {
        (0..4).any(|direction| {
            self.lines_of[a as usize][direction] == self.lines_of[b as usize][direction]
        })
    }

    /// The cells that the map's own turret leaves free.
    pub fn candidates(&self) -> Vec<u32> {
        (0..self.cells.len() as u32)
            .filter(|&cell| !self.sees(cell, self.own))
            .collect()
    }

    /// Two of `turrets` that see each other, if any do.
    pub fn clash(&self, turrets: &[u32]) -> Option<[u32; 2]> {
        let mut holders = vec![None; self.lines];
        let mut claims = turrets
            .iter()
            .flat_map(|&turret| self.lines_of[turret as usize].map(|line| (line, turret)));
        claims.find_map(|(line, turret)| Some([holders[line as usize].replace(turret)?, turret]))
    }
}
