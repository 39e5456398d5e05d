//! What students hand in, and what `adopt` says of it.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use super::scratch::Scratch;

/// A file bot that plays with no settings.
pub const SEEKER: &str = include_str!("../../bots/seeker.py");

/// A zip of these files, each a name and its content.
pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One team's row in what `adopt --json` printed.
#[track_caller]
pub fn row<'a>(adoption: &'a Value, id: &str) -> &'a Value {
    let teams = adoption["teams"].as_array().unwrap();
    let found = teams.iter().find(|team| team["id"] == id);
    found.unwrap_or_else(|| panic!("no {id} in {adoption:#}"))
}

/// Each team as `id status`, with `late` after it if it was.
pub fn statuses(adoption: &Value) -> Vec<String> {
    let describe = |team: &Value| {
        let [id, status] = ["id", "status"].map(|key| team[key].as_str().unwrap());
        let late = if team["late"] == true { " late" } else { "" };
        format!("{id} {status}{late}")
    };
    let teams = adoption["teams"].as_array().unwrap();
    teams.iter().map(describe).collect()
}

#[track_caller]
pub fn assert_all_play(adoption: &Value, count: usize) {
    let playing = statuses(adoption)
        .into_iter()
        .filter(|line| line.ends_with(" plays"));
    assert_eq!(playing.count(), count, "{adoption:#}");
}

/// A team's notes, as JSON text.
#[track_caller]
pub fn notes_of(adoption: &Value, id: &str) -> String {
    row(adoption, id)["notes"].to_string()
}

impl Scratch {
    /// Adopts into the folder `out`.
    #[track_caller]
    pub fn adopt(&self, line: &str) -> Value {
        let mut command = self.command(&format!("adopt {line} --into out --json"));
        super::run(command.env("TZ", "UTC")).json()
    }

    /// Writes [`SEEKER`], with each of its lines that ends in a mark replaced by the code given.
    pub fn seeker(&self, path: &str, changes: &[(&str, &str)]) {
        let mut script = String::new();
        for line in SEEKER.lines() {
            let indentation = &line[..line.len() - line.trim_start().len()];
            match changes.iter().find(|(mark, _)| line.ends_with(mark)) {
                Some((_, code)) => script += &format!("{indentation}{code}\n"),
                None => script += &format!("{line}\n"),
            }
        }
        self.write(path, script);
    }

    /// The names in a folder, sorted.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}
