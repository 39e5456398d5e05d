//! All the distances in a maze, worked out once.

use mazearena_games::grid::{Cell, Grid};

/// The distance between every two cells of one connected part of a grid.
pub(super) struct DistanceTable {
    cells: Vec<Cell>,
    /// By [`Cell::index`], the cell's index in `cells`.
    indexes: Vec<usize>,
    /// A row for each of `cells`.
    table: Vec<u16>,
}

impl DistanceTable {
    /// The table of the cells that `start` can reach.
    pub fn new(grid: &Grid, start: Cell) -> DistanceTable {
        let mut cells = Vec::new();
        let mut indexes = vec![0; grid.capacity()];
        grid.flood(start, &[], |cell, _| {
            indexes[cell.index()] = cells.len();
            cells.push(cell);
            true
        });
        let mut table = vec![0; cells.len() * cells.len()];
        for (&from, row) in cells.iter().zip(table.chunks_mut(cells.len())) {
            grid.flood(from, &[], |cell, distance| {
                row[indexes[cell.index()]] = distance as u16;
                true
            });
        }
        DistanceTable {
            cells,
            indexes,
            table,
        }
    }

    pub fn covers(&self, cell: Cell) -> bool {
        self.cells[self.index_of(cell)] == cell
    }

    /// A cell's place in the result of [`DistanceTable::territories`].
    pub fn index_of(&self, cell: Cell) -> usize {
        self.indexes[cell.index()]
    }

    pub fn between(&self, from: Cell, to: Cell) -> u32 {
        self.row(from)[self.index_of(to)].into()
    }

    /// For each cell, how much of the board is nearer to it than to `rival`: two for a cell won,
    /// and one for a tie.
    pub fn territories(&self, rival: Cell) -> Vec<u16> {
        let from_rival = self.row(rival);
        let rows = self.table.chunks(self.cells.len());
        rows.map(|from_cell| territory(from_cell, from_rival))
            .collect()
    }

    fn row(&self, cell: Cell) -> &[u16] {
        let first = self.index_of(cell) * self.cells.len();
        &self.table[first..first + self.cells.len()]
    }
}

fn territory(own_distances: &[u16], rival_distances: &[u16]) -> u16 {
    let mut territory = 0;
    for (own, rival) in own_distances.iter().zip(rival_distances) {
        if own < rival {
            territory += 2;
        } else if own == rival {
            territory += 1;
        }
    }
    territory
}
