//! Finds which rows and columns of a roster hold the teams.

use std::collections::BTreeSet;

use super::rows::RosterRow;

/// The headings that can hold a team's id, best first.
const ID_HEADINGS: [&str; 6] = ["teamid", "id", "team", "group", "teamname", "name"];
/// The headings that can hold a team's name, best first.
const NAME_HEADINGS: [&str; 5] = ["teamname", "name", "displayname", "team", "group"];
/// Those that are surely about the team, and not about a student.
const TEAM_ID_HEADINGS: [&str; 4] = ["teamid", "team", "group", "teamname"];
const TEAM_NAME_HEADINGS: [&str; 2] = ["teamname", "displayname"];
/// A title may stand above the headings, so they are looked for in this many rows.
const MAX_HEADING_ROW: usize = 5;

/// Where a roster's teams are. Everything counts from 0.
pub(super) struct RosterLayout {
    pub first_team_row: usize,
    pub id_column: usize,
    pub name_column: usize,
}

impl RosterLayout {
    /// Without headings, the id and the name are the first two columns.
    pub fn of(rows: &[RosterRow]) -> RosterLayout {
        (0..rows.len().min(MAX_HEADING_ROW))
            .find_map(|index| RosterLayout::with_headings_in(rows, index))
            .unwrap_or(RosterLayout {
                first_team_row: 0,
                id_column: 0,
                name_column: 1,
            })
    }

    fn with_headings_in(rows: &[RosterRow], heading_row: usize) -> Option<RosterLayout> {
        let headings = &rows[heading_row];
        let first_team_row = heading_row + 1;
        let mut id_column = find_column(headings, &ID_HEADINGS)?;
        let mut name_column = find_column(headings, &NAME_HEADINGS);
        // With a row for each student, a plain `id` or `name` is the student's.
        if let Some(team_column) = find_column(headings, &TEAM_ID_HEADINGS)
            && has_repeats(&rows[first_team_row..], team_column)
        {
            id_column = team_column;
            name_column = find_column(headings, &TEAM_NAME_HEADINGS);
        }
        Some(RosterLayout {
            first_team_row,
            id_column,
            name_column: name_column.unwrap_or(id_column),
        })
    }
}

/// The column of the first of `wanted` that `headings` has, whatever its case and spacing.
fn find_column(headings: &RosterRow, wanted: &[&str]) -> Option<usize> {
    let plain: Vec<String> = headings
        .cells
        .iter()
        .map(|cell| cell.to_lowercase().replace([' ', '_', '-'], ""))
        .collect();
    wanted
        .iter()
        .find_map(|heading| plain.iter().position(|cell| cell == heading))
}

fn has_repeats(rows: &[RosterRow], column: usize) -> bool {
    let values: BTreeSet<_> = rows.iter().map(|row| row.cells.get(column)).collect();
    values.len() < rows.len()
}
