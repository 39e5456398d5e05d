//! Maps as the text drawing: a border of `*`, `o` for the coin, and a letter for each bot.

use mazearena_text::printable;

use super::{Map, place_coin};
use crate::MapError;
use crate::grid::Grid;

fn is_wall(symbol: char) -> bool {
    symbol == '*' || symbol == '#'
}

fn is_border(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(is_wall)
}

pub fn recognises(text: &str) -> bool {
    text.lines().map(str::trim).any(is_border)
}

/// Reads the first drawing in `text`, passing over titles above it and anything below it.
pub fn read(text: &str) -> Result<Map, MapError> {
    let lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty());
    let lines: Vec<(usize, &str)> = lines.collect();
    let framed = |index: usize| {
        lines.get(index).is_some_and(|(_, line)| {
            line.len() > 1 && line.starts_with(is_wall) && line.ends_with(is_wall)
        })
    };
    let top = (0..lines.len()).find(|&index| is_border(lines[index].1) && framed(index + 1));
    let top = top
        .or_else(|| lines.iter().position(|(_, line)| is_border(line)))
        .unwrap_or(0);
    let end = (top + 1..)
        .find(|&index| !framed(index))
        .unwrap_or(lines.len());
    let width = lines[top].1.len() - 2;
    let is_stray_row =
        |line: &str| line.chars().count().abs_diff(width + 2) <= 1 && line.contains('*');
    if end < top + 3
        || !is_border(lines[end - 1].1)
        || lines.get(end).is_some_and(|(_, line)| is_stray_row(line))
    {
        let (number, _) = lines.get(end).unwrap_or(&lines[end - 1]);
        return Err(MapError(format!(
            "line {number}: the drawing's border of `*` is open here; it must go all round"
        )));
    }

    let mut grid = Grid::filled(width as i64, (end - top - 2) as i64, true)?;
    let mut coin = None;
    let mut bots = Vec::new();
    for (row, &(number, line)) in (0..).zip(&lines[top + 1..end]) {
        let found = line.chars().count();
        if found != width + 2 {
            return Err(MapError(format!(
                "line {number} has {found} characters, but the border has {}",
                width + 2
            )));
        }
        let inside = if row < grid.height() { grid.width() } else { 0 };
        for (column, symbol) in (0..inside).zip(line.chars().skip(1)) {
            let at = [row, column].map(i64::from);
            match symbol {
                ' ' | '.' | '\u{a0}' => {}
                '*' | '#' => grid.set_free(grid.cell([row, column]), false),
                'o' | 'O' => place_coin(&mut coin, at, number)?,
                _ if symbol.is_ascii_alphabetic() => bots.push((symbol.to_ascii_uppercase(), at)),
                _ => {
                    return Err(MapError(format!(
                        "line {number}, column {}: `{}` is not `*` (wall), a space, `o` (coin) or a bot's letter",
                        column + 2,
                        printable(&symbol.to_string(), 1)
                    )));
                }
            }
        }
    }
    bots.sort_by_key(|&(letter, _)| letter);
    Map::assemble(
        grid,
        bots.into_iter().map(|(_, at)| (None, at)).collect(),
        coin,
    )
}
