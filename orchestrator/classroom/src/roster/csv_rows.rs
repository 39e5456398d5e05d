//! Splits a roster's text into rows of cells, however a spreadsheet or a person wrote it.

use std::path::Path;

use csv::StringRecord;
use mazearena_text::BadInput;

use super::row::RosterRow;

pub(super) fn read_rows(path: &Path, text: &str) -> Result<Vec<RosterRow>, BadInput> {
    let separator = guess_separator(text);
    let text = &remove_spaces_before_quotes(text, char::from(separator));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator)
        .from_reader(text.as_bytes());

    let mut rows = Vec::new();
    let mut line = 1;
    let mut previous_start = 0;
    let mut quotes_left = text.matches('"').count();
    for record in reader.records() {
        let record = record.map_err(|error| BadInput::at(path, error))?;
        let start = start_of(&record, text);
        line += text[previous_start..start].matches('\n').count();
        quotes_left -= text[previous_start..start].matches('"').count();
        previous_start = start;
        if has_open_quote(&record, quotes_left) {
            let cause =
                format!("line {line}: a cell runs over several lines; is a quote left open?");
            return Err(BadInput::at(path, cause));
        }
        let is_blank = record.iter().all(str::is_empty);
        if !is_blank && !is_remark(&record) {
            let cells = record.iter().map(String::from).collect();
            rows.push(RosterRow { line, cells });
        }
    }
    Ok(rows)
}

/// The separator that is on the most lines. On a tie, a tab beats a semicolon, which beats a comma.
pub(crate) fn guess_separator(text: &str) -> u8 {
    let mut best = b',';
    let mut most_lines = 1;
    for separator in [b',', b';', b'\t'] {
        let lines = text
            .lines()
            .filter(|line| line.as_bytes().contains(&separator))
            .count();
        if lines >= most_lines {
            best = separator;
            most_lines = lines;
        }
    }
    best
}

/// People type a space before an opening quote, which would make the quote part of the cell.
fn remove_spaces_before_quotes(text: &str, separator: char) -> String {
    text.replace(&format!("{separator} \""), &format!("{separator}\""))
}

/// The offset of a record's first byte. The reader's own position is before any blank lines.
fn start_of(record: &StringRecord, text: &str) -> usize {
    let position = record
        .position()
        .map_or(0, |position| position.byte() as usize);
    text.len() - text[position..].trim_start_matches('\n').len()
}

/// `quotes_left` counts the quotation marks from the record to the end of the file.
fn has_open_quote(record: &StringRecord, quotes_left: usize) -> bool {
    let spans_lines = record.iter().any(|cell| cell.contains('\n'));
    spans_lines && quotes_left % 2 == 1
}

/// Excel's `sep=` line, a Markdown fence or a comment. A lone `#` is a column's heading.
fn is_remark(record: &StringRecord) -> bool {
    let first = record.get(0).unwrap_or_default();
    let is_comment = first.starts_with('#') && first != "#";
    is_comment || first.starts_with("sep=") || first.starts_with("```")
}
