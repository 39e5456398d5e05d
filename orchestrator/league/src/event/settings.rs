//! The part of an event that decides how its matches go.

use std::collections::BTreeMap;

use mazearena_games::Game;
use mazearena_games::json::tree;
use mazearena_games::rules::Table;
use mazearena_referee::bot::{Entrant, FileOptions, Launch};
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::Format;

/// What a cycle is played under. It is stored with the cycle as JSON, in the column `terms`, and
/// can't change once the cycle has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CycleSettings {
    pub game: String,
    pub format: Format,
    pub seed: u64,
    pub secret: Option<String>,
    pub rules: Table,
    /// The maps' content hashes.
    pub maps: Vec<String>,
    /// Whether each round waits for the organiser's release.
    pub hold: bool,
    pub files: FileOptions,
    /// By team's id.
    pub teams: BTreeMap<String, TeamSettings>,
}

/// What the organiser has set for one team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamSettings {
    pub trust: bool,
    pub files: FileOptions,
}

impl CycleSettings {
    /// The game and its checked rules.
    pub fn rules(&self) -> Result<(&'static dyn Game, Rules), BadInput> {
        let game = mazearena_games::find(&self.game).map_err(BadInput)?;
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
        list_changes("", &tree(self), &tree(newer), &mut changes);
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
