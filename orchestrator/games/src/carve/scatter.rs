//! Walls scattered over an open field.

use super::symmetry::Symmetry;
use crate::grid::{Cell, Grid, Move};
use crate::random::Random;

/// Walls a quarter of an open field, but never a cell that would cut its neighbours off from each
/// other.
pub(super) fn add_walls(grid: &mut Grid, symmetry: Symmetry, random: &mut Random) {
    let mut cells: Vec<Cell> = grid.cells().collect();
    random.shuffle(&mut cells);
    let mut walls_to_add = cells.len() / 4;
    for cell in cells {
        if walls_to_add == 0 {
            break;
        }
        let is_centre = grid.mirror(cell) == cell;
        if is_centre || !grid.is_free(cell) || !can_be_walked_around(grid, cell) {
            continue;
        }
        // The way around the image may have led through this cell, so it is tried with the wall up.
        grid.set_free(cell, false);
        if can_be_walked_around(grid, symmetry.image(grid, cell)) {
            symmetry.set_free(grid, cell, false);
            walls_to_add = walls_to_add.saturating_sub(symmetry.copies() as usize);
        } else {
            symmetry.set_free(grid, cell, true);
        }
    }
}

/// Whether the free cells beside `cell` stay joined through the ring of eight around it.
fn can_be_walked_around(grid: &Grid, cell: Cell) -> bool {
    let mut breaks_in_ring = 0;
    for (index, way) in Move::MOVES.into_iter().enumerate() {
        let side = grid.toward(cell, way);
        if !grid.is_free(side) {
            continue;
        }
        let next_way = Move::MOVES[(index + 1) % 4];
        let corner = grid.toward(side, next_way);
        let next_side = grid.toward(cell, next_way);
        if !grid.is_free(corner) || !grid.is_free(next_side) {
            breaks_in_ring += 1;
        }
    }
    breaks_in_ring <= 1
}
