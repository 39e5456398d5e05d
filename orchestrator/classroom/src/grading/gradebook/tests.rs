use std::path::Path;

use mazearena_league::store::Student;

use super::{Export, Gradebook, Platform, new_file};
use crate::grading::marks::{MarkSheet, TeamMarks, TeamState};

fn student(name: &str, id: &str, email: &str) -> Student {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Student {
        name: name.into(),
        id: given(id),
        email: given(email),
        ..Student::default()
    }
}

/// Each student is a team, and they have 10 marks, 20 marks, and so on.
fn sheet(students: Vec<Student>) -> MarkSheet {
    let team = |(number, student): (u32, Student)| TeamMarks {
        id: format!("t{number}"),
        name: format!("Team {number}"),
        members: vec![student],
        marks: f64::from(10 * number),
        status: TeamState::Graded,
        version: None,
        late_days: 0,
        late_without_time: false,
        penalty: 0.0,
        adjustment: 0.0,
        tiers: Vec::new(),
        rank: None,
        notes: Vec::new(),
    };
    MarkSheet {
        event: "class".into(),
        out_of: 100.0,
        commitment: String::new(),
        teams: (1..).zip(students).map(team).collect(),
    }
}

fn class() -> MarkSheet {
    sheet(vec![
        student("Ada King", "0101", "ada@x.edu"),
        student("Zoë \"Z\" Ng", "102", "zng@x.edu"),
    ])
}

fn fill(bytes: &[u8], column: &str, sheet: &MarkSheet) -> Result<Gradebook, String> {
    let export = Export::parse(Path::new("book.csv"), bytes, column);
    export
        .and_then(|export| export.fill(sheet))
        .map_err(|error| error.0)
}

/// Asserts that filling in `Maze` turns each `{old|new}` of `text` from old to new, and changes
/// nothing else. Returns the warnings.
#[track_caller]
fn assert_fills(text: &str, sheet: &MarkSheet, encode: fn(&str) -> Vec<u8>) -> String {
    let change = regex::Regex::new(r"\{(.*?)\|(.*?)\}").unwrap();
    let before = encode(&change.replace_all(text, "$1"));
    let after = encode(&change.replace_all(text, "$2"));
    let filled = fill(&before, "Maze", sheet).unwrap();
    let shown = String::from_utf8_lossy(&filled.content);
    assert!(filled.content == after, "{shown}");
    filled.warnings.join("\n")
}

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

#[test]
fn a_canvas_export_keeps_every_byte_but_the_marks() {
    let text = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Maze (123),Quiz (124)\r\n\
        ,,,,,Manual Posting,\r\n    Points Possible,,,,,50.00,10\r\n\
        \"King, Ada\",101,,ada,\"A, B\",{|10},=1+1\r\n\
        \"Ng, Zoë \"\"Z\"\"\",102,,zng,\"two\nlines\",{\"3.00\"|\"20\"},007\r\n\
        \"Student, Test\",999,,abc,A,5,\r\n";
    let warnings = assert_fills(text, &class(), utf8);
    assert_eq!(
        warnings,
        "the platform has this column out of 50, but the marks are out of 100\n\
         1 student in the gradebook could not be matched to the roster, and got no mark: \
         Student, Test (line 7)\n\
         1 student had other marks there already: Ng, Zoë \"Z\" (line 5), from 3 to 20"
    );
}

#[test]
fn a_blackboard_export_stays_in_utf16_with_its_tabs() {
    let text = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Maze [Total Pts: 100 Score] |66\"\n\
        \"King\"\t\"Ada\"\t\"ada\"\t{\"\"|\"10\"}\n\"Ng\"\t\"Zoë\"\t\"ZNG\"{|\t20}";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(assert_fills(text, &class(), utf16), "");
}

#[test]
fn a_moodle_export_in_another_language_stays_in_its_code_page() {
    let text = "Bewertungen\nKennung;Vollständiger Name;E-Mail;Aufgabe: Maze (Punkte)\n\
        Teilnehmer 7;Zoë Müller;zng@x.edu;{-|20}\nTeilnehmer 102;Ada König;ada@x.edu;{|10}\n";
    let latin1 = |text: &str| text.chars().map(|symbol| symbol as u8).collect();
    assert_eq!(assert_fills(text, &class(), latin1), "");
}

#[test]
fn no_mark_goes_to_a_namesake_or_to_a_student_who_is_excused() {
    let sheet = sheet(vec![
        student("Jo Lee", "1", ""),
        student("Jo Lee", "2", ""),
        student("Al Poe", "3", ""),
        student("Bo Day", "4", ""),
        student("Cy Fox", "", ""),
    ]);
    let text = "Student,ID,Maze\n\"Lee, Jo\",2,{|20}\n\"Lee, Jo\",1,{|10}\n\"Lee, Jo\",77,\n\
        \"Poe, Al\",88,\n\"Day, Bo\",4,EX\n\"Fox, Cy\",5,{|50}\n";
    let warnings = assert_fills(text, &sheet, utf8);
    for part in [
        "got no mark: Lee, Jo (line 4); Poe, Al (line 5)",
        "could not be found in the gradebook: Al Poe",
        "matched by name alone: Fox, Cy (line 7)",
        "stayed excused: Day, Bo (line 6)",
    ] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn an_export_that_a_spreadsheet_has_tidied_reads_like_a_clean_one() {
    let text =
        "Maze（1）,ID,Student\n100,,Points\u{a0}Possible\n{|10},101.0,Ada King\n{|20},'102,Z. Ng\n";
    assert_eq!(assert_fills(text, &class(), utf8), "");
}

#[test]
fn a_row_whose_id_and_name_are_two_students_gets_neither_mark() {
    let text = "Student,ID,Maze\nAda King,102,\nZoë Z Ng,102,{|20}\n";
    assert!(assert_fills(text, &class(), utf8).contains("got no mark: Ada King (line 2)"));
}

#[test]
fn an_export_that_cannot_be_filled_is_refused_with_the_cause() {
    for (text, column, cause) in [
        (
            "Student,ID,Quiz\nA,1,\n",
            "Maze",
            "no column is called `Maze`",
        ),
        (
            "Student,Maze (1),Maze (2)\nA,,\n",
            "Maze",
            "line 1: several columns",
        ),
        ("Student,ID,Maze\nA,1,\n", "ID", "says who the students are"),
        ("Quiz,Maze\n1,2\n", "Maze", "no column has students'"),
        (
            "Student,ID,Maze\n\"A,1,\n",
            "Maze",
            "line 2: a quote is never closed",
        ),
        (
            "Student,ID,Maze\nNo One,5,\n",
            "Maze",
            "It has: No One (line 2)",
        ),
        ("PK\u{3}\u{4}", "Maze", "save it as plain text or CSV"),
        (
            "Student,ID,Total\nPoints Possible,,(read only)\n",
            "Total",
            "works out itself",
        ),
        ("", "Maze", "no row of headings"),
    ] {
        let error = fill(text.as_bytes(), column, &class()).err().unwrap();
        assert!(
            error.starts_with("book.csv: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn an_export_whose_other_bytes_would_change_is_refused() {
    let mut units = Vec::from_iter("Student,ID,Maze\nAda King,101,\n".encode_utf16());
    let half_an_emoji = 0xd83d;
    units.push(half_an_emoji);
    let bytes: Vec<u8> = units.into_iter().flat_map(u16::to_le_bytes).collect();
    let error = fill(&bytes, "Maze", &class()).err().unwrap();
    assert!(error.contains("can't be written back"), "{error}");
}

#[test]
fn each_platform_gets_the_ids_that_it_goes_by_and_names_stay_text() {
    let sheet = sheet(vec![Student {
        username: Some("ada".into()),
        number: Some("S7".into()),
        ..student("=Ada King", "101", "a@x.edu")
    }]);
    let text_for =
        |platform| String::from_utf8(new_file(&sheet, platform, "Maze").unwrap().content).unwrap();
    assert_eq!(
        text_for(Platform::Canvas),
        "Student,ID,SIS User ID,SIS Login ID,Section,Maze\nPoints Possible,,,,,100\n'=Ada King,101,S7,ada,,10\n"
    );
    assert_eq!(
        text_for(Platform::Moodle),
        "Full name,ID number,Email address,Username,Maze\n'=Ada King,S7,a@x.edu,ada,10\n"
    );
    assert_eq!(
        text_for(Platform::Blackboard),
        "Last Name,First Name,Username,Student ID,Maze [Total Pts: 100]\nKing,'=Ada,ada,S7,10\n"
    );
}
