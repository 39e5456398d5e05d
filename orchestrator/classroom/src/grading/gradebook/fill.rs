//! Fills in one column of a platform's own export of its gradebook.

use std::fs::File;
use std::path::{Path, PathBuf};

use mazearena_league::store::Student;
use mazearena_text::{BadInput, VerbatimText, count, printable, read_at_most, text_of};

use super::cells::{self, Row};
use super::columns::{StudentColumns, find_column};
use super::gradebook_file::Gradebook;
use super::matching::{Found, match_rows};
use super::new_file::students_of;
use crate::grading::marks::MarkSheet;
use crate::roster::headings::Headings;
use crate::roster::{MAX_BYTES, guess_separator};

const MAX_NAME: usize = 100;
/// What Canvas has in the cell of a student who is excused.
const EXCUSED: &str = "EX";
/// What Canvas has for the points of a column of totals.
const READ_ONLY: &str = "(read only)";

/// A platform's export, in which the column for the marks has been found.
pub struct Export {
    path: PathBuf,
    file: VerbatimText,
    separator: char,
    headings: Row,
    rows: Vec<Row>,
    column: usize,
    student: StudentColumns,
}

impl Export {
    /// Reads the file, and finds the column that has the heading `wanted`.
    pub fn read(path: &Path, wanted: &str) -> Result<Export, BadInput> {
        let bytes = File::open(path)
            .and_then(|file| read_at_most(file, MAX_BYTES))
            .map_err(|error| BadInput::at(path, error))?;
        Export::parse(path, &bytes, wanted)
    }

    pub(super) fn parse(path: &Path, bytes: &[u8], wanted: &str) -> Result<Export, BadInput> {
        let separator = char::from(guess_separator(&text_of(path, bytes)?));
        let file = VerbatimText::of(bytes).ok_or_else(|| {
            let cause = "some of its characters can't be written back as they are; export it \
                         again, or save it as CSV in UTF-8";
            BadInput::at(path, cause)
        })?;
        let mut rows = cells::split(&file.text, separator)
            .map_err(|line| BadInput::at(path, format!("line {line}: a quote is never closed")))?;
        let (index, column) =
            find_column(&rows, wanted).map_err(|cause| BadInput::at(path, cause))?;
        let below = rows.split_off(index + 1);
        let headings = rows.remove(index);
        let student = StudentColumns::under(&headings, &below);
        let at_headings = |cause| BadInput::at(path, format!("line {}: {cause}", headings.line));
        if student.all().next().is_none() {
            return Err(at_headings(
                "no column has students' names, ids or e-mail addresses",
            ));
        }
        if student.all().any(|used| *used == column) {
            return Err(at_headings(
                "--column names a column that says who the students are",
            ));
        }
        if below.is_empty() {
            return Err(at_headings("there are no students under these headings"));
        }
        if below.iter().any(|row| row.value(column) == Some(READ_ONLY)) {
            return Err(at_headings(
                "--column names a column that the platform works out itself",
            ));
        }
        Ok(Export {
            path: path.into(),
            file,
            separator,
            headings,
            rows: below,
            column,
            student,
        })
    }

    /// The file with the marks in it. A row that is no known student's stays as it was.
    pub fn fill(mut self, sheet: &MarkSheet) -> Result<Gradebook, BadInput> {
        let mut roster = Vec::new();
        let mut marks = Vec::new();
        for team in &sheet.teams {
            for student in students_of(team) {
                roster.push(student);
                marks.push(team.marks);
            }
        }
        let mut warnings = Vec::from_iter(self.check_total(sheet.out_of));
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|row| self.is_of_student(row));
        let listed: Vec<Student> = rows.iter().map(|row| self.student.student(row)).collect();
        let found = match_rows(&listed, &roster);

        let mut unknown = Vec::new();
        let mut by_name = Vec::new();
        let mut excused = Vec::new();
        let mut replaced = Vec::new();
        let mut filled = Vec::new();
        for ((row, student), found) in rows.iter().zip(&listed).zip(&found) {
            let label = format!("{} (line {})", describe(student), row.line);
            let is_excused = row
                .value(self.column)
                .is_some_and(|old| old.eq_ignore_ascii_case(EXCUSED));
            match found {
                None => unknown.push(label),
                Some(_) if is_excused => excused.push(label),
                Some(found) => {
                    let marks = marks[found.student()];
                    filled.push((row, marks));
                    let old = row.value(self.column).and_then(number_in);
                    if let Some(old) = old.filter(|old| *old != marks) {
                        replaced.push(format!("{label}, from {old} to {marks}"));
                    }
                    if let Found::ByName(_) = found {
                        by_name.push(label);
                    }
                }
            }
        }
        if unknown.len() == rows.len() {
            let cause = format!(
                "none of its students is on the roster, which `mazearena teams list` shows. It has: {}",
                unknown.join("; ")
            );
            return Err(BadInput::at(&self.path, cause));
        }
        let is_listed = |index: usize| found.iter().flatten().any(|one| one.student() == index);
        let absent = (0..roster.len()).filter(|&index| !is_listed(index));
        let absent: Vec<String> = absent.map(|index| describe(&roster[index])).collect();
        for (students, what) in [
            (
                unknown,
                "in the gradebook could not be matched to the roster, and got no mark",
            ),
            (absent, "on the roster could not be found in the gradebook"),
            (by_name, "matched by name alone"),
            (excused, "stayed excused"),
            (replaced, "had other marks there already"),
        ] {
            if !students.is_empty() {
                let number = count(students.len(), "student");
                warnings.push(format!("{number} {what}: {}", students.join("; ")));
            }
        }
        self.file.text = self.text_with(&filled);
        Ok(Gradebook {
            content: self.file.to_bytes(),
            warnings,
        })
    }

    /// Canvas has rows of points and of posting rules above its students.
    fn is_of_student(&self, row: &Row) -> bool {
        let student = self.student.student(row);
        let has_id = !student.other_ids.is_empty() || student.email.is_some();
        has_id || !(student.name.is_empty() || is_points_possible(row))
    }

    /// A warning if the platform expects another total: by Blackboard's heading, Canvas's row of
    /// points, or Moodle's column.
    fn check_total(&self, out_of: f64) -> Option<String> {
        let heading = self.headings.value(self.column)?;
        let in_heading = heading.split_once("Total Pts:").map(|(_, rest)| rest);
        let points_row = self.rows.iter().find(|row| is_points_possible(row));
        let in_row = points_row.and_then(|row| row.value(self.column));
        let maximum = Headings::of(&self.headings.values()).find("maximumgrade");
        let in_column = maximum.and_then(|column| self.rows.first()?.value(column));
        let text = in_heading.or(in_row).or(in_column)?.trim();
        let total = number_in(text.split([' ', ']']).next()?)?;
        (total != out_of).then(|| {
            format!(
                "the platform has this column out of {total}, but the marks are out of {out_of}"
            )
        })
    }

    /// The text with each of the rows, which are in order, given its marks.
    fn text_with(&self, filled: &[(&Row, f64)]) -> String {
        let text = &self.file.text;
        let mut new_text = String::new();
        let mut copied = 0;
        for (row, marks) in filled {
            let (span, cell) = match row.cells.get(self.column) {
                Some(old) if text[old.span.clone()].starts_with('"') => {
                    (old.span.clone(), format!("\"{marks}\""))
                }
                Some(old) => (old.span.clone(), marks.to_string()),
                None => {
                    let end = row.cells.last().map_or(copied, |last| last.span.end);
                    let missing = self.column + 1 - row.cells.len();
                    (
                        end..end,
                        format!("{}{marks}", self.separator.to_string().repeat(missing)),
                    )
                }
            };
            new_text += &text[copied..span.start];
            new_text += &cell;
            copied = span.end;
        }
        new_text + &text[copied..]
    }
}

fn number_in(text: &str) -> Option<f64> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

fn is_points_possible(row: &Row) -> bool {
    Headings::of(&row.values()).find("pointspossible").is_some()
}

fn describe(student: &Student) -> String {
    let ids = student
        .email
        .iter()
        .chain(&student.id)
        .chain(&student.other_ids);
    let mut details = [&student.name].into_iter().chain(ids);
    let known = details.find(|detail| !detail.is_empty());
    printable(known.map_or("", String::as_str), MAX_NAME)
}
