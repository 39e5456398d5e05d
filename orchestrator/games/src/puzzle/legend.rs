//! Maps that are rows of symbols, in which a few symbols must each appear exactly once.

use mazearena_text::printable;

use crate::grid::{Cell, Grid, Position};
use crate::map_error::MapError;

/// What a game's symbols mean. Each meaning has an ASCII symbol, and may have an emoji after it.
/// Letters count in either case.
pub struct Legend<const N: usize> {
    pub floor: &'static str,
    pub wall: &'static str,
    pub markers: [LegendMarker; N],
}

/// Something that a map has exactly one of, such as its exit.
pub struct LegendMarker {
    /// What messages call it.
    pub name: &'static str,
    pub symbols: &'static str,
}

/// Which of each meaning's symbols a map is written in.
#[derive(Clone, Copy)]
pub enum Alphabet {
    Ascii,
    Emoji,
}

impl Alphabet {
    fn pick(self, symbols: &str) -> char {
        let index = match self {
            Alphabet::Ascii => 0,
            Alphabet::Emoji => 1,
        };
        symbols.chars().nth(index).unwrap_or('?')
    }
}

#[derive(Clone, Copy)]
enum Meaning {
    Floor,
    Wall,
    /// An index into [`Legend::markers`].
    Marker(usize),
}

/// The text of one row of a map.
#[derive(Clone, Copy)]
struct Row<'a> {
    line_number: usize,
    text: &'a str,
}

impl Row<'_> {
    fn symbols(self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|&symbol| !is_filler(symbol))
    }

    fn width(self) -> usize {
        self.symbols().count()
    }

    fn error(self, [row, column]: Position, cause: &str) -> MapError {
        let number = self.line_number;
        MapError(format!(
            "line {number}: row {row}, column {column} (counting from 0): {cause}"
        ))
    }
}

/// Whether a character stands for no cell.
fn is_filler(symbol: char) -> bool {
    match symbol {
        // A matrix's punctuation.
        '[' | ']' | '\'' | '"' | ',' | ';' => true,
        // Emoji's variation selectors and skin tones.
        '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => true,
        // Emoji's gender signs, and what joins them on.
        '♀' | '♂' | '\u{200d}' => true,
        _ => symbol.is_whitespace(),
    }
}

/// The rows of a line. A matrix may have all of them on one.
fn rows_of_line(line_number: usize, line: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    line.split(']')
        .map(move |text| Row { line_number, text })
        .filter(|row| row.symbols().next().is_some())
}

fn is_among(symbol: char, symbols: &str) -> bool {
    symbols
        .chars()
        .any(|known| known.eq_ignore_ascii_case(&symbol))
}

/// Lists symbols for a message, as in "`E` or `❎`".
fn alternatives(symbols: &str) -> String {
    let quoted: Vec<String> = symbols
        .chars()
        .map(|symbol| format!("`{symbol}`"))
        .collect();
    quoted.join(" or ")
}

impl<const N: usize> Legend<N> {
    /// The grid, and the cell of each marker. `lines` are numbered as in the file.
    ///
    /// Lines above the map that are mostly other text, and not as long as a row, are titles.
    pub fn read<'a>(
        &self,
        lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    ) -> Result<(Grid, [Cell; N]), MapError> {
        let rows = lines.flat_map(|(number, line)| rows_of_line(number, line));
        let Some(first_row) = rows.clone().find(|&row| !self.is_mostly_text(row)) else {
            let legend = self.describe();
            return Err(MapError(format!("line 1: there is no map here; {legend}")));
        };
        let width = first_row.width();
        let rows = rows.skip_while(|&row| self.is_mostly_text(row) && row.width() != width);
        let height = rows.clone().count();

        let mut reader = RowReader::new(self, Grid::filled(width as i64, height as i64, true)?);
        for (index, row) in (0..).zip(rows) {
            reader.read(index, row)?;
        }
        reader.finish()
    }

    /// Reads what [`Legend::write`] wrote.
    pub fn read_rows(&self, rows: &[String]) -> Result<(Grid, [Cell; N]), MapError> {
        self.read((1..).zip(rows.iter().map(String::as_str)))
    }

    /// The map as rows of symbols, with each marker on its cell in `marked`.
    pub fn write(&self, grid: &Grid, marked: [Cell; N], alphabet: Alphabet) -> Vec<String> {
        let floor = alphabet.pick(self.floor);
        let wall = alphabet.pick(self.wall);
        grid.draw(
            |cell| match marked.iter().position(|&other| other == cell) {
                Some(index) => alphabet.pick(self.markers[index].symbols),
                None if grid.is_free(cell) => floor,
                None => wall,
            },
        )
    }

    fn meaning(&self, symbol: char) -> Option<Meaning> {
        if is_among(symbol, self.floor) {
            return Some(Meaning::Floor);
        }
        if is_among(symbol, self.wall) {
            return Some(Meaning::Wall);
        }
        self.markers
            .iter()
            .position(|marker| is_among(symbol, marker.symbols))
            .map(Meaning::Marker)
    }

    /// Whether half of a row's characters, or more, are not in the legend.
    fn is_mostly_text(&self, row: Row<'_>) -> bool {
        let known = row
            .symbols()
            .filter(|&symbol| self.meaning(symbol).is_some());
        2 * known.count() <= row.width()
    }

    fn describe(&self) -> String {
        let mut parts = vec![
            format!("{} (floor)", alternatives(self.floor)),
            format!("{} (wall)", alternatives(self.wall)),
        ];
        for marker in &self.markers {
            parts.push(format!(
                "{} ({})",
                alternatives(marker.symbols),
                marker.name
            ));
        }
        format!("the symbols are {}", parts.join(", "))
    }
}

/// Fills in a grid of known size, a row at a time.
struct RowReader<'a, const N: usize> {
    legend: &'a Legend<N>,
    /// The meaning of each ASCII character, which saves a search for each cell of a large map.
    ascii_meanings: [Option<Meaning>; 128],
    grid: Grid,
    /// The cell of each marker that has been found.
    marked: [Option<Cell>; N],
}

impl<'a, const N: usize> RowReader<'a, N> {
    fn new(legend: &'a Legend<N>, grid: Grid) -> Self {
        RowReader {
            legend,
            ascii_meanings: std::array::from_fn(|code| legend.meaning(char::from(code as u8))),
            grid,
            marked: [None; N],
        }
    }

    fn read(&mut self, index: u32, row: Row<'_>) -> Result<(), MapError> {
        let width = self.grid.width();
        let mut length = 0;
        for symbol in row.symbols() {
            let position = [index, length];
            let Some(meaning) = self.meaning(symbol) else {
                let shown = printable(&symbol.to_string(), 1);
                let cause = format!("unknown symbol `{shown}`; {}", self.legend.describe());
                return Err(row.error(position, &cause));
            };
            if length < width {
                match meaning {
                    Meaning::Floor => {}
                    Meaning::Wall => self.grid.set_free(self.grid.cell(position), false),
                    Meaning::Marker(marker) => self.place_marker(marker, position, row)?,
                }
            }
            length += 1;
        }
        if length != width {
            let cause = format!("the row has {length} cells, but the first has {width}");
            return Err(row.error([index, length.min(width)], &cause));
        }
        Ok(())
    }

    fn meaning(&self, symbol: char) -> Option<Meaning> {
        match self.ascii_meanings.get(symbol as usize) {
            Some(&meaning) => meaning,
            None => self.legend.meaning(symbol),
        }
    }

    fn place_marker(
        &mut self,
        marker: usize,
        position: Position,
        row: Row<'_>,
    ) -> Result<(), MapError> {
        if let Some(first) = self.marked[marker] {
            let name = self.legend.markers[marker].name;
            let first = self.grid.position(first);
            let cause = format!("a second {name}; the first is at {first:?}");
            return Err(row.error(position, &cause));
        }
        self.marked[marker] = Some(self.grid.cell(position));
        Ok(())
    }

    fn finish(self) -> Result<(Grid, [Cell; N]), MapError> {
        let mut cells = [Cell(0); N];
        for (index, marker) in self.legend.markers.iter().enumerate() {
            let Some(cell) = self.marked[index] else {
                return Err(MapError(format!(
                    "there is no {} ({}) in any of the {} rows and {} columns",
                    marker.name,
                    alternatives(marker.symbols),
                    self.grid.height(),
                    self.grid.width()
                )));
            };
            cells[index] = cell;
        }
        Ok((self.grid, cells))
    }
}
