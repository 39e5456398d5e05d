//! Points, and the tie-breaks between teams that are level on them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::state::{MatchRecord, TeamIndex, TeamResult};

/// Counts of matches by result. A forfeit is a loss.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WinDrawLoss {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl WinDrawLoss {
    fn add(&mut self, result: TeamResult) {
        match result {
            TeamResult::Win => self.wins += 1,
            TeamResult::Draw => self.draws += 1,
            TeamResult::Loss | TeamResult::Forfeit => self.losses += 1,
        }
    }

    pub fn played(self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

/// One team's totals in a [`PointsTable`].
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamTotals {
    pub results: WinDrawLoss,
    pub forfeits: u64,
    /// Wins that were not played.
    pub credits: u64,
    pub scored: i64,
    pub conceded: i64,
    /// By opponent.
    pub against: BTreeMap<TeamIndex, WinDrawLoss>,
}

/// What a format ranks by first. The same tie-breaks follow each: head-to-head points, wins, and
/// the difference of scores.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RankBy {
    Points,
    PointsPerMatch,
    /// The second is known as the Buchholz score.
    PointsThenOpponentsPoints,
}

/// The numbers that rank a team. They are compared in order, and more is better.
pub(crate) type RankingKey = Vec<f64>;

/// Every team's totals over some matches.
#[derive(Clone, Debug)]
pub(crate) struct PointsTable {
    teams: Vec<TeamTotals>,
    /// For a win, a draw and a loss.
    points: [f64; 3],
}

impl PointsTable {
    pub fn new(teams: usize, points: [f64; 3]) -> PointsTable {
        PointsTable {
            teams: vec![TeamTotals::default(); teams],
            points,
        }
    }

    /// Adds a team that has played nothing, after the others.
    pub fn add_team(&mut self) {
        self.teams.push(TeamTotals::default());
    }

    /// Counts a match, unless it is void.
    pub fn add(&mut self, record: &MatchRecord) {
        if record.is_void {
            return;
        }
        for (seat, other_seat) in [(0, 1), (1, 0)] {
            let result = record.results[seat];
            let opponent = record.teams[other_seat];
            let totals = &mut self.teams[record.teams[seat]];
            totals.results.add(result);
            totals.against.entry(opponent).or_default().add(result);
            if result == TeamResult::Forfeit {
                totals.forfeits += 1;
            }
            totals.scored += record.scores[seat];
            totals.conceded += record.scores[other_seat];
        }
    }

    pub fn credit(&mut self, team: TeamIndex, matches: u32) {
        self.teams[team].credits += u64::from(matches);
    }

    pub fn totals(&self, team: TeamIndex) -> &TeamTotals {
        &self.teams[team]
    }

    pub fn points(&self, team: TeamIndex) -> f64 {
        let totals = &self.teams[team];
        self.points_for(WinDrawLoss {
            wins: totals.results.wins + totals.credits,
            ..totals.results
        })
    }

    /// Rounded, so that values such as 0.1 add up to equal totals.
    fn points_for(&self, results: WinDrawLoss) -> f64 {
        let [win, draw, loss] = self.points;
        let exact =
            results.wins as f64 * win + results.draws as f64 * draw + results.losses as f64 * loss;
        (exact * 1e6).round() / 1e6
    }

    /// What ranks each of `teams` among them.
    pub fn ranking_keys(&self, teams: &[TeamIndex], rank_by: RankBy) -> Vec<RankingKey> {
        let first_keys: Vec<RankingKey> = teams
            .iter()
            .map(|&team| self.key_before_tie_breaks(team, rank_by))
            .collect();
        let mut keys = Vec::with_capacity(teams.len());
        for (&team, first_key) in teams.iter().zip(&first_keys) {
            let level_teams = teams
                .iter()
                .zip(&first_keys)
                .filter(|&(_, other_key)| other_key == first_key)
                .map(|(&other, _)| other);
            let totals = &self.teams[team];
            let mut key = first_key.clone();
            key.push(self.points_against(team, level_teams));
            key.push(totals.results.wins as f64);
            key.push((totals.scored - totals.conceded) as f64);
            keys.push(key);
        }
        keys
    }

    fn key_before_tie_breaks(&self, team: TeamIndex, rank_by: RankBy) -> RankingKey {
        let totals = &self.teams[team];
        let points = self.points(team);
        match rank_by {
            RankBy::Points => vec![points],
            RankBy::PointsPerMatch => {
                let matches = totals.results.played() + totals.credits;
                vec![points / matches.max(1) as f64]
            }
            RankBy::PointsThenOpponentsPoints => {
                let opponents = totals.against.keys();
                vec![points, opponents.map(|&other| self.points(other)).sum()]
            }
        }
    }

    fn points_against(&self, team: TeamIndex, opponents: impl Iterator<Item = TeamIndex>) -> f64 {
        opponents
            .filter_map(|opponent| self.teams[team].against.get(&opponent))
            .map(|&results| self.points_for(results))
            .sum()
    }

    /// `teams`, best first. The higher seed breaks a last tie.
    pub fn order(&self, teams: &[TeamIndex], rank_by: RankBy) -> Vec<TeamIndex> {
        let ranked = rank(&self.ranking_keys(teams, rank_by));
        ranked.iter().map(|entry| teams[entry.index]).collect()
    }
}

/// One of the keys that [`rank`] was given, with its rank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub index: usize,
    /// From 1.
    pub rank: usize,
}

/// Orders `keys`, best first. Equals share a rank and keep their order.
pub(crate) fn rank(keys: &[RankingKey]) -> Vec<Ranked> {
    let best_first = |a: usize, b: usize| keys[b].partial_cmp(&keys[a]).unwrap_or(Ordering::Equal);
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| best_first(a, b));
    let mut ranked = Vec::with_capacity(keys.len());
    for &index in &order {
        let better = order.partition_point(|&other| best_first(other, index).is_lt());
        ranked.push(Ranked {
            index,
            rank: better + 1,
        });
    }
    ranked
}
