//! Ranks the teams of a tally, and fills in each one's row.

use super::fields::{StandingsRow, TimeTrialTotals};
use super::tally::StandingsTotals;
use crate::format::{Ranked, RankingKey, TeamIndex, TeamStatus, rank};
use crate::history::TeamStatuses;
use crate::rating::Ratings;

impl StandingsTotals {
    /// The rows, best first.
    pub fn rows(&self, statuses: &TeamStatuses<'_>) -> Vec<StandingsRow> {
        let statuses: Vec<TeamStatus> = self
            .teams
            .iter()
            .map(|team| statuses.of(&team.id))
            .collect();
        let ranking = rank(&self.ranking_keys(&statuses));
        let ratings = self.pair_results.rate(self.teams.len());
        let mut rows = Vec::new();
        for (place, &ranked) in ranking.iter().enumerate() {
            let is_tied_with_next = ranking.get(place + 1).is_some_and(|next| {
                statuses[next.index] != TeamStatus::Disqualified
                    && ratings.are_tied(ranked.index, next.index)
            });
            rows.push(self.row(ranked, statuses[ranked.index], &ratings, is_tied_with_next));
        }
        rows
    }

    fn row(
        &self,
        ranked: Ranked,
        status: TeamStatus,
        ratings: &Ratings,
        tied_with_next: bool,
    ) -> StandingsRow {
        let team = &self.teams[ranked.index];
        let totals = self.table.totals(ranked.index);
        let rating = ratings.of(ranked.index).rounded(1);
        let mut row = StandingsRow {
            id: team.id.clone(),
            name: team.name.clone(),
            rank: ranked.rank,
            played: totals.results.played(),
            wins: totals.results.wins,
            draws: totals.results.draws,
            losses: totals.results.losses,
            points: self.table.points(ranked.index),
            rating: rating.value,
            rating_low: rating.low,
            rating_high: rating.high,
            tied_with_next,
            credited: totals.credits,
            forfeits: totals.forfeits,
            score: totals.scored,
            status,
            trial: None,
        };
        // The table then holds comparisons between teams, and not the matches that they played.
        if self.kind.is_solo() {
            row.played = team.solo.played;
            row.points = team.solo.score as f64;
            row.forfeits = team.solo.forfeits;
            row.score = team.solo.score;
            row.trial = Some(TimeTrialTotals {
                actions: team.solo.actions,
                fewest_actions: team.solo.fewest_actions,
                time_ms: team.solo.micros as f64 / 1000.0,
            });
        }
        row
    }

    /// By team. The disqualified come last. Then a knockout goes by how far each team got, and only
    /// then do the results count.
    fn ranking_keys(&self, statuses: &[TeamStatus]) -> Vec<RankingKey> {
        let mut keys = Vec::new();
        for (team, by_results) in self.keys_by_results().into_iter().enumerate() {
            let eligibility = match statuses[team] {
                TeamStatus::Disqualified => 0.0,
                TeamStatus::Active | TeamStatus::Withdrawn => 1.0,
            };
            let mut key = vec![eligibility, f64::from(self.reach_of(team))];
            key.extend(by_results);
            keys.push(key);
        }
        keys
    }

    fn keys_by_results(&self) -> Vec<RankingKey> {
        if self.kind.is_solo() {
            self.teams
                .iter()
                .map(|team| team.solo.merit(self.ranks_by_time).ranking_key())
                .collect()
        } else {
            let teams: Vec<TeamIndex> = (0..self.teams.len()).collect();
            self.table.ranking_keys(&teams, self.kind.rank_by())
        }
    }

    /// One bracket can't order the teams of several cycles, so those are all level here.
    fn reach_of(&self, team: TeamIndex) -> u32 {
        match &self.reach {
            Some(reach) if self.cycles == 1 => reach[&team],
            _ => 0,
        }
    }
}
