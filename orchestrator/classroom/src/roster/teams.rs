//! Gathers a roster's rows into teams.

use std::collections::BTreeMap;

use mazearena_league::event::MAX_TEAMS;
use mazearena_league::store::{NewTeam, Student};
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_text::printable;
use unicode_normalization::UnicodeNormalization;

use super::headings::plain;
use super::layout::{Layout, RowIs};
use super::row::RosterRow;

const MAX_FOLDER_NAME_BYTES: usize = 255;
const MAX_DETAIL: usize = 200;
const MAX_MEMBERS: usize = 500;
const MAX_NOTES: usize = 50;
/// What a spreadsheet's sums are labelled, as [`plain`] gives it.
const SUMS: [&str; 9] = [
    "total",
    "totals",
    "grandtotal",
    "sum",
    "count",
    "average",
    "mean",
    "overallaverage",
    "median",
];
/// The rows of Canvas's gradebook that are nobody.
const NOBODY: [&str; 3] = ["pointspossible", "studenttest", "teststudent"];
const STAFF_ROLES: [&str; 8] = [
    "teacher",
    "instructor",
    "ta",
    "teachingassistant",
    "noneditingteacher",
    "staff",
    "observer",
    "admin",
];

/// The teams of the rows so far.
pub(super) struct TeamList<'a> {
    layout: &'a Layout,
    /// How many students each group has, where a student can be in several.
    group_sizes: BTreeMap<&'a str, usize>,
    teams: Vec<NewTeam>,
    /// Each team's index and first line, by its id in lower case.
    places: BTreeMap<String, (usize, usize)>,
    notes: Vec<String>,
}

impl<'a> TeamList<'a> {
    pub fn new(layout: &'a Layout, rows: &'a [RosterRow]) -> TeamList<'a> {
        let mut group_sizes = BTreeMap::new();
        if layout.lists_groups() {
            let cells = rows.iter().filter_map(|row| row.cell(layout.team_id));
            for group in cells.flat_map(groups_in) {
                *group_sizes.entry(group).or_default() += 1;
            }
        }
        TeamList {
            layout,
            group_sizes,
            teams: Vec::new(),
            places: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    /// The teams, and a sentence for each row that was left out.
    pub fn finish(mut self) -> (Vec<NewTeam>, Vec<String>) {
        if self.notes.len() > MAX_NOTES {
            let more = self.notes.len() - MAX_NOTES;
            self.notes.truncate(MAX_NOTES);
            self.notes
                .push(format!("There are {more} more such lines."));
        }
        (self.teams, self.notes)
    }

    pub fn add(&mut self, row: &RosterRow) -> Result<(), String> {
        if let Some(what) = self.why_nobody(row) {
            self.note(row, format!("it is {what}, and is left out"));
            return Ok(());
        }
        let team = match self.layout.row_is {
            RowIs::Team => Some(self.whole_team(row)?),
            RowIs::Member | RowIs::TeamOfOne => self.team_of_student(row),
        };
        team.map_or(Ok(()), |team| self.merge(team, row.line))
    }

    fn note(&mut self, row: &RosterRow, text: String) {
        self.notes.push(format!("Line {}: {text}.", row.line));
    }

    /// What a row is, if it is neither a team nor a student.
    fn why_nobody(&self, row: &RosterRow) -> Option<String> {
        let mut cells = row.cells.iter().filter(|cell| !cell.is_empty());
        let first = cells.next()?;
        let label = plain(first);
        let is_figure = |cell: &String| cell.starts_with(|symbol: char| !symbol.is_alphabetic());
        let role = self.layout.student.role.and_then(|column| row.cell(column));
        if NOBODY.contains(&&*label) || (SUMS.contains(&&*label) && cells.all(is_figure)) {
            Some(format!("`{}`", printable(first, MAX_NAME)))
        } else if row.cells == self.layout.headings {
            Some("the headings again".into())
        } else if role.is_some_and(|role| STAFF_ROLES.contains(&&*plain(role))) {
            Some("one of the staff".into())
        } else {
            None
        }
    }

    fn whole_team(&self, row: &RosterRow) -> Result<NewTeam, String> {
        let layout = self.layout;
        let Some(id) = row.cell(layout.team_id) else {
            return Err(format!("column {} has no id", layout.team_id + 1));
        };
        if as_team_id(id) != id {
            return Err(format!(
                "`{}` can't be an id, which is like a folder's name: \
                 up to {MAX_NAME} characters, no / \\ or :, and no . first",
                printable(id, 80)
            ));
        }
        let cells = layout.members.iter().filter_map(|&column| row.cell(column));
        let mut members: Vec<Student> = if layout.members.len() > 1 {
            cells.map(member_called).collect()
        } else {
            cells.flat_map(members_in).collect()
        };
        if layout.members.is_empty() {
            // With an address, the row is most likely one student's.
            members.extend(self.student(row).filter(|student| student.email.is_some()));
        }
        Ok(NewTeam {
            id: id.into(),
            name: self.team_name(row, id),
            members,
        })
    }

    fn team_name(&self, row: &RosterRow, otherwise: &str) -> String {
        let name = self.layout.team_name.and_then(|column| row.cell(column));
        printable(name.unwrap_or(otherwise), MAX_NAME)
    }

    fn student(&self, row: &RosterRow) -> Option<Student> {
        let columns = &self.layout.student;
        let detail = |column: &usize| Some(printable(&tidy(row.cell(*column)?), MAX_DETAIL));
        let mut ids = columns.ids.iter().filter_map(detail);
        let id = ids.next();
        let email = columns.email.as_ref().and_then(detail);
        let name_parts: Vec<String> = columns.name.iter().filter_map(detail).collect();
        let name = Some(name_parts.join(" ")).filter(|name| !name.is_empty());
        Some(Student {
            name: name.or(id.clone()).or(email.clone())?,
            id,
            email,
            other_ids: ids.collect(),
            username: columns.username.as_ref().and_then(detail),
            number: columns.number.as_ref().and_then(detail),
        })
    }

    fn team_of_student(&mut self, row: &RosterRow) -> Option<NewTeam> {
        let student = self.student(row);
        let cell = row.cell(self.layout.team_id);
        let (id, name) = match (self.layout.row_is, &student, cell) {
            (RowIs::TeamOfOne, Some(student), _) => {
                let own_id = student.id.as_ref().or(student.email.as_ref());
                // Canvas's `Points Possible` is such a row, in whatever language.
                let Some(id) = cell.map(tidy).or(own_id.cloned()) else {
                    self.note(row, format!("{} has no id, and is left out", student.name));
                    return None;
                };
                (id, student.name.clone())
            }
            (RowIs::Member, _, Some(cell)) => {
                let group = self.chosen_group(row, cell);
                (tidy(group), tidy(&self.team_name(row, group)))
            }
            (_, Some(student), _) => {
                self.note(
                    row,
                    format!("{} has no team, and is left out", student.name),
                );
                return None;
            }
            _ => {
                self.note(row, "it names no student, and is left out".into());
                return None;
            }
        };
        Some(NewTeam {
            id: as_team_id(&id),
            name: printable(&name, MAX_NAME),
            members: student.into_iter().collect(),
        })
    }

    /// Of several groups, the smallest is taken for the team, and the others for sections or labs.
    fn chosen_group<'cell>(&mut self, row: &RosterRow, cell: &'cell str) -> &'cell str {
        if !self.layout.lists_groups() || !cell.contains(',') {
            return cell;
        }
        let smallest = groups_in(cell).min_by_key(|group| self.group_sizes.get(group));
        let group = smallest.unwrap_or(cell);
        let shown = printable(group, MAX_NAME);
        self.note(
            row,
            format!("of the student's groups, the smallest is taken, which is `{shown}`"),
        );
        group
    }

    /// A team may have several rows, if they all agree.
    fn merge(&mut self, team: NewTeam, line: usize) -> Result<(), String> {
        let Some(&(index, first_line)) = self.places.get(&team.id.to_lowercase()) else {
            if self.teams.len() == MAX_TEAMS {
                return Err(format!("a roster may have at most {MAX_TEAMS} teams"));
            }
            self.places
                .insert(team.id.to_lowercase(), (self.teams.len(), line));
            self.teams.push(team);
            return Ok(());
        };
        let earlier = &mut self.teams[index];
        if earlier.id != team.id || earlier.name != team.name {
            return Err(format!(
                "`{}` is `{}` here, but `{}` is `{}` on line {first_line}; write each team in one way",
                team.id, team.name, earlier.id, earlier.name
            ));
        }
        for student in team.members {
            if earlier.members.len() == MAX_MEMBERS {
                return Err(format!(
                    "`{}` has over {MAX_MEMBERS} members, which is the limit",
                    team.id
                ));
            }
            if !earlier.members.contains(&student) {
                earlier.members.push(student);
            }
        }
        Ok(())
    }
}

/// A cell of a student's row, without the differences that copying between programs leaves.
fn tidy(cell: &str) -> String {
    let is_number = |digits: &&str| digits.chars().all(|symbol| symbol.is_ascii_digit());
    let cell = cell.strip_suffix(".0").filter(is_number).unwrap_or(cell);
    let words: Vec<&str> = cell.split_whitespace().collect();
    words.join(" ").nfc().collect()
}

fn groups_in(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(',')
        .map(str::trim)
        .filter(|group| !group.is_empty())
}

/// The students whom one cell lists. A comma parts them only where nothing else does.
fn members_in(cell: &str) -> Vec<Student> {
    let separators: &[char] = if cell.contains([';', '\n']) {
        &[';', '\n']
    } else {
        &[',']
    };
    let names = cell
        .split(separators)
        .map(str::trim)
        .filter(|name| !name.is_empty());
    names.take(MAX_MEMBERS).map(member_called).collect()
}

fn member_called(name: &str) -> Student {
    Student {
        name: printable(name, MAX_DETAIL),
        email: name.contains('@').then(|| printable(name, MAX_DETAIL)),
        ..Student::default()
    }
}

/// The nearest thing to `name` that can be a team's id, and so a folder's name.
pub(crate) fn as_team_id(name: &str) -> String {
    let name = printable(name, usize::MAX).replace(['/', '\\', ':'], "-");
    let mut id: String = name.chars().take(MAX_NAME).collect();
    if id.is_empty() || id.starts_with('.') {
        id.replace_range(..id.len().min(1), "-");
    }
    id.truncate(id.floor_char_boundary(MAX_FOLDER_NAME_BYTES));
    id
}
