//! The keys of an event file, each with its place in the text. The doc comments here are published
//! in the file's JSON Schema.

use std::collections::BTreeMap;
use std::ops::Range;

use mazearena_referee::bot::FileOptions;
use mazearena_referee::rules::Rules;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use toml::Spanned;

use super::grading_keys::RawGrading;
use crate::format::FormatKind;

/// The value of a key that may be left out, with its place in the text.
pub(super) type Given<T> = Option<Spanned<T>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("allOf" = [only_known_rules()]))]
pub(super) struct RawEvent {
    /// For display. The default is the file's stem.
    pub name: Option<String>,
    /// A built-in game, a `.py` file, a folder, `openspiel:NAME` or `pettingzoo:MODULE`. The default
    /// is `maze`.
    #[schemars(with = "Option<String>")]
    pub game: Given<String>,
    /// The default is `round-robin`.
    #[schemars(with = "Option<FormatKind>")]
    pub format: Given<FormatKind>,
    /// How many teams play each match. The default is 2, or the fewest that the game takes.
    #[schemars(with = "Option<u32>")]
    pub seats: Given<i64>,
    /// The source of every match's seed.
    #[schemars(with = "Option<u64>")]
    pub seed: Given<i64>,
    /// At least 16 characters, mixed into every seed.
    #[schemars(with = "Option<String>")]
    pub secret: Given<String>,
    /// Seeds for each pairing. Each is played from every seat.
    #[schemars(with = "Option<u32>")]
    pub pairs: Given<i64>,
    /// Of a Swiss event.
    #[schemars(with = "Option<u32>")]
    pub rounds: Given<i64>,
    /// The most further pairs that a level knockout series plays.
    #[schemars(with = "Option<u32>")]
    pub extra_pairs: Given<i64>,
    /// Whether a knockout has a match for third place.
    #[serde(default)]
    pub third_place: bool,
    /// How many groups come before the knockout.
    #[schemars(with = "Option<u32>")]
    pub groups: Given<i64>,
    /// How many teams go on from each group, or from each table of a knockout.
    #[schemars(with = "Option<u32>")]
    pub advance: Given<i64>,
    /// How many teams run a gauntlet.
    #[schemars(with = "Option<u32>")]
    pub challengers: Given<i64>,
    /// For winning, drawing and losing a match, against each other seat.
    #[schemars(with = "Option<[f64; 3]>")]
    pub points: Given<[f64; 3]>,
    /// An event, or a saved `standings --json`, whose order seeds this one.
    #[schemars(with = "Option<String>")]
    pub seeding: Given<String>,
    /// Whether each round waits for the organiser's release.
    #[serde(default)]
    pub hold: bool,
    /// Whether results are public only once the show has reached them.
    #[schemars(with = "Option<bool>")]
    pub staged: Given<bool>,
    /// Whether only its teams and the organiser may see its standings and matches.
    #[schemars(with = "Option<bool>")]
    pub private: Given<bool>,
    /// Folders, scripts, libraries, `house:NAME` and URLs, in seeding order.
    #[schemars(with = "Option<Vec<String>>")]
    pub bots: Given<Vec<Spanned<String>>>,
    /// Map files, which take turns.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub maps: Vec<Spanned<String>>,
    /// Matches at once.
    #[schemars(with = "Option<u32>")]
    pub concurrency: Given<i64>,
    /// The rules of each match.
    #[serde(default)]
    #[schemars(schema_with = "rules_schema")]
    pub rules: BTreeMap<Spanned<String>, toml::Value>,
    /// Defaults for every file bot.
    #[schemars(with = "Option<FileOptions>")]
    pub files: Given<FileOptions>,
    /// What is particular to one team, by its id.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, RawTeam>")]
    pub teams: BTreeMap<Spanned<String>, RawTeam>,
    /// Makes the event a league.
    pub schedule: Option<RawSchedule>,
    /// Lets teams upload their bots.
    #[schemars(with = "Option<RawUploads>")]
    pub uploads: Given<RawUploads>,
    /// The rubric by which `grade` gives marks.
    #[schemars(with = "Option<RawGrading>")]
    pub grading: Given<RawGrading>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawUploads {
    /// A date or a time.
    #[schemars(with = "Option<String>")]
    pub deadline: Given<toml::Value>,
    /// Such as `Europe/Paris`.
    #[schemars(with = "Option<String>")]
    pub timezone: Given<String>,
    /// Staff bots that teams may practise against, each a folder or a file.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub opponents: Vec<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawTeam {
    /// Enters a bot under this id.
    #[schemars(with = "Option<String>")]
    pub bot: Given<String>,
    /// Over the name in its `bot.toml`.
    pub name: Option<String>,
    /// Whether its library is loaded into the referee.
    #[serde(default)]
    pub trust: bool,
    /// Over its `bot.toml`.
    pub files: Option<FileOptions>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawSchedule {
    /// When cycles fire.
    #[schemars(with = "String")]
    pub cron: Spanned<String>,
    /// The default is UTC.
    #[schemars(with = "Option<String>")]
    pub timezone: Given<String>,
    /// A date or a time.
    #[schemars(with = "Option<String>")]
    pub start: Given<toml::Value>,
    /// A date, which is included, or a time.
    #[schemars(with = "Option<String>")]
    pub end: Given<toml::Value>,
    /// Earlier cycles are practice.
    #[schemars(with = "Option<String>")]
    pub counts_from: Given<toml::Value>,
}

pub(super) fn value<T: Clone>(given: &Given<T>) -> Option<T> {
    given.clone().map(Spanned::into_inner)
}

/// Where the value is, or the start of the file if it was left out.
pub(super) fn span<T>(given: &Given<T>) -> Range<usize> {
    given.as_ref().map_or(0..0, Spanned::span)
}

/// Every built-in game's rules, each with its default in the first game that has it.
fn built_in_rules() -> Map<String, Value> {
    let tables = mazearena_games::GAMES
        .iter()
        .rev()
        .filter_map(|&game| Rules::read(game, &Default::default()).ok());
    tables
        .flat_map(|rules| rules.table)
        .map(|(key, value)| (key, json!({"default": value})))
        .collect()
}

fn rules_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "properties": built_in_rules()})
}

/// Only an outside game may have other rules than those.
fn only_known_rules() -> Value {
    let games = mazearena_games::GAMES.iter();
    let games: Vec<&str> = games.map(|game| game.description().name).collect();
    let rules: Vec<String> = built_in_rules().keys().cloned().collect();
    json!({
        "if": {"properties": {"game": {"enum": games}}},
        "then": {"properties": {"rules": {"propertyNames": {"enum": rules}}}},
    })
}
