//! Grading in a scratch folder, whose event is `cup.toml` and whose data folder is `data`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::scratch::Scratch;
use super::submissions::zipped;

pub const SECRET: &str = "secret = 'a-long-and-unguessed-secret'";
/// `house:shortest` meets this tier, and `house:random` does not.
pub const EASY_TIER: &str = "[[grading.tier]]\nagainst = 'house:random'\nshare = 0.7\nmarks = 50";

/// A zip file's members by name, with each log decompressed.
pub type Members = BTreeMap<String, String>;

/// A time as TOML has it. It is in the past if `hours` is negative.
pub fn hours_from_now(hours: i64) -> String {
    let moment = Timestamp::now() + SignedDuration::from_hours(hours);
    moment.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// One team's marks, from what `grade --json` printed.
#[track_caller]
pub fn marks_of<'a>(sheet: &'a Value, id: &str) -> &'a Value {
    let mut teams = sheet["teams"].as_array().unwrap().iter();
    teams.find(|team| team["id"] == id).expect(id)
}

/// The text of a file, decompressed if it is a compressed log.
pub fn plain_text(name: &str, bytes: &[u8]) -> String {
    if name.ends_with(".zst") {
        return String::from_utf8(zstd::decode_all(bytes).unwrap()).unwrap();
    }
    String::from_utf8_lossy(bytes).into()
}

impl Scratch {
    #[track_caller]
    pub fn grade(&self) -> Value {
        self.data("grade cup.toml")
    }

    /// Makes a ruling, which must succeed, and returns what it printed.
    #[track_caller]
    pub fn rule(&self, ruling: &str) -> String {
        let line = format!("rule {ruling} --data data --reason because");
        self.run(&line).ok().stdout
    }

    /// Imports a roster, and returns its teams' tokens in order.
    pub fn enrol(&self, roster: &str) -> Vec<String> {
        self.write("roster.csv", roster);
        let teams = self.data("teams import roster.csv");
        let token = |team: &Value| team["token"].as_str().unwrap().to_owned();
        teams.as_array().unwrap().iter().map(token).collect()
    }

    /// How many grading matches are stored.
    pub fn graded_matches(&self) -> u32 {
        let Ok(database) = rusqlite::Connection::open_with_flags(
            self.path("data/arena.db"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        ) else {
            return 0;
        };
        let select = "SELECT count(*) FROM graded_matches";
        database
            .query_row(select, [], |row| row.get(0))
            .unwrap_or(0)
    }

    /// Writes a team's appeal bundle as `bundle.zip`, and returns its members.
    #[track_caller]
    pub fn appeal(&self, team: &str) -> Members {
        self.run(&format!(
            "appeal {team} --data data --event cup -o bundle.zip"
        ))
        .ok();
        let mut archive =
            zip::ZipArchive::new(File::open(self.path("bundle.zip")).unwrap()).unwrap();
        let mut members = Members::new();
        for index in 0..archive.len() {
            let mut member = archive.by_index(index).unwrap();
            let name = member.name().unwrap().to_string();
            let mut bytes = Vec::new();
            member.read_to_end(&mut bytes).unwrap();
            let text = plain_text(&name, &bytes);
            members.insert(name, text);
        }
        members
    }

    /// The inverse, with `folder` before each name.
    pub fn write_bundle(&self, name: &str, folder: &str, members: &Members) {
        let mut files = Vec::new();
        for (name, text) in members {
            let bytes = match name.ends_with(".zst") {
                true => zstd::encode_all(text.as_bytes(), 1).unwrap(),
                false => text.clone().into_bytes(),
            };
            files.push((format!("{folder}{name}"), bytes));
        }
        let files: Vec<(&str, &[u8])> = files
            .iter()
            .map(|(name, bytes)| (&**name, &**bytes))
            .collect();
        self.write(name, zipped(&files));
    }

    /// The paths and the texts of all the files beneath a folder, as one text.
    pub fn everything_in(&self, folder: &str) -> String {
        let mut text = String::new();
        for entry in fs::read_dir(self.path(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().display());
            text += &path;
            text += &match fs::read(self.path(&path)) {
                Ok(bytes) => plain_text(&path, &bytes),
                Err(_) => self.everything_in(&path),
            };
        }
        text
    }
}
