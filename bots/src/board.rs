//! What the house bots of all the grid games share.

use mazearena_games::grid::{Grid, Move, Position};
use mazearena_games::random::Random;
use mazearena_protocol::maze::Setup;

/// The board of any grid game, since they all begin their `setup` alike.
pub(crate) fn grid_of(setup: &Setup) -> Grid {
    let mut grid = Grid::filled(setup.width.into(), setup.height.into(), true)
        .expect("the referee checked the size");
    for &wall in &setup.obstacles {
        grid.set_free(grid.cell(wall), false);
    }
    grid
}

/// A random move that is not into a wall, or `Wait` if there is none.
pub(crate) fn random_move(grid: &Grid, from: Position, random: &mut Random) -> Move {
    let ways: Vec<Move> = grid.exits(grid.cell(from)).map(|(way, _)| way).collect();
    let chosen = random.below(ways.len().max(1));
    ways.get(chosen).copied().unwrap_or(Move::Wait)
}
