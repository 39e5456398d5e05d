//! Columns of text for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A table. A heading that starts with `>` is of a column set to the right.
pub struct Columns {
    is_right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Columns {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Columns {
        let (is_right, headings) = headings
            .into_iter()
            .map(|heading| {
                (
                    heading.as_ref().starts_with('>'),
                    heading.as_ref().trim_start_matches('>').to_owned(),
                )
            })
            .unzip();
        Columns {
            is_right,
            rows: vec![headings],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .max()
        };
        let widths: Vec<usize> = (0..self.is_right.len()).filter_map(width).collect();
        for row in &self.rows {
            let cells =
                row.iter()
                    .zip(&widths)
                    .zip(&self.is_right)
                    .map(|((cell, width), &is_right)| {
                        let padding = " ".repeat(width - cell.width());
                        if is_right {
                            padding + cell
                        } else {
                            format!("{cell}{padding}")
                        }
                    });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
