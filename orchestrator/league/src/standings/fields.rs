//! The fields of the standings. The doc comments here are published in the API's description.

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::Serialize;

use crate::format::{FormatKind, Measure, Series, TableRound, TeamStatus};

/// An event's standings, as `standings --json` gives them. `docs/standings.md` describes each
/// field.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Standings {
    pub event: String,
    pub name: String,
    pub format: FormatKind,
    /// How many teams play each match.
    pub seats: usize,
    pub cycles: u32,
    pub practice: bool,
    pub finished: bool,
    pub matches: u64,
    pub standings: Vec<StandingsRow>,
    /// By row, then by column, both in the order of `standings`: wins, draws and losses.
    pub cross_table: Vec<Vec<Option<[u64; 3]>>>,
    pub seat_bias: Option<SeatBias>,
    pub bracket: Vec<Series<String>>,
    /// The places in the bracket's first round whose teams have no opponent.
    pub byes: Vec<Series<String>>,
    /// The rounds of a knockout with three or more seats, which has no `bracket`.
    pub table_rounds: Vec<TableRound<String>>,
    pub groups: Vec<GroupTable>,
    /// The number of the cycle that the bracket and the groups are of, or 0.
    pub latest_cycle: u32,
    /// The ids of the teams that have won, once a cup has finished.
    pub winners: Vec<String>,
    /// What a win, a draw and a loss are worth.
    pub points_for: [f64; 3],
    /// What orders the teams, from the first measure to the last tie-break.
    pub ranked_by: Vec<Criterion>,
    /// The same in a sentence.
    pub ranking_rule: String,
}

/// One of the measures that order a table.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Criterion {
    /// The field of each row that holds it.
    pub field: Measure,
    /// Its name, as it would follow "ranked by".
    pub name: &'static str,
}

/// The table of one group, by the group's own matches.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupTable {
    /// Such as `A`.
    pub name: String,
    /// How many of its teams go on to the knockout.
    pub places: usize,
    pub ranked_by: Vec<Criterion>,
    pub ranking_rule: String,
    /// Best first.
    pub standings: Vec<GroupRow>,
}

/// One team's line in its group.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupRow {
    pub id: String,
    pub name: String,
    pub rank: usize,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub points: f64,
    pub status: TeamStatus,
    /// Its place in the order of entry, from 1.
    pub seed: usize,
    #[serde(flatten)]
    pub figures: RankingFigures,
}

/// What explains a team's points and its rank. A figure that the table does not go by is null.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RankingFigures {
    /// The wins that it was given for byes.
    pub byes: u64,
    /// The wins that it was given because an opponent had left.
    pub walkovers: u64,
    pub points_per_match: Option<f64>,
    pub opponents_points: Option<f64>,
    /// Its points against the teams that are level with it.
    pub head_to_head: Option<f64>,
    pub score_difference: Option<Score>,
    pub tie_break: Option<i64>,
    /// What puts it above the next team. Null if they are level, or it is last.
    pub ahead_on: Option<Measure>,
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
    pub score: Score,
    pub status: TeamStatus,
    #[serde(flatten)]
    pub trial: Option<TimeTrialTotals>,
    #[serde(flatten)]
    pub figures: RankingFigures,
    /// How far it has got in a bracket, such as `semi-final`.
    pub reached: Option<String>,
    /// The reason that the organiser gave, if it is disqualified.
    pub disqualified_for: Option<String>,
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
