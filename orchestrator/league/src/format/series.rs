//! One knockout series between two known teams: which matches it needs, and who wins it.

use std::cmp::Ordering;

use super::planner::Planner;
use super::points_table::PointsTable;
use super::record::MatchRecord;
use super::settings::DEFAULT_POINTS;
use super::slot::{Fixture, Slot, TeamIndex};
use super::state::{CycleState, TeamStatus};
use mazearena_games::Score;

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
    /// Those that are still to come.
    pub unplayed: Vec<Fixture>,
    /// Whether any can't be played, because a team has left.
    is_cut_short: bool,
    /// Played or not.
    pub count: u32,
}

impl SeriesMatches {
    /// Looks the series' matches up. If it is stale, or a team is disqualified, none counts as
    /// played.
    pub fn gather(
        planner: &Planner<'_>,
        round: u32,
        pairing: u32,
        teams: [TeamIndex; 2],
        is_stale: bool,
    ) -> SeriesMatches {
        let format = planner.format;
        let state = planner.state;
        let do_records_count = !is_stale && !state.is_any_disqualified(&teams);
        let mut matches = SeriesMatches {
            teams,
            table: PointsTable::new(2, DEFAULT_POINTS),
            unplayed: Vec::new(),
            is_cut_short: false,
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
                let fixture = Fixture::new(slot, &teams);
                match state.records.get(&slot) {
                    Some(record) if do_records_count => matches.table.add(&MatchRecord {
                        teams: slot.seat_order(&[0, 1]),
                        ..record.clone()
                    }),
                    _ if state.is_to_come(&fixture) => matches.unplayed.push(fixture),
                    _ => matches.is_cut_short = true,
                }
                matches.count = number;
            }
        }
        matches
    }

    pub fn points(&self) -> [f64; 2] {
        [self.table.points(0), self.table.points(1)]
    }

    pub fn scores(&self) -> [Score; 2] {
        [0, 1].map(|side| self.table.totals(side).scored.tidied())
    }

    fn is_played_and_level(&self) -> bool {
        let [first, second] = self.points();
        self.unplayed.is_empty() && !self.is_cut_short && first == second
    }

    /// The winner, or `None` while matches are to be played. `by_seed` is `Greater` if the first
    /// team is the better seed.
    pub fn decide(&self, state: &CycleState, by_seed: Ordering) -> Option<SeriesDecision> {
        if !self.unplayed.is_empty() {
            return None;
        }
        if self.is_cut_short {
            let [first, second] = self
                .teams
                .map(|team| claim_to_walkover(state.statuses[team]));
            return self.decide_by("walkover", first.cmp(&second).then(by_seed));
        }
        let [first_points, second_points] = self.points();
        let [first_score, second_score] = self.scores();
        self.decide_by("points", first_points.total_cmp(&second_points))
            .or_else(|| self.decide_by("score", first_score.cmp(&second_score)))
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
