//! Any gradebook is refused or filled in, and all that is around the marks is as it was.
#![no_main]

use mazearena_classroom::grading::gradebook::Export;
use mazearena_classroom::grading::{MarkSheet, TeamMarks, TeamState};
use mazearena_league::store::Student;

const MARKS: f64 = 87.5;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(filled) = fill(bytes) else {
        return;
    };
    let before = one_char_a_byte(bytes);
    for piece in one_char_a_byte(&filled).split(&MARKS.to_string()) {
        // A row that was short has gained separators.
        assert!(before.contains(piece.trim_matches(['"', ',', ';', '\t'])));
    }
});

/// The marks then read alike in UTF-16 and in every other encoding.
fn one_char_a_byte(bytes: &[u8]) -> String {
    let without_zeros = bytes.iter().filter(|byte| **byte != 0);
    without_zeros.copied().map(char::from).collect()
}

fn fill(bytes: &[u8]) -> Option<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let export = Export::read(file.path(), "Maze").ok()?;
    Some(export.fill(&sheet()).ok()?.content)
}

fn sheet() -> MarkSheet {
    let student = Student {
        name: "Ada King".into(),
        id: Some("101".into()),
        email: Some("ada@example.edu".into()),
        ..Student::default()
    };
    let team = TeamMarks {
        id: "ada".into(),
        name: "ada".into(),
        members: vec![student],
        marks: MARKS,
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
        teams: vec![team],
    }
}
