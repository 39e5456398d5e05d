//! What one student or group handed in at one time.

use jiff::Timestamp;
use mazearena_kit::is_program_name;
use serde::{Deserialize, Serialize};

use crate::archive::is_archive_name;

/// One hand-in.
#[derive(Clone, Debug, Default)]
pub(super) struct Submission {
    pub author: Author,
    pub files: Vec<HandedFile>,
    pub handed_in: Option<HandedIn>,
    /// Whether the platform calls it late.
    pub is_marked_late: bool,
    /// Greater for a later one, where the platform numbers them.
    pub serial: u64,
    /// Whether its files were handed in one by one, so that an archive among them is only packing.
    pub has_loose_files: bool,
    pub notes: Vec<String>,
}

impl Submission {
    /// Whether, by their names, its files could hold a program.
    pub fn may_hold_program(&self) -> bool {
        self.files.iter().any(|file| may_be_program(&file.path))
    }
}

/// Whether a file, by its name, is a program or an archive.
pub(super) fn may_be_program(name: &str) -> bool {
    is_program_name(name) || is_archive_name(name)
}

/// Who handed something in, as far as the source says.
#[derive(Clone, Debug, Default)]
pub(super) struct Author {
    /// The same in every submission of one author, and in every download.
    pub key: String,
    /// Their name as the source has it.
    pub label: String,
    /// Ids, user names and addresses that a roster may have for them.
    pub ids: Vec<String>,
    /// Names of students or teams that they may have on a roster, likeliest first.
    pub names: Vec<String>,
}

/// One file of a submission.
#[derive(Clone, Debug)]
pub(super) struct HandedFile {
    /// Its index in the download.
    pub index: usize,
    /// Its path as its author had it.
    pub path: String,
}

/// When something was handed in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HandedIn {
    pub at: Timestamp,
    pub known_from: TimeSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TimeSource {
    Platform,
    /// The last commit, whose date its author's machine gave it.
    Commit,
    /// The date of its latest file.
    FileDates,
}

impl HandedIn {
    pub fn by_platform(at: Timestamp) -> HandedIn {
        HandedIn {
            at,
            known_from: TimeSource::Platform,
        }
    }
}
