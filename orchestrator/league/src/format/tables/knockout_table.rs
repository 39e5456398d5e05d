//! One table of a knockout: which matches it needs, and the order in which its teams finish.

use std::cmp::Ordering;

use mazearena_games::Score;

use super::slots::{TableMatch, unplayed};
use crate::format::planner::Planner;
use crate::format::points_table::{Credit, PointsTable};
use crate::format::record::MatchRecord;
use crate::format::slot::{Fixture, Slot, TeamIndex};
use crate::format::state::CycleState;

/// Someone must go on even from a table whose teams have all left. Later is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Disqualified,
    /// It withdrew before it had played all its matches.
    Incomplete,
    Full,
}

/// How one team has done at its table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Performance {
    pub team: TeamIndex,
    pub points: f64,
    pub score: Score,
    claim: Claim,
    /// How many of its table's matches count. Tables differ in that, so they are compared by the
    /// match.
    matches: u32,
}

impl Performance {
    /// `Less` if this team comes before `other`, and what parts them.
    pub fn compare(&self, other: &Performance) -> (Ordering, &'static str) {
        let by_match = |total: fn(&Performance) -> f64| {
            let own = total(self) * f64::from(other.matches.max(1));
            let others = total(other) * f64::from(self.matches.max(1));
            Score::new(others - own).tidied().cmp(&Score::ZERO)
        };
        let measures = [
            (other.claim.cmp(&self.claim), "walkover"),
            (by_match(|own| own.points), "points"),
            (by_match(|own| own.score.value()), "score"),
        ];
        let decider = measures.into_iter().find(|(order, _)| order.is_ne());
        decider.unwrap_or((self.team.cmp(&other.team), "seed"))
    }

    fn is_level_with(&self, other: &Performance) -> bool {
        self.claim == Claim::Full && other.claim == Claim::Full && self.points == other.points
    }
}

/// The matches that a table is known to need.
pub(super) struct TableMatches<'t> {
    teams: &'t [TeamIndex],
    /// Those that have been played. A team is its index in `teams` here.
    table: PointsTable,
    /// By index in `teams`: whether a match has gone ahead without it, or could not be played.
    has_missed: Vec<bool>,
    counted: u32,
    /// Those that are still to come.
    pub unplayed: Vec<Fixture>,
    /// Played or not.
    pub count: u32,
}

impl<'t> TableMatches<'t> {
    /// Looks the matches up, from `first` on. If the table is stale, none counts as played. `cuts`
    /// are the places after which teams that are level play on.
    pub fn gather(
        planner: &mut Planner<'_>,
        first: Slot,
        teams: &'t [TeamIndex],
        cuts: &[usize],
        is_stale: bool,
    ) -> TableMatches<'t> {
        let format = planner.format;
        let state = planner.state;
        let mut matches = TableMatches {
            teams,
            table: PointsTable::new(teams.len(), format.points),
            has_missed: vec![false; teams.len()],
            counted: 0,
            unplayed: Vec::new(),
            count: 0,
        };
        for pair in 0..format.pairs + format.extra_pairs {
            let is_extra = pair >= format.pairs;
            if is_extra && !matches.is_played_and_level(state, cuts) {
                break;
            }
            for _ in teams {
                let slot = Slot::new(first.round, first.pairing, first.number + matches.count);
                let found = if is_stale {
                    unplayed(state, slot, teams)
                } else {
                    planner.look_up(slot, teams)
                };
                matches.add(state, found);
            }
        }
        matches
    }

    fn add(&mut self, state: &CycleState, found: TableMatch) {
        self.count += 1;
        let walkovers = found.walkovers(self.teams.len());
        let mut present = Vec::new();
        match found {
            TableMatch::Void => return,
            TableMatch::ToCome(fixture) => return self.unplayed.push(fixture),
            TableMatch::Walkover => {}
            TableMatch::Played(record) => {
                let index_of = |team| self.teams.iter().position(|own| own == team);
                present.extend(record.teams.iter().filter_map(index_of));
                self.table.add(&MatchRecord {
                    teams: present.as_slice().into(),
                    ..record
                });
            }
        }
        self.counted += 1;
        for (index, &team) in self.teams.iter().enumerate() {
            if state.is_active(team) || present.contains(&index) {
                self.table.credit(Credit::walkovers(index, walkovers));
            } else {
                self.has_missed[index] = true;
            }
        }
    }

    fn is_played_and_level(&self, state: &CycleState, cuts: &[usize]) -> bool {
        let order = self.order(state);
        let is_level = |&cut: &usize| {
            let next = order.get(cut);
            next.is_some_and(|next| order[cut - 1].is_level_with(next))
        };
        self.unplayed.is_empty() && cuts.iter().any(is_level)
    }

    /// The teams as they stand, best first.
    pub fn order(&self, state: &CycleState) -> Vec<Performance> {
        let mut order = Vec::new();
        for (index, &team) in self.teams.iter().enumerate() {
            let claim = if state.is_disqualified(team) {
                Claim::Disqualified
            } else if self.has_missed[index] {
                Claim::Incomplete
            } else {
                Claim::Full
            };
            order.push(Performance {
                team,
                points: self.table.points(index),
                score: self.table.totals(index).scored.tidied(),
                claim,
                matches: self.counted,
            });
        }
        order.sort_by(|a, b| a.compare(b).0);
        order
    }
}
