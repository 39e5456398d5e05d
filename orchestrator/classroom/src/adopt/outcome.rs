//! What `adopt` reports.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What came of adopting a class's submissions.
#[derive(Debug, Serialize)]
pub struct Adoption {
    /// Those of the roster first, in its order.
    pub teams: Vec<AdoptedTeam>,
    /// The files of the sources that are in no team's folder, by their names there.
    pub unused: Vec<String>,
}

/// What came of one team.
#[derive(Debug, Serialize)]
pub struct AdoptedTeam {
    pub id: String,
    pub status: Status,
    /// `None` if it has no folder.
    pub folder: Option<PathBuf>,
    pub late: bool,
    pub handed_in: Option<Timestamp>,
    /// The file that was taken for the bot, unless a `bot.toml` said.
    pub program: Option<String>,
    /// Whether this run wrote anything in its folder.
    pub changed: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Plays,
    Fails,
    /// No file at all was handed in.
    Missing,
}
