//! Reads the rows of an Excel workbook.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use bytesize::ByteSize;
use calamine::{DataType, Dimensions, Reader, SheetVisible, Xlsx, XlsxError};
use mazearena_text::printable;
use zip::ZipArchive;

use super::row::RosterRow;

/// The most that a workbook may expand to.
const MAX_BYTES: u64 = 64 << 20;
/// Cells further right, and rows further down, are too many for a roster.
const MAX_COLUMNS: usize = 200;
const MAX_MERGED_ROWS: usize = 500;
const MAX_ROWS: usize = 50_000;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    let is_old_workbook = bytes.starts_with(b"\xd0\xcf\x11\xe0");
    bytes.starts_with(b"PK\x03\x04") || is_old_workbook
}

/// The rows of the first visible sheet that has any.
pub(super) fn read_rows(bytes: &[u8]) -> Result<Vec<RosterRow>, String> {
    let unreadable = |error: &dyn std::fmt::Display| {
        format!(
            "this can't be read as an .xlsx workbook ({}); save it as .xlsx or CSV, with no password",
            printable(&error.to_string(), 200)
        )
    };
    if expanded_size(bytes).map_err(|error| unreadable(&error))? > MAX_BYTES {
        let limit = ByteSize(MAX_BYTES);
        return Err(format!("the workbook expands past the limit of {limit}"));
    }
    let rows = first_rows(bytes).map_err(|error| unreadable(&error))?;
    if rows.len() > MAX_ROWS {
        return Err(format!("a roster may have at most {MAX_ROWS} rows"));
    }
    Ok(rows)
}

/// It stops counting once it is past the limit.
fn expanded_size(bytes: &[u8]) -> io::Result<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0;
    for index in 0..archive.len() {
        let room = (MAX_BYTES + 1).saturating_sub(size);
        size += io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}

fn first_rows(bytes: &[u8]) -> Result<Vec<RosterRow>, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    for sheet in sheets {
        let merged = workbook.merge_cells_by_sheet_name(&sheet.name)?;
        // Cell by cell, since one stray cell far away would make a whole range enormous.
        let mut reader = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        while let Some(cell) = reader.next_cell()?
            && rows.len() <= MAX_ROWS
        {
            let (row, column) = cell.get_position();
            let column = column as usize;
            let text = cell.get_value().as_string().unwrap_or_default();
            if column < MAX_COLUMNS && !text.trim().is_empty() {
                let cells = rows.entry(row).or_default();
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = text.trim().into();
            }
        }
        for area in merged.iter().take(MAX_ROWS) {
            fill_down(&mut rows, area);
        }
        if !rows.is_empty() {
            let numbered = |(row, cells)| RosterRow {
                line: row as usize + 1,
                cells,
            };
            return Ok(rows.into_iter().map(numbered).collect());
        }
    }
    Ok(Vec::new())
}

/// A team's cell is often merged down over its members' rows, and only the top one has the text.
fn fill_down(rows: &mut BTreeMap<u32, Vec<String>>, area: &Dimensions) {
    let (top, column) = (area.start.0, area.start.1 as usize);
    let Some(text) = rows.get(&top).and_then(|cells| cells.get(column)).cloned() else {
        return;
    };
    for (_, cells) in rows
        .range_mut(top..=area.end.0.max(top))
        .take(MAX_MERGED_ROWS)
    {
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column].clone_from(&text);
    }
}
