//! A maze's map, whatever form it was read from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::draft::{DraftMap, DraftPosition};
use crate::grid::{Cell, Grid};
use crate::json;
use crate::map_error::MapError;
use crate::maze::region::Region;
use crate::maze::rules::MAX_BOTS;
use crate::scene::{Board, Kind, Scene, Sprite};

/// A map whose bots and coin stand on free cells. They may still be cut off: see [`Map::check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// The board.
    pub grid: Arc<Grid>,
    /// Where bots start, in seat order. Seats beyond these are placed from the seed.
    pub starts: Vec<Start>,
    /// The first coin, unless it is to come from the seed.
    pub coin: Option<Cell>,
}

/// Where one bot starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// The name in the file, which a match ignores.
    pub name: Option<String>,
    /// The cell.
    pub cell: Cell,
}

/// The form that logs hold. Serde shows this type's name in the message about a damaged map.
#[derive(Serialize, Deserialize)]
struct Logged {
    rows: Vec<String>,
    starts: Vec<DraftPosition>,
    coin: Option<DraftPosition>,
}

impl Map {
    /// Checks that the bots are not too many, and that they and the coin are on free cells.
    pub(super) fn from_draft(draft: DraftMap) -> Result<Map, MapError> {
        let grid = draft.grid;
        if let Some(extra) = draft.bots.get(MAX_BOTS) {
            return Err(MapError(format!(
                "the bot at {:?} is one too many: a maze holds {MAX_BOTS}",
                extra.position
            )));
        }
        let mut starts = Vec::new();
        for bot in draft.bots {
            starts.push(Start {
                name: bot.name,
                cell: grid.free_cell("the bot", bot.position)?,
            });
        }
        let coin = match draft.coin {
            Some(position) => Some(grid.free_cell("the coin", position)?),
            None => None,
        };
        Ok(Map {
            grid: Arc::new(grid),
            starts,
            coin,
        })
    }

    /// The maze, with the coin and the bots.
    pub fn scene(&self) -> Scene {
        let mut sprites = Vec::new();
        if let Some(coin) = self.coin {
            sprites.push(Sprite::at(Kind::Coin, self.grid.position(coin)));
        }
        // Where bots share a cell, the lowest seat is on top.
        for (seat, start) in self.starts.iter().enumerate().rev() {
            sprites.push(Sprite::at(Kind::Bot(seat), self.grid.position(start.cell)));
        }
        Scene {
            board: Board::Grid(self.grid.clone()),
            sprites,
        }
    }

    /// Checks that the map can be played, and counts the free cells that are sealed off from play.
    pub fn check(&self) -> Result<usize, MapError> {
        let seats = self.starts.len().max(1);
        let region = Region::new(&self.grid, &self.start_cells(), self.coin, seats)?;
        let sealed_off = self
            .grid
            .free_cells()
            .filter(|&cell| !region.contains(cell));
        Ok(sealed_off.count())
    }

    /// The form that logs hold.
    pub fn to_log(&self) -> Value {
        let position = |cell| self.grid.position(cell).map(i64::from);
        json::tree(Logged {
            rows: self.grid.rows(),
            starts: self.start_cells().into_iter().map(position).collect(),
            coin: self.coin.map(position),
        })
    }

    pub(crate) fn from_log(value: &Value) -> Result<Map, MapError> {
        let logged: Logged = json::from_log(value)?;
        let mut draft = DraftMap {
            grid: Grid::from_rows(&logged.rows)?,
            bots: Vec::new(),
            coin: logged.coin,
        };
        for position in logged.starts {
            draft.add_bot(None, position);
        }
        Map::from_draft(draft)
    }

    pub(crate) fn start_cells(&self) -> Vec<Cell> {
        self.starts.iter().map(|start| start.cell).collect()
    }
}
