//! The symmetry that makes a maze fair to several bots.

use crate::grid::{Cell, Grid};

/// The symmetry of a generated maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// The maze is the same after a half turn.
    HalfTurn,
}

impl Symmetry {
    /// The cell that must be the same as `cell`. Without symmetry, that is `cell` itself.
    pub(super) fn image(self, grid: &Grid, cell: Cell) -> Cell {
        match self {
            Symmetry::None => cell,
            Symmetry::HalfTurn => grid.mirror(cell),
        }
    }

    /// How many times each feature of the maze appears.
    pub(super) fn copies(self) -> u32 {
        match self {
            Symmetry::None => 1,
            Symmetry::HalfTurn => 2,
        }
    }

    /// Clears or walls a cell and its image.
    pub(super) fn set_free(self, grid: &mut Grid, cell: Cell, free: bool) {
        grid.set_free(cell, free);
        grid.set_free(self.image(grid, cell), free);
    }
}
