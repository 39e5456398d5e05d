//! Reads a roster from a spreadsheet's CSV.

use std::collections::BTreeSet;
use std::path::Path;

use mazearena_league::event::MAX_TEAMS;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_text::{BadInput, printable};

/// The headings that can hold a team's id, and those that can hold its name, best first.
const IDS: [&str; 6] = ["teamid", "id", "team", "group", "teamname", "name"];
const NAMES: [&str; 5] = ["teamname", "name", "displayname", "team", "group"];

/// Those that are surely about the team.
const TEAMS: [&str; 4] = ["teamid", "team", "group", "teamname"];

/// A row that is not blank: its line, and its cells.
type Row = (u64, Vec<String>);

fn rows(path: &Path, text: &str) -> Result<Vec<Row>, BadInput> {
    let lines_with = |separator: &u8| {
        text.lines()
            .filter(|line| line.as_bytes().contains(separator))
            .count()
    };
    let separator = [b',', b';', b'\t']
        .into_iter()
        .max_by_key(lines_with)
        .filter(|found| lines_with(found) > 0);
    // People type a space before an opening quote, which would make the quote part of the cell.
    let mark = char::from(separator.unwrap_or(b','));
    let text = &text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator.unwrap_or(b','));
    let mut rows = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| BadInput::at(path, error))?;
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        if record.iter().any(|cell| cell.contains('\n'))
            && text[start..].matches('"').count() % 2 == 1
        {
            return Err(BadInput::at(
                path,
                format!("line {line}: a cell runs over several lines; is a quote left open?"),
            ));
        }
        let is_remark = record.get(0).is_some_and(|first| {
            first.starts_with("sep=")
                || first.starts_with("```")
                || first.starts_with('#') && first.len() > 1
        });
        if !is_remark && record.iter().any(|cell| !cell.is_empty()) {
            rows.push((line, record.iter().map(String::from).collect()));
        }
    }
    Ok(rows)
}

fn column(cells: &[String], headings: &[&str]) -> Option<usize> {
    let plain = |cell: &String| cell.to_lowercase().replace([' ', '_', '-'], "");
    headings
        .iter()
        .find_map(|heading| cells.iter().position(|cell| plain(cell) == *heading))
}

/// Each team's id and name. Without headings, those are the first two columns.
pub fn parse(path: &Path, text: &str) -> Result<Vec<(String, String)>, BadInput> {
    let rows = rows(path, text)?;
    // A title may stand above the headings.
    let headings = rows
        .iter()
        .take(5)
        .enumerate()
        .find_map(|(index, (_, cells))| {
            column(cells, &IDS).map(|id| (index + 1, id, column(cells, &NAMES).unwrap_or(id)))
        });
    let (first, mut id_column, mut name_column) = headings.unwrap_or((0, 0, 1));
    // With a row for each student, a plain `id` or `name` is the student's.
    if let Some(headings) = first.checked_sub(1).map(|index| &rows[index].1)
        && let Some(team) = column(headings, &TEAMS)
        && rows[first..]
            .iter()
            .map(|(_, cells)| cells.get(team))
            .collect::<BTreeSet<_>>()
            .len()
            < rows.len() - first
    {
        id_column = team;
        name_column = column(headings, &["teamname", "displayname"]).unwrap_or(team);
    }
    let mut teams: Vec<(u64, String, String)> = Vec::new();
    for (line, cells) in &rows[first..] {
        let refuse = |cause: String| Err(BadInput::at(path, format!("line {line}: {cause}")));
        let id = cells.get(id_column).map_or("", String::as_str);
        let name = printable(
            cells
                .get(name_column)
                .filter(|name| !name.is_empty())
                .map_or(id, String::as_str),
            MAX_NAME,
        );
        if id.is_empty() {
            return refuse(format!("column {} has no id", id_column + 1));
        }
        if printable(id, MAX_NAME) != id || id.contains(['/', '\\', ':']) || id.starts_with('.') {
            return refuse(format!(
                "`{}` can't be an id, which is like a folder's name: up to {MAX_NAME} characters, no / \\ or :, and no . first",
                printable(id, 80)
            ));
        }
        match teams
            .iter()
            .find(|(_, other, _)| other.to_lowercase() == id.to_lowercase())
        {
            Some((_, other, known)) if other == id && *known == name => {}
            Some((earlier, other, known)) => {
                return refuse(format!(
                    "`{id}` is `{name}` here, but `{other}` is `{known}` on line {earlier}; give each team one row"
                ));
            }
            None if teams.len() == MAX_TEAMS => {
                return refuse(format!("a roster may have at most {MAX_TEAMS} teams"));
            }
            None => teams.push((*line, id.into(), name)),
        }
    }
    if teams.is_empty() {
        return Err(BadInput::at(
            path,
            "there are no teams; write the headings `id,name` and a row for each",
        ));
    }
    Ok(teams.into_iter().map(|(_, id, name)| (id, name)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(String, String)>, String> {
        parse(Path::new("roster.csv"), text).map_err(|error| error.0)
    }

    #[test]
    fn rosters_as_people_save_them_read_alike() {
        for text in [
            "id,name\nt1,Ada's\nt2,Bé\n",
            "t1,Ada's\nt2,Bé",
            "id,name,members\nt1, \"Ada's\",\"Ada\nGrace\"\nt2,Bé,\n",
            "```csv\nid,name\nt1,Ada's\nt2,Bé\n```",
            "sep=;\nID;Name\nt1;Ada's\n;\n\nt2;Bé\n",
            "Class of 2027,,\n\nEmail,Team Name,Team ID\na@x,Ada's,t1\nb@x,Ada's,t1\nc@x,\"Bé\",t2\n",
            "team\tname \n t1\tAda's\t\nt2 \tBé\n",
        ] {
            assert_eq!(
                read(text),
                Ok(vec![
                    ("t1".into(), "Ada's".into()),
                    ("t2".into(), "Bé".into())
                ]),
                "{text:?}"
            );
        }
    }

    #[test]
    fn a_row_for_each_student_gives_the_teams() {
        for headings in ["ID,Name,Team", "Student ID,Name,Group"] {
            let teams = read(&format!("{headings}\n1,Ada,red\n2,Bé,blue\n3,Cy,red"));
            assert_eq!(
                teams,
                Ok(["red", "blue"]
                    .map(|team| (team.into(), team.into()))
                    .into())
            );
        }
    }

    #[test]
    fn mistakes_are_placed() {
        for (text, expected) in [
            (
                "id,name\nt1,A\n\nT1,B",
                "line 4: `T1` is `B` here, but `t1` is `A` on line 2",
            ),
            ("id,name\n../x,A", "line 2: `../x` can't be an id"),
            (
                "id,name\nhouse:random,A",
                "line 2: `house:random` can't be an id",
            ),
            ("id,name\n,A", "line 2: column 1 has no id"),
            (
                "id,name\nt1,\"A\nt2,B",
                "line 2: a cell runs over several lines",
            ),
            ("id,name\n", "there are no teams"),
        ] {
            assert!(
                read(text).unwrap_err().contains(expected),
                "{text:?} gave {:?}",
                read(text)
            );
        }
    }
}
