//! What `adopt` has done in a folder, kept in a hidden file there.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use jiff::Timestamp;
use mazearena_league::store::AdoptedDeadline;
use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, json_error, save};
use serde::{Deserialize, Serialize};

use super::outcome::Status;
use super::submission::{HandedIn, TimeSource};

/// The record's name, beside the teams' folders.
pub const RECORD_FILE: &str = ".adopted.json";
const VERSION: u32 = 1;

/// The hash of each of some files, by its path.
pub(super) type FileHashes = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    /// By id. Only teams that have a folder are here.
    pub teams: BTreeMap<String, TeamRecord>,
}

/// The submission that is in a team's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TeamRecord {
    /// Its author's key.
    pub author: String,
    pub handed_in: Option<HandedIn>,
    /// The platform's number for it, or 0.
    pub serial: u64,
    pub is_marked_late: bool,
    /// By that mark, or by the deadline of the latest run that had one.
    pub late: bool,
    /// That deadline.
    #[serde(default)]
    pub deadline: Option<AdoptedDeadline>,
    /// The files that were copied, as they were then.
    pub files: FileHashes,
    pub verdict: Option<Verdict>,
}

/// What came of trying a team's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Verdict {
    /// A hash of the folder, the game and the rules. While it is the same, the verdict stands.
    pub basis: String,
    pub status: Status,
    pub program: Option<String>,
    pub notes: Vec<String>,
}

/// When a team handed in what is in its folder, as far as `adopt` could tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdoptedTime {
    pub at: Option<Timestamp>,
    pub known_from: Option<TimeSource>,
    /// Whether the platform calls it late.
    pub is_marked_late: bool,
    /// The deadline that `adopt` was given.
    pub deadline: Option<AdoptedDeadline>,
}

/// The times of the teams' folders in `folder`, by their names. There are none if it was not made
/// by `adopt`.
pub fn adopted_times(folder: &Path) -> Result<BTreeMap<String, AdoptedTime>, BadInput> {
    let mut times = BTreeMap::new();
    for (id, team) in Record::load(folder)?.teams {
        let time = AdoptedTime {
            at: team.handed_in.map(|time| time.at),
            known_from: team.handed_in.map(|time| time.known_from),
            is_marked_late: team.is_marked_late,
            deadline: team.deadline,
        };
        times.insert(id, time);
    }
    Ok(times)
}

impl Record {
    /// The record in `folder`, or an empty one if there is none.
    pub fn load(folder: &Path) -> Result<Record, BadInput> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }

        let path = folder.join(RECORD_FILE);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Record {
                    version: VERSION,
                    teams: BTreeMap::new(),
                });
            }
            Err(error) => return Err(BadInput::at(&path, error)),
        };
        let damaged = |error| {
            let cause = json_error::describe(&error);
            BadInput::at(
                &path,
                format!("{cause}; remove this file, and every team is tried afresh"),
            )
        };
        let AnyVersion { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if version > VERSION {
            let cause =
                format!("it is of version {version}, newer than {VERSION}; upgrade mazearena");
            return Err(BadInput::at(&path, cause));
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    pub fn save(&self, folder: &Path) -> Result<(), HostFault> {
        let path = folder.join(RECORD_FILE);
        let write = || save::replace(&path, &serde_json::to_vec_pretty(self)?);
        write().map_err(HostFault::cannot(&format!("write {}", path.display())))
    }
}
