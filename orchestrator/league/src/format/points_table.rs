//! Points, and the tie-breaks between teams that are level on them.

use std::collections::BTreeMap;

use super::ranking::{Measure, Ranking};
use super::record::{Finish, MatchRecord, TeamResult};
use super::slot::TeamIndex;
use mazearena_games::Score;

/// Counts of results. A match gives a team one against each other seat. A forfeit is a loss.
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
}

/// One team's totals in a [`PointsTable`].
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamTotals {
    pub played: u64,
    pub results: WinDrawLoss,
    pub forfeits: u64,
    /// Wins that were not played.
    pub credits: u64,
    /// Those of them that are for byes. The rest are for walkovers.
    pub byes: u64,
    /// The losses that come with byes at tables.
    credited_losses: u64,
    pub scored: Score,
    /// Its score less that of each other seat, summed.
    score_difference: Score,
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

/// Results that a team is given without playing: a Swiss bye, or a walkover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Credit {
    pub team: TeamIndex,
    pub wins: u32,
    pub losses: u32,
    pub is_bye: bool,
}

impl Credit {
    pub fn walkovers(team: TeamIndex, wins: u32) -> Credit {
        Credit {
            team,
            wins,
            losses: 0,
            is_bye: false,
        }
    }
}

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
        for (seat, &team) in record.teams.iter().enumerate() {
            let totals = &mut self.teams[team];
            totals.played += 1;
            totals.scored += record.scores[seat];
            if record.finishes[seat] == Finish::Forfeit {
                totals.forfeits += 1;
            }
            for (other_seat, result) in record.results_of(seat) {
                let opponent = record.teams[other_seat];
                totals.results.add(result);
                totals.against.entry(opponent).or_default().add(result);
                totals.score_difference += record.scores[seat] - record.scores[other_seat];
            }
        }
    }

    pub fn credit(&mut self, credit: Credit) {
        let totals = &mut self.teams[credit.team];
        totals.credits += u64::from(credit.wins);
        totals.credited_losses += u64::from(credit.losses);
        if credit.is_bye {
            totals.byes += u64::from(credit.wins);
        }
    }

    pub fn totals(&self, team: TeamIndex) -> &TeamTotals {
        &self.teams[team]
    }

    pub fn points(&self, team: TeamIndex) -> f64 {
        let totals = &self.teams[team];
        self.points_for(WinDrawLoss {
            wins: totals.results.wins + totals.credits,
            draws: totals.results.draws,
            losses: totals.results.losses + totals.credited_losses,
        })
    }

    fn points_for(&self, results: WinDrawLoss) -> f64 {
        let [win, draw, loss] = self.points;
        let exact =
            results.wins as f64 * win + results.draws as f64 * draw + results.losses as f64 * loss;
        rounded(exact)
    }

    /// What ranks `teams` among themselves.
    pub fn ranking(&self, teams: &[TeamIndex], rank_by: RankBy) -> Ranking {
        let mut ranking = self.ranking_before_tie_breaks(teams, rank_by);
        let before = ranking.clone();
        ranking.then_by(Measure::HeadToHead, |index| {
            let level = (0..teams.len()).filter(|&other| before.difference(index, other).is_none());
            self.points_against(teams[index], level.map(|other| teams[other]))
        });
        let totals = |index: usize| &self.teams[teams[index]];
        ranking.then_by(Measure::Wins, |index| totals(index).results.wins as f64);
        ranking.then_by(Measure::ScoreDifference, |index| {
            rounded(totals(index).score_difference.value())
        });
        ranking
    }

    fn ranking_before_tie_breaks(&self, teams: &[TeamIndex], rank_by: RankBy) -> Ranking {
        let mut ranking = Ranking::new(teams.len());
        let points = |index: usize| self.points(teams[index]);
        let totals = |index: usize| &self.teams[teams[index]];
        match rank_by {
            RankBy::Points => ranking.then_by(Measure::Points, points),
            RankBy::PointsPerMatch => ranking.then_by(Measure::PointsPerMatch, |index| {
                let matches = totals(index).played + totals(index).credits;
                points(index) / matches.max(1) as f64
            }),
            RankBy::PointsThenOpponentsPoints => {
                ranking.then_by(Measure::Points, points);
                ranking.then_by(Measure::OpponentsPoints, |index| {
                    let opponents = totals(index).against.keys();
                    sum(opponents.map(|&other| self.points(other)))
                });
            }
        }
        ranking
    }

    fn points_against(&self, team: TeamIndex, opponents: impl Iterator<Item = TeamIndex>) -> f64 {
        let results = opponents.filter_map(|opponent| self.teams[team].against.get(&opponent));
        sum(results.map(|&results| self.points_for(results)))
    }
}

/// Unlike the standard sum, it gives 0 and not -0 for no numbers.
fn sum(numbers: impl Iterator<Item = f64>) -> f64 {
    rounded(numbers.fold(0.0, |total, number| total + number))
}

/// Rounds a total of points, so that values such as 0.1 add up to equal totals.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
