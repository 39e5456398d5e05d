//! Finds where each cell is in the text of a CSV file. A CSV reader gives only their values, and
//! filling in a column must leave every other byte as it is.

use std::ops::Range;

pub(super) struct Row {
    /// Where it starts, from 1.
    pub line: usize,
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    /// Its place in the text, with any quotes around it.
    pub span: Range<usize>,
    /// Without them, and without spaces at its ends.
    pub value: String,
}

impl Row {
    /// The text in a column, unless there is none.
    pub fn value(&self, column: usize) -> Option<&str> {
        let cell = self.cells.get(column)?;
        (!cell.value.is_empty()).then_some(&cell.value)
    }

    pub fn values(&self) -> Vec<String> {
        self.cells.iter().map(|cell| cell.value.clone()).collect()
    }
}

/// The rows that have any text. The error is the line of a quote that is never closed.
pub(super) fn split(text: &str, separator: char) -> Result<Vec<Row>, usize> {
    let mut rows = Vec::new();
    let mut position = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut line = 1;
    while position < text.len() {
        let start = position;
        let mut cells = Vec::new();
        loop {
            let cell = cell_at(text, position, separator).ok_or(line)?;
            position = cell.span.end;
            cells.push(cell);
            if !text[position..].starts_with(separator) {
                break;
            }
            position += separator.len_utf8();
        }
        position = text.len() - text[position..].trim_start_matches(['\r', '\n']).len();
        if cells.iter().any(|cell| !cell.value.is_empty()) {
            rows.push(Row { line, cells });
        }
        line += text[start..position].matches('\n').count().max(1);
    }
    Ok(rows)
}

fn cell_at(text: &str, start: usize, separator: char) -> Option<Cell> {
    let mut rest = text[start..].trim_start_matches(' ');
    let mut value = String::new();
    // Two quotes within quotes stand for one.
    while let Some(inside) = rest.strip_prefix('"') {
        let (part, after) = inside.split_once('"')?;
        value += part;
        if after.starts_with('"') {
            value.push('"');
        }
        rest = after;
    }
    let length = rest.find([separator, '\r', '\n']).unwrap_or(rest.len());
    value += &rest[..length];
    Some(Cell {
        span: start..text.len() - rest.len() + length,
        value: value.trim().into(),
    })
}
