//! Maps as a spreadsheet: an empty cell is free, `*` a wall, `O` the coin, and `X` or a name a bot.

use mazearena_text::printable;

use super::draft::{DraftBot, DraftMap, MapLine, numbered_lines};
use super::model::Map;
use crate::grid::MAX_SIDE;
use crate::map_error::MapError;
use crate::maze::rules::MAX_BOTS;
use crate::scene::seat_letter;

/// The separators that a file may have. Of two that it uses equally often, the later is taken.
const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];

/// What one field of a row stands for.
enum Field<'a> {
    Free,
    Wall,
    Coin,
    /// A bot, with its name if it has one.
    Bot(Option<&'a str>),
    Unknown,
}

impl Field<'_> {
    fn read(text: &str) -> Field<'_> {
        match text.trim_start_matches('\'') {
            "" | "." => Field::Free,
            "*" | "#" => Field::Wall,
            "O" | "o" => Field::Coin,
            "X" | "x" => Field::Bot(None),
            name if name.contains(char::is_alphabetic) && !name.contains('*') => {
                Field::Bot(Some(name))
            }
            _ => Field::Unknown,
        }
    }
}

fn is_bot(field: &str) -> bool {
    matches!(Field::read(field), Field::Bot(_))
}

/// Whether a field is a word, which could be a bot's name, a title or a heading.
fn is_word(field: &str) -> bool {
    field.len() > 1 && is_bot(field)
}

fn are_empty(fields: &[String]) -> bool {
    fields.iter().all(String::is_empty)
}

/// Whether a row has words in its first cell and nothing after them. That is a title or a note, or
/// perhaps a bot in the corner.
fn is_caption(fields: &[String]) -> bool {
    fields[0].contains(' ') && are_empty(&fields[1..])
}

pub(super) fn read(text: &str) -> Result<DraftMap, MapError> {
    let file = CsvFile::new(text)?;
    let title = file.find_title()?;
    let rows = file.rows().filter(|line| Some(line.number) != title);

    let first = rows.clone().next().unwrap_or(MapLine {
        number: 1,
        text: "",
    });
    let width = file.fields(first)?.len();
    let last_number = rows.clone().last().map_or(0, |line| line.number);
    let mut between = numbered_lines(text).take(last_number).skip(first.number);
    let note = between.find(|line| !file.is_row(line.text) && !line.text.trim().is_empty());
    if let Some(note) = note {
        return Err(MapError(format!(
            "line {} has 1 cell, but line {} has {width}",
            note.number, first.number
        )));
    }

    let mut draft = DraftMap::empty(width as i64, rows.clone().count() as i64)?;
    for (row, line) in (0..).zip(rows) {
        let fields = file.fields(line)?;
        refuse_labels(&fields, line.number, width)?;
        if fields.len() != width {
            return Err(MapError(format!(
                "line {} has {} cells, but line {} has {width}",
                line.number,
                fields.len(),
                first.number
            )));
        }
        read_row(&mut draft, row, &fields, line.number)?;
    }
    // Single letters are seats, as in a drawing. Other bots are seated in reading order.
    if draft.bots.iter().all(is_named_by_letter) {
        draft.bots.sort_by(|one, other| one.name.cmp(&other.name));
    }
    Ok(draft)
}

fn is_named_by_letter(bot: &DraftBot) -> bool {
    bot.name.as_ref().is_some_and(|name| name.len() == 1)
}

/// Refuses a row that may be a title or headings, and not part of the maze.
fn refuse_labels(fields: &[String], number: usize, width: usize) -> Result<(), MapError> {
    if is_caption(fields) {
        return Err(MapError(format!(
            "line {number}: `{}` could be a title or a bot; delete the row, or take the spaces \
             out of the name",
            printable(&fields[0], 40)
        )));
    }
    if width > 2 && fields.iter().all(|field| is_word(field)) {
        return Err(MapError(format!(
            "line {number} has a word in every cell, as headings do; delete the row"
        )));
    }
    Ok(())
}

/// Puts one row's walls, coin and bots on the draft.
fn read_row(
    draft: &mut DraftMap,
    row: u32,
    fields: &[String],
    number: usize,
) -> Result<(), MapError> {
    for (column, field) in (0..).zip(fields) {
        let position = [row, column].map(i64::from);
        match Field::read(field) {
            Field::Free => {}
            Field::Wall => draft.grid.set_free(draft.grid.cell([row, column]), false),
            Field::Coin => draft.place_coin(position, number)?,
            Field::Bot(name) => {
                // One bot too many is enough for the map to be refused.
                if draft.bots.len() <= MAX_BOTS {
                    draft.add_bot(name.map(str::to_owned), position);
                }
            }
            Field::Unknown => {
                return Err(MapError(format!(
                    "line {number}, cell {position:?}: `{}` is not empty (free), `*` (wall), `O` \
                     (coin), `X` or a name",
                    printable(field, 40)
                )));
            }
        }
    }
    Ok(())
}

/// The text of a spreadsheet, and the separator that it uses.
struct CsvFile<'a> {
    text: &'a str,
    separator: u8,
}

fn occurrences(text: &str, wanted: u8) -> usize {
    text.bytes().filter(|&byte| byte == wanted).count()
}

impl<'a> CsvFile<'a> {
    fn new(text: &'a str) -> Result<Self, MapError> {
        let commonest = SEPARATORS
            .into_iter()
            .max_by_key(|&separator| occurrences(text, separator));
        match commonest {
            Some(separator) if occurrences(text, separator) > 0 => Ok(CsvFile { text, separator }),
            _ => {
                let expected =
                    "JSON, a drawing with a border of `*`, or a spreadsheet saved as CSV";
                Err(MapError(format!(
                    "line 1: this is not a maze map, which is {expected}"
                )))
            }
        }
    }

    /// A line with no separator is blank, a title or a note. One with separators alone is a row of
    /// free cells.
    fn is_row(&self, line: &str) -> bool {
        line.contains(char::from(self.separator)) && !line.trim_start().starts_with("sep=")
    }

    fn rows(&self) -> impl Iterator<Item = MapLine<'a>> + Clone {
        numbered_lines(self.text).filter(|line| self.is_row(line.text))
    }

    fn fields(&self, line: MapLine<'_>) -> Result<Vec<String>, MapError> {
        let number = line.number;
        self.split(line.text)
            .ok_or_else(|| MapError(format!("line {number} has more than {MAX_SIDE} cells")))
    }

    /// Splits one line, or returns `None` if it has more cells than any map.
    fn split(&self, line: &str) -> Option<Vec<String>> {
        if occurrences(line, self.separator) > 2 * MAX_SIDE as usize {
            return None;
        }
        if !line.contains('"') {
            let fields = line.split(char::from(self.separator));
            return Some(fields.map(|field| field.trim().to_owned()).collect());
        }
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(self.separator)
            .from_reader(line.as_bytes());
        let record = reader.records().next()?.ok()?;
        let fields = record.iter().map(|field| field.trim().trim_matches('"'));
        Some(fields.map(str::to_owned).collect())
    }

    /// The line number of a first row that is surely a title: its one cell has a name, and the rows
    /// below have their bots.
    fn find_title(&self) -> Result<Option<usize>, MapError> {
        let mut rows = self.rows();
        let Some(first) = rows.next() else {
            return Ok(None);
        };
        let Some(fields) = self.split(first.text) else {
            return Ok(None);
        };
        if !is_word(&fields[0]) || !are_empty(&fields[1..]) {
            return Ok(None);
        }

        let fields_below = rows
            .clone()
            .filter_map(|line| self.split(line.text))
            .flatten();
        let bots_below: Vec<String> = fields_below.filter(|field| is_bot(field)).take(2).collect();
        let has_lettered_bot = bots_below.first().is_some_and(|bot| bot.len() == 1);
        let is_title = has_lettered_bot || (bots_below.len() == 2 && is_caption(&fields));
        if !is_title {
            return Ok(None);
        }

        let next_row = rows.find_map(|line| Some((line.number, self.split(line.text)?)));
        match next_row {
            Some((number, fields)) if are_empty(&fields) => Err(MapError(format!(
                "line {number} could be a gap under the title or a row of free cells; delete the \
                 title, and the gap if it is one"
            ))),
            _ => Ok(Some(first.number)),
        }
    }
}

pub(super) fn write(map: &Map) -> String {
    let grid = &map.grid;
    let mut text = String::new();
    for cell in grid.cells() {
        if let Some(seat) = map.starts.iter().position(|start| start.cell == cell) {
            match &map.starts[seat].name {
                Some(name) if is_safe_name(name) => text.push_str(name),
                _ => text.push(seat_letter(seat, map.starts.len())),
            }
        } else if map.coin == Some(cell) {
            text.push('O');
        } else if !grid.is_free(cell) {
            text.push('*');
        }
        let [_, column] = grid.position(cell);
        let ends_row = column + 1 == grid.width();
        text.push(if ends_row { '\n' } else { ',' });
    }
    text
}

/// Whether a name reads back as itself, and no spreadsheet would run it.
fn is_safe_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol))
        && matches!(Field::read(name), Field::Bot(Some(_)))
}
