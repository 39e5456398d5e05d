//! CSV on stdout, in which users' text stays text.

use std::io;
use std::io::Stdout;

use serde::Serialize;
use serde_json::Value;

/// Writes rows as they come.
pub struct Spreadsheet {
    writer: csv::Writer<Stdout>,
    has_headings: bool,
}

/// `text` in a form that a spreadsheet will not run as a formula.
pub fn text_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text_cell(text),
        other => other.to_string(),
    }
}

/// Keeps a closed pipe recognisable.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

impl Spreadsheet {
    pub fn new() -> Spreadsheet {
        Spreadsheet {
            writer: csv::Writer::from_writer(io::stdout()),
            has_headings: false,
        }
    }

    /// Writes a flat object. The first one's keys are the headings.
    pub fn row(&mut self, row: &Value) -> io::Result<()> {
        let fields = || row.as_object().into_iter().flatten();
        if !self.has_headings {
            self.has_headings = true;
            self.writer
                .write_record(fields().map(|(key, _)| key))
                .map_err(as_io)?;
        }
        self.writer
            .write_record(fields().map(|(_, value)| cell(value)))
            .map_err(as_io)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }

    pub fn print(rows: &[impl Serialize]) -> io::Result<()> {
        let mut sheet = Spreadsheet::new();
        for row in rows {
            sheet.row(&serde_json::to_value(row)?)?;
        }
        sheet.finish()
    }
}

impl Default for Spreadsheet {
    fn default() -> Spreadsheet {
        Spreadsheet::new()
    }
}
