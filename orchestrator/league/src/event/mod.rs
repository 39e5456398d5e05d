//! An event, as its file describes it.

mod dates;
mod file;
mod keys;
mod roster;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_games::json::tree;
use mazearena_games::rules::Table;
use mazearena_referee::bot::FileOptions;
use mazearena_referee::rules::Rules;
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, Toml, read_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::roster::{Roster, Sent};
use crate::format::Format;
use crate::schedule::Schedule;

/// The most teams in one event.
pub const MAX_TEAMS: usize = 1000;

/// What a cycle is played under. It is stored with the cycle, and can't change once that has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    pub format: Format,
    pub seed: u64,
    pub secret: Option<String>,
    pub rules: Table,
    /// The maps' content hashes.
    pub maps: Vec<String>,
    pub hold: bool,
    pub files: FileOptions,
    /// By team's id.
    pub teams: BTreeMap<String, TeamTerms>,
}

/// What the organiser has set for one team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamTerms {
    pub trust: bool,
    pub files: FileOptions,
}

impl Terms {
    /// The game and its checked rules.
    pub fn rules(&self) -> Result<(&'static dyn Game, Rules), BadInput> {
        let game = mazearena_games::find(&self.game).map_err(BadInput)?;
        Ok((
            game,
            Rules::read(game, &self.rules).map_err(|error| BadInput(error.message))?,
        ))
    }

    /// How `newer` differs, in words, or `None` if it does not. The secret itself is never shown.
    pub fn changes(&self, newer: &Terms) -> Option<String> {
        fn compare(key: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
            match (old, new) {
                _ if old == new => {}
                (Value::Object(old), Value::Object(new)) if key != "teams" => {
                    for (key, new) in new.iter() {
                        compare(key, old.get(key).unwrap_or(new), new, changes)
                    }
                }
                _ if ["secret", "maps", "teams"].contains(&key) => {
                    changes.push(format!("`{key}` changed"))
                }
                _ => changes.push(format!(
                    "`{}` went from {old} to {new}",
                    if key == "kind" { "format" } else { key }
                )),
            }
        }
        let mut changes = Vec::new();
        compare("", &tree(self), &tree(newer), &mut changes);
        (!changes.is_empty()).then(|| changes.join(", "))
    }
}

/// The `[uploads]` table.
#[derive(Clone, Copy, Debug)]
pub struct Uploads {
    /// Only what arrives before this plays.
    pub deadline: Option<Timestamp>,
}

/// A checked event file, with its maps read.
#[derive(Clone, Debug)]
pub struct Event {
    /// The file's stem.
    pub id: String,
    pub path: PathBuf,
    pub name: String,
    pub terms: Terms,
    pub concurrency: usize,
    /// Present for a league.
    pub schedule: Option<Schedule>,
    /// Present if the teams of the roster can upload their bots.
    pub uploads: Option<Uploads>,
    /// Whether the public sees a result only once the show has reached it.
    pub is_staged: bool,
    /// The event, or the JSON file of standings, that gives the seeding.
    pub(crate) seeding: Option<String>,
    /// Each map's file and content, in the order of `terms.maps`.
    pub(crate) maps: Vec<(PathBuf, Arc<Value>)>,
    pub roster: Roster,
}

impl Event {
    /// Reads and checks the whole file.
    pub fn load(path: &Path) -> Result<Event, BadInput> {
        Event::parse(path, &read_text(path, MAX_CONFIG_BYTES)?)
    }

    /// Checks `text` as if it were the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Event, BadInput> {
        file::parse(&Toml { path, text })
    }

    /// The JSON Schema of an event file.
    pub fn schema(generator: schemars::SchemaGenerator) -> schemars::Schema {
        generator.into_root_schema_for::<keys::Raw>()
    }

    /// The event file and the maps.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.path]
            .into_iter()
            .chain(self.maps.iter().map(|(path, _)| path))
            .map(PathBuf::as_path)
    }

    /// Each team's id, and where its bot is now, for those that have files.
    pub fn bot_paths(&self) -> Vec<(String, PathBuf)> {
        self.roster
            .entries()
            .into_iter()
            .filter_map(|entry| Some((entry.id, entry.path?)))
            .collect()
    }

    /// The folders in which a new bot could appear.
    pub fn bot_folders(&self) -> Vec<PathBuf> {
        self.roster.folders()
    }
}
