//! Seeded walls for the generated maps of every grid game.

mod corridors;
mod scatter;
mod symmetry;

use self::corridors::Lattice;
pub(crate) use self::symmetry::Symmetry;
use crate::grid::Grid;
use crate::map_error::MapError;
use crate::random::Random;

/// A kind of maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One way between any two cells. Symmetry adds a loop at the middle unless both sides are 1
    /// more than a multiple of 4.
    Perfect,
    /// Corridors without dead ends.
    Braided,
    /// Open rooms joined by corridors.
    Rooms,
    /// An open field with a quarter of it walls.
    Scatter,
}

/// The walls of a maze, with every free cell connected.
pub(crate) fn carve(
    style: Style,
    width: u32,
    height: u32,
    symmetry: Symmetry,
    random: &mut Random,
) -> Result<Grid, MapError> {
    let mut grid = Grid::filled(width.into(), height.into(), true)?;
    if width < 3 || height < 3 {
        return Err(MapError(format!(
            "a generated maze is at least 3 by 3, not {width} by {height}"
        )));
    }
    if style == Style::Scatter {
        scatter::add_walls(&mut grid, symmetry, random);
        return Ok(grid);
    }
    let mut lattice = Lattice::perfect_maze(width, height, symmetry, random)?;
    match style {
        Style::Braided => lattice.open_dead_ends(random),
        Style::Rooms => lattice.open_rooms(random),
        Style::Perfect | Style::Scatter => {}
    }
    lattice.stretch_onto(&mut grid);
    Ok(grid)
}
