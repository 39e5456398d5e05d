//! Columns of text for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A table for a terminal. A heading that starts with `>` is of a column set to the right.
pub struct Columns {
    is_right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Columns {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Columns {
        let mut is_right_aligned = Vec::new();
        let mut first_row = Vec::new();
        for heading in headings {
            let heading = heading.as_ref();
            is_right_aligned.push(heading.starts_with('>'));
            first_row.push(heading.trim_start_matches('>').to_owned());
        }
        Columns {
            is_right_aligned,
            rows: vec![first_row],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    fn width_of(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = 0..self.is_right_aligned.len();
        let widths: Vec<usize> = columns
            .clone()
            .map(|column| self.width_of(column))
            .collect();
        for row in &self.rows {
            let mut cells = Vec::new();
            for (column, cell) in columns.clone().zip(row) {
                let padding = " ".repeat(widths[column] - cell.width());
                if self.is_right_aligned[column] {
                    cells.push(format!("{padding}{cell}"));
                } else {
                    cells.push(format!("{cell}{padding}"));
                }
            }
            writeln!(out, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
