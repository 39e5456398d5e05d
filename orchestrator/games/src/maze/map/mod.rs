//! A maze's map, and the three forms in which people write one.

mod drawing;
mod metadata;
mod sheet;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::MAX_BOTS;
use super::arena::Arena;
use crate::grid::{Cell, Grid};
use crate::scene::{Board, Kind, Scene, Sprite};
use crate::{MapError, json};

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

/// A form of map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The course's solo or battle metadata.
    Json,
    /// The drawing that `display` prints.
    Text,
    /// A spreadsheet.
    Csv,
}

#[derive(Serialize, Deserialize)]
struct Logged {
    rows: Vec<String>,
    starts: Vec<[i64; 2]>,
    coin: Option<[i64; 2]>,
}

/// A start as a file gives it.
type Placed = (Option<String>, [i64; 2]);

impl Map {
    /// Reads any of the three forms, telling them apart by content alone.
    pub fn read(text: &str) -> Result<Map, MapError> {
        if text.trim().is_empty() {
            Err(MapError("the file is empty".into()))
        } else if metadata::recognises(text) {
            metadata::read(text)
        } else if drawing::recognises(text) {
            drawing::read(text)
        } else {
            sheet::read(text)
        }
    }

    /// The map as a file.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Json => metadata::write(self),
            Format::Text => self.scene().to_text(self.starts.len()),
            Format::Csv => sheet::write(self),
        }
    }

    /// The maze, with the coin and the bots.
    pub fn scene(&self) -> Scene {
        let bots = self
            .starts
            .iter()
            .enumerate()
            .rev()
            .map(|(seat, start)| (Kind::Bot(seat), start.cell));
        let things = self
            .coin
            .map(|coin| (Kind::Coin, coin))
            .into_iter()
            .chain(bots);
        let sprites = things
            .map(|(kind, cell)| Sprite::at(kind, self.grid.position(cell)))
            .collect();
        Scene {
            board: Board::Grid(self.grid.clone()),
            sprites,
        }
    }

    /// Checks that the map can be played, and counts the free cells that are sealed off from play.
    pub fn check(&self) -> Result<usize, MapError> {
        let arena = Arena::new(self, self.starts.len().max(1))?;
        Ok(self
            .grid
            .cells()
            .filter(|&cell| self.grid.is_free(cell) && !arena.contains(cell))
            .count())
    }

    fn assemble(grid: Grid, starts: Vec<Placed>, coin: Option<[i64; 2]>) -> Result<Map, MapError> {
        if let Some((_, at)) = starts.get(MAX_BOTS) {
            return Err(MapError(format!(
                "the bot at {at:?} is one too many: a maze holds {MAX_BOTS}"
            )));
        }
        let starts = starts.into_iter().map(|(name, at)| {
            Ok(Start {
                name,
                cell: grid.free_cell("the bot", at)?,
            })
        });
        let starts = starts.collect::<Result<_, MapError>>()?;
        let coin = coin.map(|at| grid.free_cell("the coin", at)).transpose()?;
        Ok(Map {
            grid: Arc::new(grid),
            starts,
            coin,
        })
    }

    /// The form that logs hold.
    pub fn to_log(&self) -> Value {
        let at = |cell| self.grid.position(cell).map(i64::from);
        let starts = self.starts.iter().map(|start| at(start.cell)).collect();
        json::tree(Logged {
            rows: self.grid.rows(),
            starts,
            coin: self.coin.map(at),
        })
    }

    pub(super) fn from_log(value: &Value) -> Result<Map, MapError> {
        let logged: Logged = json::from_log(value)?;
        let starts = logged.starts.into_iter().map(|at| (None, at)).collect();
        Map::assemble(Grid::from_rows(&logged.rows)?, starts, logged.coin)
    }
}

/// Notes a coin found on `line`, and refuses a second.
fn place_coin(coin: &mut Option<[i64; 2]>, at: [i64; 2], line: usize) -> Result<(), MapError> {
    match coin.replace(at) {
        Some(first) => Err(MapError(format!(
            "line {line}: a second coin at {at:?}; the first is at {first:?}"
        ))),
        None => Ok(()),
    }
}
