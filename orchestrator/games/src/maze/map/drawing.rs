//! Maps as the text drawing: a border of `*`, `o` for the coin, and a letter for each bot.

use mazearena_text::printable;

use super::draft::{DraftMap, MapLine, numbered_lines};
use crate::map_error::MapError;

pub(super) fn recognises(text: &str) -> bool {
    text.lines().map(str::trim).any(is_border)
}

/// Reads the first drawing in `text`, passing over titles above it and anything below it.
pub(super) fn read(text: &str) -> Result<DraftMap, MapError> {
    let mut lines = Vec::new();
    for mut line in numbered_lines(text) {
        line.text = line.text.trim();
        if !line.text.is_empty() {
            lines.push(line);
        }
    }
    let drawing = find_drawing(&lines)?;
    let length = drawing[0].text.len();
    let rows = &drawing[1..drawing.len() - 1];
    let bottom_border = drawing[drawing.len() - 1];

    let mut draft = DraftMap::empty(length as i64 - 2, rows.len() as i64)?;
    for (row, &line) in (0..).zip(rows) {
        check_length(line, length)?;
        read_row(&mut draft, row, line)?;
    }
    check_length(bottom_border, length)?;

    // A bot's letter gives its seat, and is not kept as its name.
    draft.bots.sort_by(|one, other| one.name.cmp(&other.name));
    for bot in &mut draft.bots {
        bot.name = None;
    }
    Ok(draft)
}

fn is_wall(symbol: char) -> bool {
    symbol == '*' || symbol == '#'
}

fn is_border(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(is_wall)
}

fn has_walls_at_both_ends(line: &str) -> bool {
    line.len() > 1 && line.starts_with(is_wall) && line.ends_with(is_wall)
}

/// The lines from the top border to the bottom one.
fn find_drawing<'a>(lines: &'a [MapLine<'a>]) -> Result<&'a [MapLine<'a>], MapError> {
    let lines = &lines[find_top_border(lines)..];
    let below_top = lines[1..]
        .iter()
        .take_while(|line| has_walls_at_both_ends(line.text));
    let (drawing, rest) = lines.split_at(1 + below_top.count());

    let last = &drawing[drawing.len() - 1];
    let next = rest.first();
    let has_stray_row = next.is_some_and(|line| is_stray_row(line.text, drawing[0].text.len()));
    if drawing.len() < 3 || !is_border(last.text) || has_stray_row {
        let number = next.unwrap_or(last).number;
        return Err(MapError(format!(
            "line {number}: the drawing's border of `*` is open here; it must go all round"
        )));
    }
    Ok(drawing)
}

/// The index of the first border that has a row under it, or else of the first border.
fn find_top_border(lines: &[MapLine<'_>]) -> usize {
    lines
        .windows(2)
        .position(|pair| is_border(pair[0].text) && has_walls_at_both_ends(pair[1].text))
        .or_else(|| lines.iter().position(|line| is_border(line.text)))
        .unwrap_or(0)
}

/// Whether a line under the drawing looks like one of its rows that has lost a side.
fn is_stray_row(line: &str, border_length: usize) -> bool {
    line.chars().count().abs_diff(border_length) <= 1 && line.contains('*')
}

fn check_length(line: MapLine<'_>, border_length: usize) -> Result<(), MapError> {
    let length = line.text.chars().count();
    if length != border_length {
        return Err(MapError(format!(
            "line {} has {length} characters, but the border has {border_length}",
            line.number
        )));
    }
    Ok(())
}

/// Puts one row's walls, coin and bots on the draft. Each bot is named by its letter.
fn read_row(draft: &mut DraftMap, row: u32, line: MapLine<'_>) -> Result<(), MapError> {
    let inside_border = line.text.chars().skip(1);
    for (column, symbol) in (0..draft.grid.width()).zip(inside_border) {
        let position = [row, column].map(i64::from);
        match symbol {
            ' ' | '.' | '\u{a0}' => {}
            '*' | '#' => draft.grid.set_free(draft.grid.cell([row, column]), false),
            'o' | 'O' => draft.place_coin(position, line.number)?,
            'a'..='z' | 'A'..='Z' => {
                let letter = symbol.to_ascii_uppercase().to_string();
                draft.add_bot(Some(letter), position);
            }
            _ => {
                return Err(MapError(format!(
                    "line {}, column {}: `{}` is not `*` (wall), a space, `o` (coin) or a bot's \
                     letter",
                    line.number,
                    column + 2,
                    printable(&symbol.to_string(), 1)
                )));
            }
        }
    }
    Ok(())
}
