//! What a format gives back: the matches to play, and what follows from those that were played.

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::Serialize;

use super::points_table::{Credit, PointsTable};
use super::ranking::Ranking;
use super::slot::{Fixture, Slot, TeamIndex};
use super::state::SwissRound;
use super::table_bracket::{KnockoutTable, TableRound};

/// A knockout pairing, for showing the bracket.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Series<Name = TeamIndex> {
    pub round: u32,
    pub stage: String,
    /// `None` where a team is not known yet.
    pub teams: [Option<Name>; 2],
    pub points: [f64; 2],
    pub winner: Option<Name>,
    /// `points`, `score`, `seed`, `walkover` or `bye`.
    pub decided_by: Option<&'static str>,
    /// Its number in its round, as in the ids of its matches.
    pub pairing: u32,
    pub section: BracketSection,
    /// Each team's seed in the bracket, where 1 is the best.
    pub seeds: [Option<usize>; 2],
    /// Each team's total score in its matches.
    pub scores: [Score; 2],
    /// The series that each team comes from. `None` in the first round.
    pub sources: [Option<SeriesSource>; 2],
}

/// A part of a bracket that is drawn apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BracketSection {
    /// The whole of a single knockout, or the upper bracket and the finals of a double one.
    Main,
    Lower,
    ThirdPlace,
}

/// The earlier series whose winner or loser is one side of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SeriesSource {
    pub round: u32,
    pub pairing: u32,
    pub is_loser: bool,
}

impl Series {
    /// The same series, with each team called what `name` gives.
    pub(crate) fn with_names(self, name: impl Fn(TeamIndex) -> String) -> Series<String> {
        Series {
            round: self.round,
            stage: self.stage,
            teams: self.teams.map(|team| team.map(&name)),
            points: self.points,
            winner: self.winner.map(&name),
            decided_by: self.decided_by,
            pairing: self.pairing,
            section: self.section,
            seeds: self.seeds,
            scores: self.scores,
            sources: self.sources,
        }
    }
}

/// The groups that come before a knockout.
#[derive(Clone, Debug)]
pub(crate) struct GroupStage {
    pub groups: Vec<Group>,
    /// How many teams go on from each.
    pub places: usize,
    /// The results of the groups' matches alone.
    pub table: PointsTable,
}

/// One group, with what ranks its teams.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub teams: Vec<TeamIndex>,
    pub ranking: Ranking,
}

/// What is left of a cycle, and what follows from its results so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct CyclePlan {
    /// What can be played now, in order. The cycle is over when there is nothing.
    pub fixtures: Vec<Fixture>,
    /// About how many matches will follow those.
    pub later_matches: u64,
    pub credits: Vec<Credit>,
    /// Played matches that no longer belong, because a result that led to them has changed, or a
    /// team that they were played without is back in.
    pub stale: Vec<Slot>,
    /// A Swiss round that has just been made, and must be stored.
    pub new_swiss_rounds: Vec<SwissRound>,
    pub bracket: Vec<Series>,
    /// The places in the bracket's first round whose teams go through without an opponent.
    pub byes: Vec<Series>,
    /// In place of those two, in a knockout with three or more seats.
    pub table_rounds: Vec<TableRound>,
    pub group_stage: Option<GroupStage>,
    /// How far each team has got, as in a knockout. More is better. It ranks before points, but
    /// only in the standings of a single cycle.
    pub reach: Option<Vec<u32>>,
}

impl CyclePlan {
    /// About how many matches are still to be played.
    pub fn matches_left(&self) -> u64 {
        self.fixtures.len() as u64 + self.later_matches
    }

    /// The series that a match belongs to, if it is in a bracket.
    pub fn series_of(&self, slot: Slot) -> Option<&Series> {
        self.bracket
            .iter()
            .find(|series| series.round == slot.round && series.pairing == slot.pairing)
    }

    /// Whether the bracket has the teams of a match, given in seat order, in its pairing.
    pub fn has_in_bracket(&self, slot: Slot, seated: &[TeamIndex]) -> bool {
        if let Some((_, table)) = self.table_of(slot) {
            return table.seats(seated);
        }
        let teams = slot.pairing_order(seated).into_iter().map(Some);
        self.series_of(slot)
            .is_some_and(|series| teams.eq(series.teams))
    }

    /// The round and the table that a match belongs to, if it is in a knockout of tables.
    pub fn table_of(&self, slot: Slot) -> Option<(&TableRound, &KnockoutTable)> {
        let mut rounds = self.table_rounds.iter();
        let round = rounds.find(|round| round.round == slot.round)?;
        let mut tables = round.tables.iter();
        Some((round, tables.find(|table| table.pairing == slot.pairing)?))
    }

    pub fn is_final(&self, round: &TableRound) -> bool {
        round.round as usize == self.table_rounds.len()
    }

    /// The place of a team that is out of a knockout of tables.
    pub(super) fn describe_exit_from_table(&self, team: TeamIndex) -> Option<String> {
        let (round, place) = self.table_rounds.iter().rev().find_map(|round| {
            let place = round.tables.iter().find_map(|table| table.place_of(team))?;
            Some((round, place + 1))
        })?;
        Some(match place {
            _ if !self.is_final(round) => round.stage.clone(),
            2 => "second place".into(),
            3 => "third place".into(),
            4 => "fourth place".into(),
            _ => format!("place {place} in the final"),
        })
    }
}
