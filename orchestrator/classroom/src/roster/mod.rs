//! Reads a roster, as a person writes it or as a learning platform exports it.

mod csv_rows;
pub(crate) mod headings;
mod layout;
mod row;
mod teams;
#[cfg(test)]
mod tests;
mod workbook;

use std::fs::File;
use std::path::Path;

use mazearena_league::store::NewTeam;
use mazearena_text::{BadInput, count, read_at_most, text_of};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::csv_rows::guess_separator;
use self::layout::Layout;
use self::teams::TeamList;
pub(crate) use self::teams::as_team_id;

/// The largest roster. A gradebook has a column for every assignment.
pub(crate) const MAX_BYTES: u64 = 8 << 20;

/// What a roster's file holds.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Roster {
    pub teams: Vec<NewTeam>,
    /// Sentences that say how the file was read, and which rows were left out.
    pub notes: Vec<String>,
}

/// Reads a CSV or `.xlsx` file. `team_column` is the heading above the teams, if the user named it.
pub fn read(path: &Path, team_column: Option<&str>) -> Result<Roster, BadInput> {
    let bytes = File::open(path)
        .and_then(|file| read_at_most(file, MAX_BYTES))
        .map_err(|error| BadInput::at(path, error))?;
    parse(path, &bytes, team_column)
}

/// The same, for the `bytes` of the file at `path`.
pub fn parse(path: &Path, bytes: &[u8], team_column: Option<&str>) -> Result<Roster, BadInput> {
    let in_file = |cause| BadInput::at(path, cause);
    let rows = if workbook::is_workbook(bytes) {
        workbook::read_rows(bytes).map_err(in_file)?
    } else {
        csv_rows::read_rows(path, &text_of(path, bytes)?)?
    };
    let layout = Layout::of(&rows, team_column).map_err(in_file)?;
    let mut list = TeamList::new(&layout, &rows[layout.first_row..]);
    for row in &rows[layout.first_row..] {
        list.add(row)
            .map_err(|cause| in_file(format!("line {}: {cause}", row.line)))?;
    }
    let (teams, left_out) = list.finish();
    if teams.is_empty() {
        let cause = "there are no teams; write the headings `id,name` and a row for each";
        return Err(in_file(cause.into()));
    }
    let students: usize = teams.iter().map(|team| team.members.len()).sum();
    let summary = format!(
        "Read {} and {}. {}",
        count(teams.len(), "team"),
        count(students, "student"),
        layout.describe()
    );
    Ok(Roster {
        teams,
        notes: [vec![summary], left_out].concat(),
    })
}
