//! Ranks the teams of a tally, and fills in each one's row.

use super::fields::{RankingFigures, StandingsRow, TimeTrialTotals};
use super::solo;
use super::tally::StandingsTotals;
use crate::format::{Measure, Placing, PointsTable, Ranking, TeamIndex};
use crate::history::TeamStatuses;
use crate::rating::Ratings;
use mazearena_games::Score;

impl StandingsTotals {
    /// The rows, best first.
    pub fn rows(&self, statuses: &TeamStatuses<'_>) -> Vec<StandingsRow> {
        self.rows_by(&self.ranking(statuses), statuses)
    }

    pub(super) fn rows_by(
        &self,
        ranking: &Ranking,
        statuses: &TeamStatuses<'_>,
    ) -> Vec<StandingsRow> {
        let placings = ranking.placings();
        let ratings = self.pair_results.rate(self.teams.len());
        let mut rows = Vec::new();
        for (place, &placing) in placings.iter().enumerate() {
            let mut row = self.row(placing, ranking, &ratings, statuses);
            row.tied_with_next = placings.get(place + 1).is_some_and(|next| {
                !statuses.is_disqualified(&self.teams[next.index].id)
                    && ratings.are_tied(placing.index, next.index)
            });
            rows.push(row);
        }
        rows
    }

    fn row(
        &self,
        placing: Placing,
        ranking: &Ranking,
        ratings: &Ratings,
        statuses: &TeamStatuses<'_>,
    ) -> StandingsRow {
        let index = placing.index;
        let team = &self.teams[index];
        let totals = self.table.totals(index);
        let rating = ratings.of(index).rounded(1);
        let mut row = StandingsRow {
            id: team.id.clone(),
            name: team.name.clone(),
            rank: placing.rank,
            played: totals.played,
            wins: totals.results.wins,
            draws: totals.results.draws,
            losses: totals.results.losses,
            points: self.table.points(index),
            rating: rating.value,
            rating_low: rating.low,
            rating_high: rating.high,
            tied_with_next: false,
            credited: totals.credits,
            forfeits: totals.forfeits,
            score: totals.scored.tidied(),
            status: statuses.of(&team.id),
            trial: None,
            figures: RankingFigures::of(&self.table, index, ranking, placing),
            reached: self.describe_reach(index),
            disqualified_for: statuses.disqualified_for(&team.id).map(String::from),
        };
        // The table then holds comparisons between teams, and not the matches that they played.
        if self.kind.is_solo() {
            row.played = team.solo.played;
            row.points = team.solo.score.tidied().value();
            row.forfeits = team.solo.forfeits;
            row.score = team.solo.score.tidied();
            row.trial = Some(TimeTrialTotals {
                actions: team.solo.actions,
                fewest_actions: team.solo.fewest_actions,
                time_ms: team.solo.micros as f64 / 1000.0,
            });
        }
        row
    }

    /// The disqualified come last. Then a knockout goes by how far each team got, and only then do
    /// the results count.
    pub(super) fn ranking(&self, statuses: &TeamStatuses<'_>) -> Ranking {
        let mut ranking = self.ranking_by_results();
        if let Some(reach) = self.reach() {
            ranking.first_by(Measure::Reached, |team| f64::from(reach[team]));
        }
        ranking.first_by(Measure::Status, |team| {
            statuses.of(&self.teams[team].id).eligibility()
        });
        ranking
    }

    fn ranking_by_results(&self) -> Ranking {
        if self.kind.is_solo() {
            let totals: Vec<_> = self.teams.iter().map(|team| team.solo).collect();
            solo::ranking(&totals, self.game)
        } else {
            let teams: Vec<TeamIndex> = (0..self.teams.len()).collect();
            self.table.ranking(&teams, self.kind.rank_by())
        }
    }

    /// By team. One bracket can't order the teams of several cycles, so they have none. With one
    /// cycle, its teams have the same numbers here.
    fn reach(&self) -> Option<&Vec<u32>> {
        self.latest_plan.reach.as_ref().filter(|_| self.cycles == 1)
    }

    fn describe_reach(&self, team: TeamIndex) -> Option<String> {
        self.reach()?;
        self.latest_plan.describe_reach(team)
    }
}

impl RankingFigures {
    /// Of the team that is `team` in `table`, and has `placing` in `ranking`.
    pub(super) fn of(
        table: &PointsTable,
        team: TeamIndex,
        ranking: &Ranking,
        placing: Placing,
    ) -> RankingFigures {
        let totals = table.totals(team);
        let figure = |measure| ranking.figure(placing.index, measure);
        RankingFigures {
            byes: totals.byes,
            walkovers: totals.credits - totals.byes,
            points_per_match: figure(Measure::PointsPerMatch),
            opponents_points: figure(Measure::OpponentsPoints),
            head_to_head: figure(Measure::HeadToHead),
            score_difference: figure(Measure::ScoreDifference).map(Score::new),
            tie_break: figure(Measure::TieBreak).map(|whole| whole as i64),
            ahead_on: placing.ahead_on,
        }
    }
}
