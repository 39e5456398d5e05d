//! Turns what a class handed in into a folder for each team, with a `bot.toml` that makes it play.
//!
//! Each source is listed as a download, and its files are sorted into submissions by the platform's
//! names for them. A plan gives each team its latest submission, which is unpacked, copied and
//! tried. A record lets a later run leave alone what has not changed.

mod adopter;
mod deadline;
mod download;
mod git;
mod matching;
mod outcome;
mod plan;
mod platforms;
mod record;
mod run;
mod staging;
mod submission;
mod team_folder;
mod verdict;

pub use self::adopter::Adopter;
pub use self::deadline::Deadline;
pub use self::outcome::{AdoptedTeam, Adoption, Status};
pub use self::record::{AdoptedTime, RECORD_FILE, adopted_times};
pub use self::submission::TimeSource;
