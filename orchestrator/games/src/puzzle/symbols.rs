//! Reads a map that is rows of symbols, in which a few must each appear exactly once.

use mazearena_text::printable;

use crate::MapError;
use crate::grid::{Cell, Grid};

/// What a game's symbols mean. Letters count in either case.
pub struct Legend<const N: usize> {
    pub floor: &'static str,
    pub wall: &'static str,
    /// Each unique thing's name and symbols.
    pub things: [(&'static str, &'static str); N],
}

/// Spacing, a matrix's punctuation, and emoji's variation selectors, skin tones and gender signs.
fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace()
        || matches!(symbol, '[' | ']' | '\'' | '"' | ',' | ';' | '\u{fe00}'..='\u{fe0f}' | '\u{200d}' | '♀' | '♂' | '\u{1f3fb}'..='\u{1f3ff}')
}

fn symbols(row: &str) -> impl Iterator<Item = char> + '_ {
    row.chars().filter(|&symbol| !is_filler(symbol))
}

impl<const N: usize> Legend<N> {
    /// 0 for floor, 1 for wall, then the things.
    fn meaning(&self, symbol: char) -> Option<usize> {
        let mut lists = [self.floor, self.wall]
            .into_iter()
            .chain(self.things.iter().map(|&(_, symbols)| symbols));
        lists.position(|list| {
            list.chars()
                .any(|known| known.eq_ignore_ascii_case(&symbol))
        })
    }

    /// The grid, and the cell of each thing. Lines above the map that are mostly other text, and not as long as a row,
    /// are titles.
    /// `lines` are numbered as in the file.
    pub fn read<'a>(
        &self,
        lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    ) -> Result<(Grid, [Cell; N]), MapError> {
        // A matrix may have all its rows on one line.
        let rows = lines.flat_map(|(number, line)| line.split(']').map(move |row| (number, row)));
        let rows = rows.filter(|(_, row)| symbols(row).next().is_some());
        let is_text = |row: &str| {
            2 * symbols(row)
                .filter(|&symbol| self.meaning(symbol).is_some())
                .count()
                <= symbols(row).count()
        };
        let width = rows
            .clone()
            .find(|(_, row)| !is_text(row))
            .map(|(_, row)| symbols(row).count());
        let width = width.ok_or_else(|| {
            MapError(format!("line 1: there is no map here; {}", self.describe()))
        })?;
        let rows = rows.skip_while(|(_, row)| is_text(row) && symbols(row).count() != width);

        let mut grid = Grid::filled(width as i64, rows.clone().count() as i64, true)?;
        let mut found: [Option<Cell>; N] = [None; N];
        let plain: [Option<usize>; 128] =
            std::array::from_fn(|code| self.meaning(code as u8 as char));
        for (row, (number, text)) in (0..).zip(rows) {
            let error = |column: u32, cause: String| {
                MapError(format!(
                    "line {number}: row {row}, column {column} (counting from 0): {cause}"
                ))
            };
            let mut length = 0;
            for (column, symbol) in (0..).zip(symbols(text)) {
                let meaning = plain
                    .get(symbol as usize)
                    .copied()
                    .unwrap_or_else(|| self.meaning(symbol));
                let unknown = || {
                    error(
                        column,
                        format!(
                            "unknown symbol `{}`; {}",
                            printable(&symbol.to_string(), 1),
                            self.describe()
                        ),
                    )
                };
                let meaning = meaning.ok_or_else(unknown)?;
                let cell = grid.cell([row, column.min(grid.width() - 1)]);
                length = column + 1;
                match meaning {
                    _ if length > grid.width() => {}
                    0 => {}
                    1 => grid.set_free(cell, false),
                    _ => {
                        if let Some(first) = found[meaning - 2].replace(cell) {
                            return Err(error(
                                column,
                                format!(
                                    "a second {}; the first is at {:?}",
                                    self.things[meaning - 2].0,
                                    grid.position(first)
                                ),
                            ));
                        }
                    }
                }
            }
            if length != grid.width() {
                return Err(error(
                    length.min(grid.width()),
                    format!("the row has {length} cells, but the first has {width}"),
                ));
            }
        }
        if let Some((_, (name, symbols))) = found
            .iter()
            .zip(self.things)
            .find(|(cell, _)| cell.is_none())
        {
            let rows = grid.height();
            let symbols = either(symbols);
            return Err(MapError(format!(
                "there is no {name} ({symbols}) in any of the {rows} rows and {width} columns"
            )));
        }
        Ok((grid, found.map(|cell| cell.unwrap_or(Cell(0)))))
    }

    /// The map as rows of symbols. `variant` picks among each meaning's symbols.
    pub fn write(&self, grid: &Grid, things: [Cell; N], variant: usize) -> Vec<String> {
        let pick = |symbols: &str| symbols.chars().nth(variant).unwrap_or('?');
        let floor = pick(self.floor);
        let wall = pick(self.wall);
        let marks = self.things.map(|(_, symbols)| pick(symbols));
        let symbol = |cell: Cell| {
            things
                .iter()
                .position(|&thing| thing == cell)
                .map_or(if grid.is_free(cell) { floor } else { wall }, |thing| {
                    marks[thing]
                })
        };
        (0..grid.height())
            .map(|row| {
                (0..grid.width())
                    .map(|column| symbol(grid.cell([row, column])))
                    .collect()
            })
            .collect()
    }

    /// Reads what [`Legend::write`] wrote.
    pub fn read_rows(&self, rows: &[String]) -> Result<(Grid, [Cell; N]), MapError> {
        self.read((1..).zip(rows.iter().map(String::as_str)))
    }

    fn describe(&self) -> String {
        let all = [("floor", self.floor), ("wall", self.wall)]
            .into_iter()
            .chain(self.things);
        format!(
            "the symbols are {}",
            all.map(|(name, symbols)| format!("{} ({name})", either(symbols)))
                .collect::<Vec<_>>()
                .join(", ")
        )
    }
}

fn either(symbols: &str) -> String {
    symbols
        .chars()
        .map(|symbol| format!("`{symbol}`"))
        .collect::<Vec<_>>()
        .join(" or ")
}
