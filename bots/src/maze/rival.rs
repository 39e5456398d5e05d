//! The other bots in a view.

use mazearena_games::grid::{Cell, Grid};
use mazearena_protocol::maze::{Status, View};

/// Another bot that is still on the board.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub seat: usize,
    pub cell: Cell,
}

/// The rivals of the bot in `own_seat`, in seat order.
pub(super) fn rivals(grid: &Grid, view: &View, own_seat: usize) -> impl Iterator<Item = Rival> {
    view.bots
        .iter()
        .enumerate()
        .filter(move |&(seat, bot)| seat != own_seat && bot.status == Status::Move)
        .map(|(seat, bot)| Rival {
            seat,
            cell: grid.cell(bot.pos),
        })
}
