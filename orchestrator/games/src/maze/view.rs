//! The maze as JSON: the protocol's setup and view, and the course's metadata.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use mazearena_protocol::maze::Collision;

use super::state::{BotState, MazeState};
use crate::course::{Perspective, ViewKind};
use crate::grid::{Cell, Grid, write_position};
use crate::json::{Append, tree};

/// How many cells are considered for a placeholder. A bot and its four neighbours rule out five at
/// most.
const PLACEHOLDER_CANDIDATES: usize = 6;

pub(super) fn write_setup(grid: &Grid, collision: Collision, out: &mut Vec<u8>) {
    grid.write_board(out);
    out.raw(r#","collision":"#).value(&collision).raw("}");
}

/// Writes one play's views, and keeps the pieces of JSON and the search results that steps share.
#[derive(Clone, Debug)]
pub(super) struct ViewWriter {
    quoted_names: Arc<[String]>,
    board_json: Arc<OnceLock<Vec<u8>>>,
    far_cells: RefCell<FarCells>,
}

/// The cells that are farthest from a coin.
#[derive(Clone, Debug, Default)]
struct FarCells {
    coin: Option<Cell>,
    /// The farthest is last.
    cells: VecDeque<Cell>,
}

impl FarCells {
    /// Searches again, if the coin has moved.
    fn update(&mut self, grid: &Grid, coin: Cell) {
        if self.coin == Some(coin) {
            return;
        }
        self.coin = Some(coin);
        self.cells.clear();
        grid.flood(coin, &[], |cell, _| {
            if self.cells.len() == PLACEHOLDER_CANDIDATES {
                self.cells.pop_front();
            }
            self.cells.push_back(cell);
            true
        });
    }
}

impl ViewWriter {
    pub fn new(names: &[String]) -> ViewWriter {
        ViewWriter {
            quoted_names: names.iter().map(|name| tree(name).to_string()).collect(),
            board_json: Arc::default(),
            far_cells: RefCell::default(),
        }
    }

    /// Appends the `view` of a step message.
    pub fn write_view(&self, state: &MazeState, out: &mut Vec<u8>) {
        let grid = state.grid();
        let bots = state.bots.iter().zip(self.quoted_names.iter());
        out.raw(r#"{"bots":"#).list(bots, |out, (bot, name)| {
            out.raw(r#"{"name":"#).raw(name);
            finish_bot_entry(grid, bot, out);
        });
        out.raw(r#","coin":"#);
        write_position(out, grid.position(state.coin));
        out.raw("}");
    }

    /// Appends the course's metadata.
    pub fn write_metadata(
        &self,
        state: &MazeState,
        perspective: &Perspective,
        step: u64,
        out: &mut Vec<u8>,
    ) {
        let grid = state.grid();
        out.extend_from_slice(self.board_json(grid));
        if perspective.kind != ViewKind::Battle {
            out.raw(r#","bot":"#);
            write_position(out, grid.position(state.bots[perspective.seat].cell));
        }
        if perspective.kind != ViewKind::Solo {
            out.raw(r#","bots":"#);
            self.write_course_bots(state, perspective, out);
        }
        out.raw(r#","coin":"#);
        write_position(out, grid.position(state.coin));
        if perspective.kind != ViewKind::Solo {
            out.raw(r#","screen":"#).value(&perspective.screen);
        }
        if perspective.kind == ViewKind::Full {
            out.raw(r#","step":"#).int(step);
        }
        out.raw("}");
    }

    fn board_json(&self, grid: &Grid) -> &[u8] {
        self.board_json.get_or_init(|| {
            let mut json = Vec::new();
            grid.write_board(&mut json);
            json
        })
    }

    fn write_course_bots(&self, state: &MazeState, perspective: &Perspective, out: &mut Vec<u8>) {
        let reader = state.bots[perspective.seat].cell;
        out.list(&perspective.entries, |out, (name, seat)| {
            let bot = match *seat {
                Some(seat) => &state.bots[seat],
                None => &self.placeholder(state, reader),
            };
            out.raw(r#"{"name":"#).value(name);
            finish_bot_entry(state.grid(), bot, out);
        });
    }

    /// A made-up rival, where it is least in the way: far from the coin, and not beside the reader.
    fn placeholder(&self, state: &MazeState, reader: Cell) -> BotState {
        let grid = state.grid();
        let mut far = self.far_cells.borrow_mut();
        far.update(grid, state.coin);
        let clear_of_reader = far
            .cells
            .iter()
            .rfind(|&&cell| cell != reader && !grid.leads_to(reader, cell));
        let cell = clear_of_reader.or(far.cells.back()).unwrap_or(&reader);
        BotState {
            is_live: false,
            ..BotState::new(*cell)
        }
    }
}

/// Appends an entry of `bots`, from just after its name.
fn finish_bot_entry(grid: &Grid, bot: &BotState, out: &mut Vec<u8>) {
    out.raw(r#","pos":"#);
    write_position(out, grid.position(bot.cell));
    if bot.is_live {
        out.raw(r#","status":"move","score":"#);
    } else {
        out.raw(r#","status":"eliminated","score":"#);
    }
    out.int(bot.score).raw("}");
}
