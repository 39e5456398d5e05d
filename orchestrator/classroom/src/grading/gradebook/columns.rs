//! Finds the columns of a platform's export: the one for the marks, and those that say who a row
//! is.

use mazearena_league::store::Student;
use mazearena_text::printable;

use super::cells::Row;
use crate::roster::headings::{self, Headings};

/// How far down the headings may be.
const MAX_ROWS_ABOVE: usize = 20;
/// The most characters of a heading, and the most headings, that an error shows.
const MAX_SHOWN: usize = 100;

/// Where a row says who its student is.
pub(super) struct StudentColumns {
    name: Vec<usize>,
    ids: Vec<usize>,
    email: Option<usize>,
}

impl StudentColumns {
    /// Under headings in another language, an address is known by its `@`.
    pub fn under(headings: &Row, below: &[Row]) -> StudentColumns {
        let found = Headings::of(&headings.values());
        let name = found.students_name();
        let has_address = |&column: &usize| {
            let mut values = below.iter().filter_map(|row| row.value(column));
            values.next().is_some_and(|value| value.contains('@'))
        };
        StudentColumns {
            name,
            ids: found
                .all("id")
                .chain(found.all(headings::STUDENT_ID))
                .collect(),
            email: found
                .find(headings::EMAIL)
                .or((0..headings.cells.len()).find(has_address)),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &usize> {
        self.name.iter().chain(&self.ids).chain(&self.email)
    }

    pub fn student(&self, row: &Row) -> Student {
        let value = |column: &usize| row.value(*column).map(String::from);
        let parts: Vec<String> = self.name.iter().filter_map(value).collect();
        Student {
            name: parts.join(" "),
            other_ids: self.ids.iter().filter_map(value).collect(),
            email: self.email.as_ref().and_then(value),
            ..Student::default()
        }
    }
}

/// A heading without what a platform adds to an assignment's title: Moodle's
/// ` (Real)`, Canvas's ` (123)`, and Blackboard's ` [Total Pts: 10] |664617`.
fn title_in(heading: &str) -> &str {
    let end = heading
        .rfind(" [")
        .or(heading.rfind(" ("))
        .or(heading.rfind('（'))
        .or(heading.rfind('|'));
    heading[..end.unwrap_or(heading.len())].trim()
}

/// The index of the row of headings, and the column that is `wanted`.
pub(super) fn find_column(rows: &[Row], wanted: &str) -> Result<(usize, usize), String> {
    let wanted = wanted.trim();
    let is_exact = |heading: &str| heading == wanted;
    let is_title = |heading: &str| {
        let title = title_in(heading);
        // Moodle puts the kind of activity first, in the user's language.
        let without_kind = title.split_once(": ").map_or(title, |(_, rest)| rest);
        [heading, title, without_kind]
            .iter()
            .any(|text| text.to_lowercase() == wanted.to_lowercase())
    };
    let shown = printable(wanted, MAX_SHOWN);
    // A title may stand alone above the headings.
    let candidates = || {
        rows.iter()
            .take(MAX_ROWS_ABOVE)
            .enumerate()
            .filter(|(_, row)| filled_cells(row) > 1)
    };
    for (index, row) in candidates() {
        for test in [&is_exact as &dyn Fn(&str) -> bool, &is_title] {
            let columns =
                (0..row.cells.len()).filter(|&column| row.value(column).is_some_and(test));
            match columns.collect::<Vec<_>>()[..] {
                [] => {}
                [column] => return Ok((index, column)),
                _ => {
                    return Err(format!(
                        "line {}: several columns are called `{shown}`; give one's whole heading: {}",
                        row.line,
                        list_headings(row)
                    ));
                }
            }
        }
    }
    match candidates().next() {
        Some((_, row)) => Err(format!(
            "no column is called `{shown}`; add the assignment on the platform and export again, or \
             give one of these headings: {}",
            list_headings(row)
        )),
        None => Err("it has no row of headings".into()),
    }
}

fn filled_cells(row: &Row) -> usize {
    row.cells
        .iter()
        .filter(|cell| !cell.value.is_empty())
        .count()
}

fn list_headings(row: &Row) -> String {
    let quoted = |heading: &String| format!("`{}`", printable(heading, MAX_SHOWN));
    let headings: Vec<String> = row.values().iter().take(MAX_SHOWN).map(quoted).collect();
    headings.join(", ")
}
