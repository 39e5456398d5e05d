//! A castle's map as the turrets game uses it: limited in size, and with `p` for each turret.

use crate::castle::Map;
use crate::grid::{Cell, Position};
use crate::map_error::MapError;

/// The most rows, and the most columns, of a map for turrets.
pub(super) const MAX_SIDE: u32 = 512;

/// Refuses a castle that is too large for turrets.
pub fn check_size(map: Map) -> Result<Map, MapError> {
    let width = map.grid.width();
    let height = map.grid.height();
    if width > MAX_SIDE || height > MAX_SIDE {
        return Err(MapError(format!(
            "the map is {width} wide and {height} high, but for turrets each must be at most \
             {MAX_SIDE}"
        )));
    }
    Ok(map)
}

/// The map's rows with `turrets` on it.
pub fn draw(map: &Map, turrets: &[Cell]) -> Vec<String> {
    let mut rows = map.rows();
    for &turret in turrets {
        let [row, column] = map.grid.position(turret);
        let column = column as usize;
        rows[row as usize].replace_range(column..=column, "p");
    }
    rows
}

/// The positions of the turrets that are drawn in `rows`.
pub(super) fn drawn_turrets(rows: &[impl AsRef<str>]) -> Vec<Position> {
    let mut positions = Vec::new();
    for (row, text) in (0..).zip(rows) {
        for (column, symbol) in (0..).zip(text.as_ref().chars()) {
            if symbol.eq_ignore_ascii_case(&'p') {
                positions.push([row, column]);
            }
        }
    }
    positions
}
