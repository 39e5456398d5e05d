//! A map as a file gives it, before its bots and its coin are checked.

use crate::grid::Grid;
use crate::map_error::MapError;

/// `[row, column]` as it was written, which may be off the board.
pub(super) type DraftPosition = [i64; 2];

/// A map whose bots and coin may be on walls or off the board.
pub(super) struct DraftMap {
    pub grid: Grid,
    pub bots: Vec<DraftBot>,
    pub coin: Option<DraftPosition>,
}

/// A bot as a file gives it.
pub(super) struct DraftBot {
    pub name: Option<String>,
    pub position: DraftPosition,
}

impl DraftMap {
    /// A board with nothing on it yet.
    pub fn empty(width: i64, height: i64) -> Result<DraftMap, MapError> {
        Ok(DraftMap {
            grid: Grid::filled(width, height, true)?,
            bots: Vec::new(),
            coin: None,
        })
    }

    pub fn add_bot(&mut self, name: Option<String>, position: DraftPosition) {
        self.bots.push(DraftBot { name, position });
    }

    /// Notes a coin that was found on `line`, and refuses a second.
    pub fn place_coin(&mut self, position: DraftPosition, line: usize) -> Result<(), MapError> {
        if let Some(first) = self.coin {
            return Err(MapError(format!(
                "line {line}: a second coin at {position:?}; the first is at {first:?}"
            )));
        }
        self.coin = Some(position);
        Ok(())
    }
}

/// One line of a map file.
#[derive(Clone, Copy)]
pub(super) struct MapLine<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = MapLine<'_>> + Clone {
    (1..)
        .zip(text.lines())
        .map(|(number, text)| MapLine { number, text })
}
