//! Walking to the coin without a search at every step.

use mazearena_games::grid::{Cell, Grid, Move};

/// Follows a shortest route to the coin, and searches again only when that route fails.
#[derive(Default)]
pub struct Navigator {
    /// The moves of the stored route, last first.
    route: Vec<Move>,
    route_start: Option<Cell>,
    route_end: Option<Cell>,
    has_just_searched: bool,
}

impl Navigator {
    /// The next move from `here` to `coin` that is not onto a rival: around them if need be, else
    /// `Wait`.
    pub fn next(&mut self, grid: &Grid, here: Cell, coin: Cell, rivals: &[Cell]) -> Move {
        let is_current = self.route_start == Some(here) && self.route_end == Some(coin);
        let can_follow = is_current && is_clear(grid, here, self.route.last(), rivals);
        self.has_just_searched = !can_follow;
        if !can_follow {
            self.route = find_route(grid, here, coin, rivals);
            self.route.reverse();
        }
        let way = self.route.pop().unwrap_or(Move::Wait);
        self.route_start = Some(grid.toward(here, way));
        self.route_end = Some(coin);
        way
    }

    /// Whether the last call of [`Navigator::next`] took a search.
    pub(super) fn has_just_searched(&self) -> bool {
        self.has_just_searched
    }

    /// Puts back the move that [`Navigator::next`] gave, for a bot that stays at `here` after all.
    pub(super) fn put_back(&mut self, way: Move, here: Cell) {
        if way != Move::Wait {
            self.route.push(way);
        }
        self.route_start = Some(here);
    }
}

/// Whether there is a move, and it is not onto a rival.
fn is_clear(grid: &Grid, here: Cell, way: Option<&Move>, rivals: &[Cell]) -> bool {
    way.is_some_and(|&way| !rivals.contains(&grid.toward(here, way)))
}

/// A shortest route if its first move is clear, or else one around the rivals, or else no moves.
fn find_route(grid: &Grid, here: Cell, coin: Cell, rivals: &[Cell]) -> Vec<Move> {
    let direct = grid.route(here, coin, &[]).unwrap_or_default();
    if is_clear(grid, here, direct.first(), rivals) {
        return direct;
    }
    let elsewhere: Vec<Cell> = rivals
        .iter()
        .copied()
        .filter(|&rival| rival != here)
        .collect();
    grid.route(here, coin, &elsewhere).unwrap_or_default()
}
