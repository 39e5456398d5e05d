//! The keys of an event file, each with its place in the text.

use std::collections::BTreeMap;
use std::ops::Range;

use mazearena_referee::bot::FileOptions;
use serde::Deserialize;
use toml::Spanned;

use crate::format::Kind;

pub(super) type Given<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Raw {
    pub name: Option<String>,
    pub game: Given<String>,
    pub format: Given<Kind>,
    pub seed: Given<i64>,
    pub secret: Given<String>,
    pub pairs: Given<i64>,
    pub rounds: Given<i64>,
    pub extra_pairs: Given<i64>,
    #[serde(default)]
    pub third_place: bool,
    pub groups: Given<i64>,
    pub advance: Given<i64>,
    pub challengers: Given<i64>,
    pub points: Given<[f64; 3]>,
    pub seeding: Given<String>,
    #[serde(default)]
    pub hold: bool,
    pub staged: Given<bool>,
    pub bots: Given<Vec<Spanned<String>>>,
    #[serde(default)]
    pub maps: Vec<Spanned<String>>,
    pub concurrency: Given<i64>,
    #[serde(default)]
    pub rules: BTreeMap<Spanned<String>, toml::Value>,
    pub files: Given<FileOptions>,
    #[serde(default)]
    pub teams: BTreeMap<Spanned<String>, RawTeam>,
    pub schedule: Option<RawSchedule>,
    pub uploads: Given<RawUploads>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawUploads {
    pub deadline: Given<toml::Value>,
    pub timezone: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawTeam {
    pub bot: Given<String>,
    pub name: Option<String>,
    #[serde(default)]
    pub trust: bool,
    pub files: Option<FileOptions>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawSchedule {
    pub cron: Spanned<String>,
    pub timezone: Given<String>,
    pub start: Given<toml::Value>,
    pub end: Given<toml::Value>,
    pub counts_from: Given<toml::Value>,
}

pub(super) fn span<T>(given: &Given<T>) -> Range<usize> {
    given.as_ref().map_or(0..0, Spanned::span)
}
