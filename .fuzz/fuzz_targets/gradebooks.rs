//! Any gradebook is refused or filled in, and filling it in a second time changes nothing.
#![no_main]

use mazearena_classroom::grading::gradebook::Export;
use mazearena_classroom::grading::{MarkSheet, TeamMarks, TeamState};
use mazearena_league::store::Student;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(filled) = fill(bytes) {
        assert_eq!(fill(&filled), Some(filled));
    }
});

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
        marks: 87.5,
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
