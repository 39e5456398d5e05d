//! What the projector says of the pairing that a match belongs to.

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::Serialize;

use crate::cycle::Cycle;
use crate::format::{CyclePlan, DEFAULT_POINTS, Fixture, PointsTable, Slot, TeamIndex};

/// A pairing, as far as it has been shown.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Bout")]
pub struct ShownPairing {
    pub cycle: u32,
    pub round: u32,
    /// Its number in its round, as in the ids of its matches.
    pub pairing: u32,
    /// Such as `semi-final` or `round 3`.
    pub stage: String,
    /// The match's number within the pairing.
    pub number: u32,
    pub sides: Vec<PairingSide>,
    /// The id of the team that goes through, once a knockout series is decided. With three
    /// or more seats, only the final has one.
    pub winner: Option<String>,
    /// `points`, `score`, `seed` or `walkover`.
    pub decided_by: Option<&'static str>,
}

/// One team of a pairing.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Side")]
pub struct PairingSide {
    pub id: String,
    pub name: String,
    /// One for each match won, and a half for each drawn. With three or more seats, they are the
    /// event's points.
    pub points: f64,
    /// Its total score in those matches.
    pub score: Score,
    /// Whether it goes on from a knockout's table of three or more, once that is known.
    pub through: Option<bool>,
}

impl ShownPairing {
    /// The pairing of `fixture`. The cycle and its plan go only as far as the show has got.
    pub(crate) fn of(fixture: &Fixture, cycle: &Cycle, plan: &CyclePlan) -> ShownPairing {
        ShownCycle { cycle, plan }.pairing_of(fixture)
    }
}

/// A cycle as far as it has been shown.
struct ShownCycle<'a> {
    cycle: &'a Cycle,
    plan: &'a CyclePlan,
}

impl ShownCycle<'_> {
    fn pairing_of(&self, fixture: &Fixture) -> ShownPairing {
        let slot = fixture.slot;
        let format = &self.cycle.settings.format;
        let totals = self.totals_of_pairing(slot);
        // The seats change from match to match, and the sides of the screen do not.
        let teams = slot.pairing_order(&fixture.teams);
        let mut pairing = ShownPairing {
            cycle: self.cycle.number,
            round: slot.round,
            pairing: slot.pairing,
            stage: if format.kind.is_solo() {
                format!("map {}", slot.round)
            } else {
                format!("round {}", slot.round)
            },
            number: slot.number,
            sides: teams.iter().map(|&team| self.side(team, &totals)).collect(),
            winner: None,
            decided_by: None,
        };
        self.add_series(&mut pairing, fixture);
        self.add_knockout_table(&mut pairing, fixture);
        pairing
    }

    /// Adds what the bracket says of a pairing of two.
    fn add_series(&self, pairing: &mut ShownPairing, fixture: &Fixture) {
        let Some(series) = self.plan.series_of(fixture.slot) else {
            return;
        };
        pairing.stage.clone_from(&series.stage);
        if self.plan.has_in_bracket(fixture.slot, &fixture.teams) {
            pairing.winner = series
                .winner
                .map(|team| self.cycle.entrants[team].id.clone());
            pairing.decided_by = series.decided_by;
        }
    }

    /// Adds what the bracket says of a table.
    fn add_knockout_table(&self, pairing: &mut ShownPairing, fixture: &Fixture) {
        let Some((round, table)) = self.plan.table_of(fixture.slot) else {
            return;
        };
        pairing.stage.clone_from(&round.stage);
        if !table.seats(&fixture.teams) {
            return;
        }
        pairing.decided_by = table.decided_by;
        for team in &table.teams {
            let id = &self.cycle.entrants[team.id].id;
            if let Some(side) = pairing.sides.iter_mut().find(|side| side.id == *id) {
                side.points = team.points;
                side.through = team.through;
            }
            if team.through == Some(true) && self.plan.is_final(round) {
                pairing.winner = Some(id.clone());
            }
        }
    }

    /// Of the matches of `slot`'s pairing that have been shown and count.
    fn totals_of_pairing(&self, slot: Slot) -> PointsTable {
        let format = &self.cycle.settings.format;
        let points = if format.has_tables() {
            format.points
        } else {
            DEFAULT_POINTS
        };
        let state = &self.cycle.state;
        let mut totals = PointsTable::new(state.team_count(), points);
        for (_, record) in state.records_of_pairing(slot.round, slot.pairing) {
            if let Some(counted) = state.counted(record) {
                totals.add(&counted);
            }
        }
        totals
    }

    fn side(&self, team: TeamIndex, totals: &PointsTable) -> PairingSide {
        let entrant = &self.cycle.entrants[team];
        let own = totals.totals(team);
        let points = if self.cycle.settings.format.kind.is_solo() {
            // A solo match that is not forfeited counts as a draw.
            (own.played - own.forfeits) as f64 / 2.0
        } else {
            totals.points(team)
        };
        PairingSide {
            id: entrant.id.clone(),
            name: entrant.name.clone(),
            points,
            score: own.scored,
            through: None,
        }
    }
}
