//! A commitment: the hash of an event's grading seeds and rubric, which can be shown while they are
//! still secret. Its text is handed to each team afterwards.

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_games::rules::Table;
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::{Failure, public_rules};
use mazearena_text::{BadInput, json_error, printable};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::event::{Event, Goal, Grading, Rubric, are_sound_points};

/// Raised whenever the same terms and logs would give other seeds or other marks.
pub const METHOD_VERSION: u32 = 1;

/// Everything that decides a team's marks, other than its bot and the rulings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradingTerms {
    pub version: u32,
    pub event: String,
    /// What every seed is derived from. The event's secret can't be worked out from it.
    pub seed_key: String,
    pub game: String,
    /// The content hash of an outside game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_hash: Option<String>,
    pub rules_version: u32,
    /// As logs have them.
    pub rules: Table,
    /// The content hashes of the event's maps.
    pub maps: Vec<String>,
    /// For a win, a draw and a loss.
    pub points: [f64; 3],
    pub rubric: Rubric,
}

/// What a set of seeds is for. The two have no seed in common.
#[derive(Clone, Copy, Debug)]
pub enum SeedUse {
    Marks,
    /// Runs that a student can start, and watch, before the deadline.
    Autograder,
}

/// Terms that have been committed to.
#[derive(Clone, Debug, PartialEq)]
pub struct Commitment {
    pub at: Timestamp,
    /// The terms as JSON. The digest is of these very bytes.
    pub text: String,
}

impl Commitment {
    /// The SHA-256 of its text, which gives nothing away.
    pub fn digest(&self) -> String {
        hex::encode(Sha256::digest(&self.text))
    }

    pub fn terms(&self) -> Result<GradingTerms, BadInput> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }

        let damaged = |error| BadInput(json_error::describe(&error));
        let AnyVersion { version } = serde_json::from_str(&self.text).map_err(damaged)?;
        if version > METHOD_VERSION {
            return Err(BadInput(format!(
                "the commitment is of version {version}, newer than {METHOD_VERSION}; \
                 upgrade mazearena"
            )));
        }
        let terms: GradingTerms = serde_json::from_str(&self.text).map_err(damaged)?;
        if !are_sound_points(terms.points) {
            return Err(BadInput(
                "the commitment's `points` are not in falling order".into(),
            ));
        }
        Ok(terms)
    }
}

impl GradingTerms {
    /// The terms that an event's file gives now, with a snapshot of each tier's staff bot.
    pub fn of(
        event: &Event,
        grading: &Grading,
        seed_use: SeedUse,
        snapshots: &SnapshotStore,
    ) -> Result<(GradingTerms, Vec<Option<Entrant>>), Failure> {
        let (game, _) = event.terms.rules()?;
        let mut rubric = grading.rubric.clone();
        let mut staff_bots = Vec::new();
        for (tier, named) in rubric.tiers.iter_mut().zip(&grading.staff_bots) {
            let (Goal::Share { version, .. }, Some(named)) = (&mut tier.goal, named) else {
                staff_bots.push(None);
                continue;
            };
            let bot = snapshots.add(&Source::find(named, event.folder(), game)?)?;
            version.clone_from(&bot.hash);
            staff_bots.push(Some(bot));
        }
        let terms = GradingTerms {
            version: METHOD_VERSION,
            event: event.id.clone(),
            seed_key: seed_key(event, grading, seed_use),
            game: event.terms.game.clone(),
            game_hash: game.outside().map(|game| game.hash.clone()),
            rules_version: game.description().rules_version,
            rules: public_rules(&grading.rules),
            maps: event.terms.maps.clone(),
            points: event.terms.format.points,
            rubric,
        };
        Ok((terms, staff_bots))
    }

    /// The text of a commitment to these terms.
    pub fn text(&self) -> String {
        format!("{:#}\n", tree(self))
    }

    /// How `newer` differs, in words that give no seed away.
    pub fn describe_changes(&self, newer: &GradingTerms) -> String {
        let mut changes = Vec::new();
        list_changes("", &tree(self), &tree(newer), &mut changes);
        changes.join(", ")
    }
}

fn seed_key(event: &Event, grading: &Grading, seed_use: SeedUse) -> String {
    let purpose = match seed_use {
        SeedUse::Marks => "marks",
        SeedUse::Autograder => "autograder",
    };
    let seeds = [event.terms.seed, grading.seed];
    let source = tree((purpose, &event.id, seeds, &event.terms.secret));
    hex::encode(Sha256::digest(source.to_string()))
}

fn list_changes(path: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    if old == new {
        return;
    }
    let name = path.trim_start_matches("rubric.").trim_end_matches('.');
    match (old, new) {
        _ if name == "seed_key" => changes.push("the seeds changed".into()),
        _ if name == "game_hash" => changes.push("the game's files changed".into()),
        _ if name == "maps" => changes.push("the maps changed".into()),
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for (key, new_value) in new {
                list_changes(&format!("{path}{key}."), &old[key], new_value, changes);
            }
        }
        (Value::Array(old), Value::Array(new)) if name == "tiers" && old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                list_changes(&format!("tier {}.", index + 1), old, new, changes);
            }
        }
        _ => {
            let [old, new] = [old, new].map(|value| printable(&value.to_string(), 500));
            changes.push(format!("`{name}` went from {old} to {new}"));
        }
    }
}
