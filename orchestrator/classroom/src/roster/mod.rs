//! Reads a roster from a spreadsheet's CSV.

mod layout;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use mazearena_league::event::MAX_TEAMS;
use mazearena_league::store::NewTeam;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_text::{BadInput, printable};

use self::layout::RosterLayout;
use self::rows::{RosterRow, read_rows};

/// A team as one row of a roster gives it.
struct ListedTeam {
    line: usize,
    id: String,
    name: String,
}

/// Each team's id and name. Without headings, those are the first two columns.
pub fn parse(path: &Path, text: &str) -> Result<Vec<NewTeam>, BadInput> {
    let rows = read_rows(path, text)?;
    let layout = RosterLayout::of(&rows);
    let mut teams = Vec::new();
    for row in &rows[layout.first_team_row..] {
        let at_line = |cause| BadInput::at(path, format!("line {}: {cause}", row.line));
        let team = read_team(row, &layout).map_err(at_line)?;
        add_team(&mut teams, team).map_err(at_line)?;
    }
    if teams.is_empty() {
        let cause = "there are no teams; write the headings `id,name` and a row for each";
        return Err(BadInput::at(path, cause));
    }
    let new_team = |team: ListedTeam| NewTeam {
        id: team.id,
        name: team.name,
    };
    Ok(teams.into_iter().map(new_team).collect())
}

fn read_team(row: &RosterRow, layout: &RosterLayout) -> Result<ListedTeam, String> {
    let id = row.cells.get(layout.id_column).map_or("", String::as_str);
    if id.is_empty() {
        return Err(format!("column {} has no id", layout.id_column + 1));
    }
    if !could_name_a_folder(id) {
        return Err(format!(
            "`{}` can't be an id, which is like a folder's name: \
             up to {MAX_NAME} characters, no / \\ or :, and no . first",
            printable(id, 80)
        ));
    }
    let name = match row.cells.get(layout.name_column) {
        Some(name) if !name.is_empty() => name,
        _ => id,
    };
    Ok(ListedTeam {
        line: row.line,
        id: id.into(),
        name: printable(name, MAX_NAME),
    })
}

fn could_name_a_folder(id: &str) -> bool {
    printable(id, MAX_NAME) == id && !id.contains(['/', '\\', ':']) && !id.starts_with('.')
}

/// A team may have several rows, as it does with one for each student, if they all agree.
fn add_team(teams: &mut Vec<ListedTeam>, team: ListedTeam) -> Result<(), String> {
    let lowercase_id = team.id.to_lowercase();
    if let Some(earlier) = teams
        .iter()
        .find(|other| other.id.to_lowercase() == lowercase_id)
    {
        if earlier.id == team.id && earlier.name == team.name {
            return Ok(());
        }
        return Err(format!(
            "`{}` is `{}` here, but `{}` is `{}` on line {}; give each team one row",
            team.id, team.name, earlier.id, earlier.name, earlier.line
        ));
    }
    if teams.len() == MAX_TEAMS {
        return Err(format!("a roster may have at most {MAX_TEAMS} teams"));
    }
    teams.push(team);
    Ok(())
}
