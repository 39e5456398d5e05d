//! A knockout of tables, as it is shown. The doc comments here are published in the API's
//! description.

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::Serialize;

use super::slot::TeamIndex;

/// One round of a knockout with three or more seats.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TableRound<Name = TeamIndex> {
    pub round: u32,
    /// Such as `semi-final`.
    pub stage: String,
    /// How many teams go on from each table. In the final it is 1, for the winner.
    pub places: usize,
    /// How many more go on: the best of those that came next at their tables.
    pub extra_places: usize,
    /// The teams that go on without playing.
    pub byes: Vec<Name>,
    pub tables: Vec<KnockoutTable<Name>>,
}

/// One table of a knockout.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct KnockoutTable<Name = TeamIndex> {
    /// Its number in its round, as in the ids of its matches.
    pub pairing: u32,
    /// Best first. It is empty until the round before is over.
    pub teams: Vec<TableTeam<Name>>,
    /// What gave the last of the table's own places: `points`, `score`, `seed` or `walkover`. Null
    /// until the table is over.
    pub decided_by: Option<&'static str>,
}

/// One team at a table of a knockout.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TableTeam<Name = TeamIndex> {
    pub id: Name,
    /// Its place in the order of entry, from 1.
    pub seed: usize,
    pub points: f64,
    /// Its total score in the table's matches.
    pub score: Score,
    /// Whether it goes on, or has won the final. Null until that is known.
    pub through: Option<bool>,
}

impl TableRound {
    /// The same round, with each team called what `name` gives.
    pub(crate) fn with_names(&self, name: impl Fn(TeamIndex) -> String) -> TableRound<String> {
        let named_team = |team: &TableTeam| TableTeam {
            id: name(team.id),
            seed: team.seed,
            points: team.points,
            score: team.score,
            through: team.through,
        };
        let named_table = |table: &KnockoutTable| KnockoutTable {
            pairing: table.pairing,
            teams: table.teams.iter().map(named_team).collect(),
            decided_by: table.decided_by,
        };
        TableRound {
            round: self.round,
            stage: self.stage.clone(),
            places: self.places,
            extra_places: self.extra_places,
            byes: self.byes.iter().copied().map(&name).collect(),
            tables: self.tables.iter().map(named_table).collect(),
        }
    }
}

impl KnockoutTable {
    /// Where a team stands at the table, from 0.
    pub(super) fn place_of(&self, team: TeamIndex) -> Option<usize> {
        self.teams.iter().position(|own| own.id == team)
    }

    /// Whether it has just these teams, in any order.
    pub(crate) fn seats(&self, teams: &[TeamIndex]) -> bool {
        teams.iter().all(|&team| self.place_of(team).is_some())
    }
}
