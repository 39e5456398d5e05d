//! A file with a row for each student, in a platform's format for importing marks.

use mazearena_league::store::Student;
use mazearena_sandbox::HostFault;
use mazearena_text::{count, text_cell};

use super::gradebook_file::Gradebook;
use crate::grading::marks::{MarkSheet, TeamMarks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
}

/// A team that the roster gives no members counts as one student, who has its name and its id.
pub(super) fn students_of(team: &TeamMarks) -> Vec<Student> {
    if !team.members.is_empty() {
        return team.members.clone();
    }
    vec![Student {
        name: team.name.clone(),
        id: Some(team.id.clone()),
        ..Student::default()
    }]
}

/// `title` names the column of marks.
pub fn new_file(
    sheet: &MarkSheet,
    platform: Platform,
    title: &str,
) -> Result<Gradebook, HostFault> {
    let mut rows = platform.first_rows(title, sheet.out_of);
    let mut unknown = Vec::new();
    for team in &sheet.teams {
        for student in students_of(team) {
            if !platform.can_find(&student) {
                unknown.push(student.name.clone());
            }
            let mut row = platform.details_of(&student);
            row.push(team.marks.to_string());
            rows.push(row);
        }
    }
    let mut warnings = Vec::new();
    let without_members = sheet.teams.iter().filter(|team| team.members.is_empty());
    let teams: Vec<&str> = without_members.map(|team| team.id.as_str()).collect();
    if !teams.is_empty() {
        warnings.push(format!(
            "the roster has no students for {}, so each has one row under its own id: {}",
            count(teams.len(), "team"),
            teams.join(", ")
        ));
    }
    if !unknown.is_empty() {
        warnings.push(format!(
            "the roster has no id by which the platform could find {}: {}",
            count(unknown.len(), "student"),
            unknown.join("; ")
        ));
    }
    let content = as_csv(&rows).map_err(|error| HostFault(error.to_string()))?;
    Ok(Gradebook { content, warnings })
}

fn as_csv(rows: &[Vec<String>]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| text_cell(cell)))?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}

fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

impl Platform {
    fn first_rows(self, title: &str, out_of: f64) -> Vec<Vec<String>> {
        match self {
            Platform::Canvas => vec![
                cells([
                    "Student",
                    "ID",
                    "SIS User ID",
                    "SIS Login ID",
                    "Section",
                    title,
                ]),
                cells(["Points Possible", "", "", "", "", &out_of.to_string()]),
            ],
            Platform::Moodle => {
                vec![cells([
                    "Full name",
                    "ID number",
                    "Email address",
                    "Username",
                    title,
                ])]
            }
            // A heading that has come from Blackboard must go back as it came.
            Platform::Blackboard if title.contains(['[', '|']) => {
                vec![cells([
                    "Last Name",
                    "First Name",
                    "Username",
                    "Student ID",
                    title,
                ])]
            }
            Platform::Blackboard => {
                self.first_rows(&format!("{title} [Total Pts: {out_of}]"), out_of)
            }
        }
    }

    /// The cells before the marks. Where the roster did not say what kind of id it had, that id
    /// stands in for the one that the platform goes by.
    fn details_of(self, student: &Student) -> Vec<String> {
        let [id, number, username, email] = [
            &student.id,
            &student.number,
            &student.username,
            &student.email,
        ]
        .map(Option::as_deref);
        let details = match self {
            Platform::Canvas => {
                // Canvas goes first by a number of its own, which no other id must pass for.
                let own_id = id.filter(|_| id != number && id != username);
                vec![
                    Some(&*student.name),
                    own_id,
                    number,
                    username.or(email),
                    None,
                ]
            }
            Platform::Moodle => vec![Some(&*student.name), number.or(id), email, username],
            Platform::Blackboard => {
                let (last, first) = split_name(&student.name);
                vec![
                    Some(last),
                    Some(first),
                    username.or(id).or(email),
                    number.or(id),
                ]
            }
        };
        details
            .into_iter()
            .map(|cell| cell.unwrap_or_default().into())
            .collect()
    }

    /// Only Canvas goes by names.
    fn can_find(self, student: &Student) -> bool {
        self == Platform::Canvas || student.id.is_some() || student.email.is_some()
    }
}

/// The last name and the first. Blackboard shows them, and goes by neither.
fn split_name(name: &str) -> (&str, &str) {
    match (name.split_once(", "), name.rsplit_once(' ')) {
        (Some(parts), _) => parts,
        (None, Some((first, last))) => (last, first),
        (None, None) => (name, ""),
    }
}
