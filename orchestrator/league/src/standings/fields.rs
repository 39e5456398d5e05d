//! The fields of the standings. The doc comments here are published in the API's description.

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::{FormatKind, Series, TeamStatus};

/// An event's standings, as `standings --json` gives them. `docs/standings.md` describes each
/// field.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Standings {
    pub event: String,
    pub name: String,
    pub format: FormatKind,
    pub cycles: u32,
    pub practice: bool,
    pub finished: bool,
    pub matches: u64,
    pub standings: Vec<StandingsRow>,
    /// By row, then by column, both in the order of `standings`: wins, draws and losses.
    pub cross_table: Vec<Vec<Option<[u64; 3]>>>,
    pub seat_bias: Option<SeatBias>,
    pub bracket: Vec<Series<String>>,
}

/// One team's line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Row")]
pub struct StandingsRow {
    pub id: String,
    pub name: String,
    pub rank: usize,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub points: f64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    pub tied_with_next: bool,
    pub credited: u64,
    pub forfeits: u64,
    pub score: i64,
    pub status: TeamStatus,
    #[serde(flatten)]
    pub trial: Option<TimeTrialTotals>,
}

/// A team's totals in a time-trial.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "Trial")]
pub struct TimeTrialTotals {
    pub actions: i64,
    pub fewest_actions: i64,
    pub time_ms: f64,
}

/// The first seat's share of the points, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct SeatBias {
    pub first_seat: f64,
    pub low: f64,
    pub high: f64,
    pub matches: u64,
}
