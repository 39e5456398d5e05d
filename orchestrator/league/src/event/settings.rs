//! The part of an event that decides how its matches go.

use std::collections::BTreeMap;

use mazearena_games::json::tree;
use mazearena_games::rules::Table;
use mazearena_games::{Game, GameFacts, OutsideGame};
use mazearena_referee::bot::{Entrant, FileOptions, Launch};
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::{Format, FormatKind};

/// What a cycle is played under. It is stored with the cycle as JSON, in the column `terms`, and
/// can't change once the cycle has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CycleSettings {
    pub game: String,
    /// Present if the game is the organiser's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<GameFacts>,
    pub format: Format,
    pub seed: u64,
    pub secret: Option<String>,
    /// How matches get their seeds. A cycle keeps the scheme that it started with.
    #[serde(default)]
    pub seed_scheme: SeedScheme,
    pub rules: Table,
    /// The maps' content hashes.
    pub maps: Vec<String>,
    /// Whether each round waits for the organiser's release.
    pub hold: bool,
    pub files: FileOptions,
    /// By team's id.
    pub teams: BTreeMap<String, TeamSettings>,
}

/// A version of the way in which matches get their seeds and maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeedScheme {
    /// The event's id plays no part, and each pairing of a gauntlet has its own seeds.
    #[default]
    V1,
    /// With a secret, the event's id is mixed in. All the pairings of a gauntlet share their seeds.
    V2,
}

impl SeedScheme {
    /// Whether every pairing of a format of two seats plays the same seeds.
    pub(crate) fn has_common_pairs(self, kind: FormatKind) -> bool {
        self != SeedScheme::V1 && kind.has_common_seeds()
    }
}

/// What the organiser has set for one team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamSettings {
    pub trust: bool,
    pub files: FileOptions,
}

impl CycleSettings {
    pub fn game(&self) -> Result<&'static dyn Game, BadInput> {
        match &self.outside {
            Some(facts) => Ok(OutsideGame::of(facts)),
            None => mazearena_games::find(&self.game).map_err(BadInput),
        }
    }

    /// Whether the game has secrets, which spectators may learn only after a match.
    pub fn is_hidden(&self) -> bool {
        self.outside.as_ref().is_some_and(|game| game.hidden)
    }

    /// The game and its checked rules.
    pub fn rules(&self) -> Result<(&'static dyn Game, Rules), BadInput> {
        let game = self.game()?;
        let rules = Rules::read(game, &self.rules).map_err(|error| BadInput(error.message))?;
        Ok((game, rules))
    }

    /// The entrant with what the organiser has set for it. `[teams.ID.files]` beats its `bot.toml`,
    /// which beats `[files]`.
    pub(crate) fn apply_to(&self, mut entrant: Entrant) -> Entrant {
        let team = self.teams.get(&entrant.id).cloned().unwrap_or_default();
        match &mut entrant.launch {
            Launch::Files { files, .. } => *files = team.files.or(files).or(&self.files),
            Launch::Library { trusted, .. } => *trusted = team.trust && !entrant.uploaded,
            _ => {}
        }
        entrant
    }

    /// How `newer` differs, in words, or `None` if it does not. The secret itself is never shown.
    pub(crate) fn describe_changes(&self, newer: &CycleSettings) -> Option<String> {
        let mut changes = Vec::new();
        let comparable = CycleSettings {
            seed_scheme: newer.seed_scheme,
            outside: newer.outside.clone(),
            ..self.clone()
        };
        list_changes("", &tree(comparable), &tree(newer), &mut changes);
        let [old_hash, new_hash] = [self, newer].map(|it| Some(&it.outside.as_ref()?.hash));
        if self.game == newer.game && old_hash != new_hash {
            changes.push("the game's files changed".into());
        }
        if changes.is_empty() {
            return None;
        }
        Some(changes.join(", "))
    }
}

fn list_changes(key: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    if old == new {
        return;
    }
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if key != "teams" => {
            for (key, new_value) in new {
                if let Some(old_value) = old.get(key) {
                    list_changes(key, old_value, new_value, changes);
                }
            }
        }
        _ => changes.push(match key {
            "secret" | "maps" | "teams" => format!("`{key}` changed"),
            // The event file's name for it.
            "kind" => format!("`format` went from {old} to {new}"),
            _ => format!("`{key}` went from {old} to {new}"),
        }),
    }
}
