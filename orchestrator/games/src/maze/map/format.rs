//! Chooses the reader or the writer for a map file.

use super::model::Map;
use super::{drawing, metadata, spreadsheet};
use crate::map_error::MapError;

/// A form of map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFormat {
    /// The course's solo or battle metadata.
    Json,
    /// The drawing that `display` prints.
    Text,
    /// A spreadsheet.
    Csv,
}

impl Map {
    /// Reads any of the three forms, telling them apart by content alone.
    pub fn read(text: &str) -> Result<Map, MapError> {
        if text.trim().is_empty() {
            return Err(MapError("the file is empty".into()));
        }
        let draft = if metadata::recognises(text) {
            metadata::read(text)?
        } else if drawing::recognises(text) {
            drawing::read(text)?
        } else {
            spreadsheet::read(text)?
        };
        Map::from_draft(draft)
    }

    /// The map as a file.
    pub fn write(&self, format: MapFormat) -> String {
        match format {
            MapFormat::Json => metadata::write(self),
            MapFormat::Text => self.scene().to_text(self.starts.len()),
            MapFormat::Csv => spreadsheet::write(self),
        }
    }
}
