//! Finds which rows and columns of a roster hold the teams and their students.

use std::collections::BTreeSet;

use mazearena_text::{printable, unknown};

use super::headings::{self, Headings, plain};
use super::row::RosterRow;

/// A title may stand above the headings, so they are looked for in this many rows.
const MAX_HEADING_ROW: usize = 5;
const MAX_HEADING: usize = 40;
const HOW_TO_NAME: &str =
    "name the teams' column with --team-column, or give it the heading `team`";

/// What one row of a roster stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowIs {
    Team,
    /// A student, beside the name of their team.
    Member,
    /// A student who plays alone.
    TeamOfOne,
}

/// Where a roster's teams are. Everything counts from 0.
pub(super) struct Layout {
    pub row_is: RowIs,
    /// Empty if there are none.
    pub headings: Vec<String>,
    pub first_row: usize,
    pub team_id: usize,
    pub team_name: Option<usize>,
    pub student: StudentColumns,
    /// The columns that name a team's members.
    pub members: Vec<usize>,
}

/// Where a row has a student's details.
#[derive(Default)]
pub(super) struct StudentColumns {
    /// The parts of the name, in order.
    pub name: Vec<usize>,
    /// Best first.
    pub ids: Vec<usize>,
    pub username: Option<usize>,
    pub number: Option<usize>,
    pub email: Option<usize>,
    pub role: Option<usize>,
}

impl StudentColumns {
    fn under(found: &Headings) -> StudentColumns {
        let name = found.students_name();
        StudentColumns {
            name,
            ids: found
                .all("id")
                .chain(found.all(headings::STUDENT_ID))
                .collect(),
            username: found.find(headings::USERNAME),
            number: found.find(headings::STUDENT_NUMBER),
            email: found.find(headings::EMAIL),
            role: found.find(headings::ROLE),
        }
    }

    /// Under headings in another language, an address is known by its `@`, and the name is taken to
    /// be the words that come before any address or number.
    fn fill_in_by_content(&mut self, rows: &[RosterRow], team_column: usize) {
        let Some(first) = rows.first() else {
            return;
        };
        let cells = || {
            first
                .cells
                .iter()
                .enumerate()
                .filter(|(column, _)| *column != team_column)
        };
        let address = cells().find(|(_, cell)| cell.contains('@'));
        self.email = self.email.or(address.map(|(column, _)| column));
        if self.name.is_empty() && self.ids.is_empty() {
            let words = cells()
                .skip_while(|(_, cell)| is_data(cell))
                .take_while(|(_, cell)| !is_data(cell));
            self.name = words.take(2).map(|(column, _)| column).collect();
        }
    }
}

impl Layout {
    pub fn of(rows: &[RosterRow], team_column: Option<&str>) -> Result<Layout, String> {
        let top = &rows[..rows.len().min(MAX_HEADING_ROW)];
        if let Some(heading) = team_column {
            return Layout::with_named_column(rows, top, heading);
        }
        // Of rows with as many known headings, the first is taken.
        let known_in = |index: &usize| Headings::of(&top[*index].cells).known();
        match (0..top.len()).rev().max_by_key(known_in) {
            Some(index) if known_in(&index) > 0 => Layout::with_headings_in(rows, index),
            _ if has_unknown_headings(rows) => Err(cannot_tell(&rows[0])),
            _ => Ok(Layout {
                row_is: RowIs::Team,
                headings: Vec::new(),
                first_row: 0,
                team_id: 0,
                team_name: Some(1),
                student: StudentColumns::default(),
                members: Vec::new(),
            }),
        }
    }

    fn with_named_column(
        rows: &[RosterRow],
        top: &[RosterRow],
        heading: &str,
    ) -> Result<Layout, String> {
        let is_it = |cell: &String| {
            cell == heading || (!plain(cell).is_empty() && plain(cell) == plain(heading))
        };
        for (index, row) in top.iter().enumerate() {
            if let Some(column) = row.cells.iter().position(is_it) {
                let mut layout = Layout::of_students(rows, index, RowIs::Member, column);
                layout.student.name.retain(|&other| other != column);
                layout
                    .student
                    .fill_in_by_content(&rows[index + 1..], column);
                return Ok(layout);
            }
        }
        let widest = top.iter().rev().max_by_key(|row| row.cells.len());
        let known: Vec<String> = widest.map(shown_cells).unwrap_or_default();
        Err(unknown("column", heading, known.iter().map(String::as_str)))
    }

    fn with_headings_in(rows: &[RosterRow], index: usize) -> Result<Layout, String> {
        let found = Headings::of(&rows[index].cells);
        let below = &rows[index + 1..];
        let about_students = [
            headings::FULL_NAME,
            headings::FIRST_NAME,
            headings::LAST_NAME,
            headings::STUDENT_ID,
        ];
        let names_students = about_students.iter().any(|list| found.find(list).is_some());
        let is_used = |column: &usize| below.iter().any(|row| row.cell(*column).is_some());

        let team = found.all(headings::TEAM).find(is_used);
        let has_email = found.find(headings::EMAIL).is_some();
        let has_name = found.find("name").is_some();
        let is_of_members = |column: &usize| {
            names_students
                || has_repeats(below, *column)
                || (has_email && has_name && found.find("teamid").is_none())
        };
        let students_team = found.all(headings::STUDENTS_TEAM).find(is_used);
        let like_team = found
            .all_that(headings::ends_like_team)
            .find(|&column| has_repeats(below, column));
        if let Some(column) = team.filter(is_of_members).or(students_team).or(like_team) {
            return Ok(Layout::of_students(rows, index, RowIs::Member, column));
        }

        let student = StudentColumns::under(&found);
        let own_id = student
            .ids
            .iter()
            .chain(&student.email)
            .chain(&student.name)
            .copied()
            .find(is_used);
        let team_id = found.find(headings::ROW_ID);
        match (own_id, team_id) {
            (Some(column), _) if names_students => {
                Ok(Layout::of_students(rows, index, RowIs::TeamOfOne, column))
            }
            (_, Some(team_id)) => Ok(Layout {
                row_is: RowIs::Team,
                headings: rows[index].cells.clone(),
                first_row: index + 1,
                team_id,
                team_name: found.find(headings::ROW_NAME),
                student,
                members: found.all_that(headings::lists_members).collect(),
            }),
            _ => Err(cannot_tell(&rows[index])),
        }
    }

    fn of_students(
        rows: &[RosterRow],
        heading_row: usize,
        row_is: RowIs,
        team_id: usize,
    ) -> Layout {
        let found = Headings::of(&rows[heading_row].cells);
        Layout {
            row_is,
            headings: rows[heading_row].cells.clone(),
            first_row: heading_row + 1,
            team_id,
            team_name: found.find(headings::TEAM_NAME).filter(|&column| {
                let names_a_team = Headings::of(&rows[heading_row].cells[team_id..=team_id]);
                column != team_id && names_a_team.known() > 0 && row_is == RowIs::Member
            }),
            student: StudentColumns::under(&found),
            members: Vec::new(),
        }
    }

    /// Whether a cell of the teams' column may list several groups.
    pub fn lists_groups(&self) -> bool {
        Headings::of(&self.headings).find(headings::LIST_OF_GROUPS) == Some(self.team_id)
    }

    /// A sentence that says what was understood.
    pub fn describe(&self) -> String {
        let Some(heading) = self.headings.get(self.team_id) else {
            return "There are no headings, so each row is a team's id and its name.".into();
        };
        let heading = printable(heading, MAX_HEADING);
        match self.row_is {
            RowIs::Team if self.student.email.is_some() => format!(
                "Each row is a team, with its id under `{heading}`. If each is a student, {HOW_TO_NAME}."
            ),
            RowIs::Team => format!("Each row is a team, with its id under `{heading}`."),
            RowIs::Member => format!("Each row is a student, with the team under `{heading}`."),
            RowIs::TeamOfOne => format!(
                "No column has teams, so each student is a team, with its id under `{heading}`. If \
                 that is wrong, {HOW_TO_NAME}."
            ),
        }
    }
}

fn shown_cells(row: &RosterRow) -> Vec<String> {
    let cells = row.cells.iter().filter(|cell| !cell.is_empty()).take(20);
    cells.map(|cell| printable(cell, MAX_HEADING)).collect()
}

fn cannot_tell(headings: &RosterRow) -> String {
    format!(
        "line {}: can't tell which of these columns has the teams: {}; {HOW_TO_NAME}",
        headings.line,
        shown_cells(headings).join(", ")
    )
}

/// Whether the first row is unlike those below it, as headings are, or those below have a value
/// twice, as a row for each student does.
fn has_unknown_headings(rows: &[RosterRow]) -> bool {
    let [first, below @ ..] = rows else {
        return false;
    };
    let is_data_below = |column: usize| {
        let has_data = |row: &RosterRow| row.cell(column).is_some_and(is_data);
        below.len() > 1 && below.iter().all(has_data)
    };
    let has_repeats_below = |column: usize| column < 2 && has_repeats(below, column);
    !first.cells.iter().any(|cell| is_data(cell))
        && (0..first.cells.len()).any(|column| is_data_below(column) || has_repeats_below(column))
}

/// Whether a cell has a number or an address, as no heading does.
fn is_data(cell: &str) -> bool {
    cell.contains(|symbol: char| symbol == '@' || symbol.is_ascii_digit())
}

fn has_repeats(rows: &[RosterRow], column: usize) -> bool {
    let values: Vec<&str> = rows.iter().filter_map(|row| row.cell(column)).collect();
    BTreeSet::from_iter(&values).len() < values.len()
}
