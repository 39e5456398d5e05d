//! One knockout series between two known teams: which matches it needs, and who wins it.

use std::cmp::Ordering;

use super::plan::Fixture;
use super::planner::Planner;
use super::points_table::PointsTable;
use super::settings::DEFAULT_POINTS;
use super::state::{CycleState, MatchRecord, Slot, TeamIndex, TeamStatus};

/// Who won a series, and on what.
pub(super) struct SeriesDecision {
    pub winner: TeamIndex,
    pub reason: &'static str,
}

/// The matches that a series is known to need.
pub(super) struct SeriesMatches {
    teams: [TeamIndex; 2],
    /// Those that have been played. The two teams are 0 and 1 here.
    table: PointsTable,
    pub unplayed: Vec<Fixture>,
    /// Played or not.
    pub count: u32,
}

impl SeriesMatches {
    /// Looks the series' matches up. If it is stale, none counts as played.
    pub fn gather(
        planner: &Planner<'_>,
        round: u32,
        pairing: u32,
        teams: [TeamIndex; 2],
        is_stale: bool,
    ) -> SeriesMatches {
        let format = planner.format;
        let mut matches = SeriesMatches {
            teams,
            table: PointsTable::new(2, DEFAULT_POINTS),
            unplayed: Vec::new(),
            count: 0,
        };
        for pair in 0..format.pairs + format.extra_pairs {
            // Extra pairs are played one at a time, while the series is level.
            let is_extra = pair >= format.pairs;
            if is_extra && !matches.is_played_and_level() {
                break;
            }
            for number in [2 * pair + 1, 2 * pair + 2] {
                let slot = Slot::new(round, pairing, number);
                match planner.state.records.get(&slot) {
                    Some(record) if !is_stale => matches.table.add(&MatchRecord {
                        teams: slot.seat_order([0, 1]),
                        ..*record
                    }),
                    _ => matches.unplayed.push(Fixture {
                        slot,
                        teams: slot.seat_order(teams),
                    }),
                }
                matches.count = number;
            }
        }
        matches
    }

    pub fn points(&self) -> [f64; 2] {
        [self.table.points(0), self.table.points(1)]
    }

    fn is_played_and_level(&self) -> bool {
        let [first, second] = self.points();
        self.unplayed.is_empty() && first == second
    }

    /// The winner, or `None` while matches are to be played. `by_seed` is `Greater` if the first
    /// team is the better seed.
    pub fn decide(&self, state: &CycleState, by_seed: Ordering) -> Option<SeriesDecision> {
        let is_played = self.unplayed.is_empty();
        let is_walkover = state.is_either_disqualified(self.teams)
            || (!is_played && !state.are_both_active(self.teams));
        if is_walkover {
            let [first, second] = self
                .teams
                .map(|team| claim_to_walkover(state.statuses[team]));
            return self.decide_by("walkover", first.cmp(&second).then(by_seed));
        }
        if !is_played {
            return None;
        }
        let [first_points, second_points] = self.points();
        let by_score = self
            .table
            .totals(0)
            .scored
            .cmp(&self.table.totals(1).scored);
        self.decide_by("points", first_points.total_cmp(&second_points))
            .or_else(|| self.decide_by("score", by_score))
            .or_else(|| self.decide_by("seed", by_seed))
    }

    /// `comparison` is of the first team with the second.
    fn decide_by(&self, reason: &'static str, comparison: Ordering) -> Option<SeriesDecision> {
        let winner = match comparison {
            Ordering::Greater => self.teams[0],
            Ordering::Less => self.teams[1],
            Ordering::Equal => return None,
        };
        Some(SeriesDecision { winner, reason })
    }
}

/// Someone must go through even if both teams have left. More is better.
fn claim_to_walkover(status: TeamStatus) -> u8 {
    match status {
        TeamStatus::Active => 2,
        TeamStatus::Withdrawn => 1,
        TeamStatus::Disqualified => 0,
    }
}
