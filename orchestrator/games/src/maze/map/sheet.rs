//! Maps as a spreadsheet: an empty cell is free, `*` a wall, `O` the coin, and `X` or a name a bot.

use mazearena_text::printable;

use super::{Map, place_coin};
use crate::MapError;
use crate::grid::{Grid, MAX_SIDE};
use crate::maze::MAX_BOTS;
use crate::scene::seat_letter;

enum Content<'a> {
    Free,
    Wall,
    Coin,
    Bot(Option<&'a str>),
    Unknown,
}

fn content(field: &str) -> Content<'_> {
    match field.trim_start_matches('\'') {
        "" | "." => Content::Free,
        "*" | "#" => Content::Wall,
        "O" | "o" => Content::Coin,
        "X" | "x" => Content::Bot(None),
        name if name.contains(char::is_alphabetic) && !name.contains('*') => {
            Content::Bot(Some(name))
        }
        _ => Content::Unknown,
    }
}

/// Splits one line, or returns `None` if it has more cells than any map.
fn fields(line: &str, separator: u8) -> Option<Vec<String>> {
    if line
        .bytes()
        .filter(|&byte| byte == separator)
        .nth(2 * MAX_SIDE as usize)
        .is_some()
    {
        return None;
    }
    if !line.contains('"') {
        return Some(
            line.split(separator as char)
                .map(|field| field.trim().to_owned())
                .collect(),
        );
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line.as_bytes());
    let record = reader.records().next()?.ok()?;
    Some(
        record
            .iter()
            .map(|field| field.trim().trim_matches('"').to_owned())
            .collect(),
    )
}

/// Words in the first cell and nothing after them: a title or a note, or perhaps a bot in the corner.
fn is_caption(fields: &[String]) -> bool {
    fields[0].contains(' ') && fields[1..].iter().all(String::is_empty)
}

/// The number of a first row that is surely a title: its one cell has a name, and the rows below have their bots.
fn title<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)>,
    separator: u8,
) -> Result<Option<usize>, MapError> {
    let Some((number, first)) = lines
        .next()
        .and_then(|(number, line)| Some((number, fields(line, separator)?)))
    else {
        return Ok(None);
    };
    if first[0].len() < 2
        || !matches!(content(&first[0]), Content::Bot(_))
        || first[1..].iter().any(|field| !field.is_empty())
    {
        return Ok(None);
    }
    let mut below = lines
        .filter_map(|(number, line)| Some((number, fields(line, separator)?)))
        .peekable();
    let blank = below
        .peek()
        .filter(|(_, fields)| fields.iter().all(String::is_empty))
        .map(|&(number, _)| number);
    let bots: Vec<String> = below
        .flat_map(|(_, fields)| fields)
        .filter(|field| matches!(content(field), Content::Bot(_)))
        .take(2)
        .collect();
    let is_title =
        bots.first().is_some_and(|bot| bot.len() == 1) || (bots.len() == 2 && is_caption(&first));
    match blank.filter(|_| is_title) {
        Some(blank) => Err(MapError(format!(
            "line {blank} could be a gap under the title or a row of free cells; delete the title, and the gap if it is one"
        ))),
        None => Ok(is_title.then_some(number)),
    }
}

pub fn read(text: &str) -> Result<Map, MapError> {
    let uses = |separator: &u8| text.bytes().filter(|byte| byte == separator).count();
    let Some(separator) = [b'|', b'\t', b';', b',']
        .into_iter()
        .max_by_key(uses)
        .filter(|found| uses(found) > 0)
    else {
        let expected = "JSON, a drawing with a border of `*`, or a spreadsheet saved as CSV";
        return Err(MapError(format!(
            "line 1: this is not a maze map, which is {expected}"
        )));
    };
    // A line with no separator is blank, a title or a note. One with separators alone is a row of free cells.
    let is_row =
        |line: &str| line.contains(separator as char) && !line.trim_start().starts_with("sep=");
    let rows = || (1..).zip(text.lines()).filter(|(_, line)| is_row(line));
    let title = title(rows(), separator)?;
    let lines = || rows().filter(|&(number, _)| Some(number) != title);
    let too_wide = |number| MapError(format!("line {number} has more than {MAX_SIDE} cells"));
    let (first_number, first) = lines().next().unwrap_or((1, ""));
    let width = fields(first, separator)
        .ok_or_else(|| too_wide(first_number))?
        .len();
    let last_number = lines().last().map_or(0, |(number, _)| number);
    let mut between = (1..).zip(text.lines()).take(last_number).skip(first_number);
    if let Some((number, _)) = between.find(|(_, line)| !is_row(line) && !line.trim().is_empty()) {
        return Err(MapError(format!(
            "line {number} has 1 cell, but line {first_number} has {width}"
        )));
    }

    let mut grid = Grid::filled(width as i64, lines().count() as i64, true)?;
    let mut coin = None;
    let mut bots = Vec::new();
    for (row, (number, line)) in (0..).zip(lines()) {
        let fields = fields(line, separator).ok_or_else(|| too_wide(number))?;
        if is_caption(&fields) {
            return Err(MapError(format!(
                "line {number}: `{}` could be a title or a bot; delete the row, or take the spaces out of the name",
                printable(&fields[0], 40)
            )));
        }
        if width > 2
            && fields
                .iter()
                .all(|field| field.len() > 1 && matches!(content(field), Content::Bot(_)))
        {
            return Err(MapError(format!(
                "line {number} has a word in every cell, as headings do; delete the row"
            )));
        }
        if fields.len() != width {
            return Err(MapError(format!(
                "line {number} has {} cells, but line {first_number} has {width}",
                fields.len()
            )));
        }
        for (column, field) in (0..).zip(&fields) {
            let at = [row, column].map(i64::from);
            match content(field) {
                Content::Free => {}
                Content::Wall => grid.set_free(grid.cell([row, column]), false),
                Content::Coin => place_coin(&mut coin, at, number)?,
                Content::Bot(name) if bots.len() <= MAX_BOTS => {
                    bots.push((name.map(str::to_owned), at))
                }
                Content::Bot(_) => {}
                Content::Unknown => {
                    return Err(MapError(format!(
                        "line {number}, cell {at:?}: `{}` is not empty (free), `*` (wall), `O` (coin), `X` or a name",
                        printable(field, 40)
                    )));
                }
            }
        }
    }
    // Single letters are seats, as in a drawing. Other bots are seated in reading order.
    if bots
        .iter()
        .all(|(name, _)| name.as_ref().is_some_and(|name| name.len() == 1))
    {
        bots.sort();
    }
    Map::assemble(grid, bots, coin)
}

pub fn write(map: &Map) -> String {
    let grid = &map.grid;
    // A name is kept only if it reads back as itself and no spreadsheet would run it.
    let is_plain = |name: &&String| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol))
            && matches!(content(name), Content::Bot(Some(_)))
    };
    let mut text = String::new();
    for cell in grid.cells() {
        match map.starts.iter().position(|start| start.cell == cell) {
            Some(seat) => match map.starts[seat].name.as_ref().filter(is_plain) {
                Some(name) => text.push_str(name),
                None => text.push(seat_letter(seat, map.starts.len())),
            },
            None if map.coin == Some(cell) => text.push('O'),
            None if !grid.is_free(cell) => text.push('*'),
            None => {}
        }
        text.push(if grid.position(cell)[1] + 1 == grid.width() {
            '\n'
        } else {
            ','
        });
    }
    text
}
