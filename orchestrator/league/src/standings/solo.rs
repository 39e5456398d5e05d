//! How solo matches are summed and compared.

use crate::cycle::SoloEffort;
use crate::format::{MatchRecord, RankingKey, TeamResult};

/// One team's totals over one or more solo matches.
#[derive(Clone, Copy, Default)]
pub(super) struct SoloTotals {
    pub played: u64,
    pub forfeits: u64,
    pub score: i64,
    pub actions: i64,
    pub fewest_actions: i64,
    pub micros: i64,
    tie_break: i64,
}

/// What solo play is ranked by. The fields are compared in order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    score: i64,
    tie_break: i64,
    negated_actions: i64,
    negated_micros: i64,
}

impl SoloTotals {
    pub fn of_match(record: &MatchRecord, effort: SoloEffort) -> SoloTotals {
        let mut totals = SoloTotals {
            played: 1,
            ..SoloTotals::default()
        };
        if record.results[0] == TeamResult::Forfeit {
            totals.forfeits = 1;
        } else {
            totals.score = record.scores[0];
        }
        // Failing quickly is no merit.
        if totals.score > 0 {
            totals.actions = effort.actions;
            totals.fewest_actions = effort.fewest_actions.unwrap_or(0);
            totals.micros = effort.micros;
            totals.tie_break = effort.tie_break;
        }
        totals
    }

    pub fn add(&mut self, other: &SoloTotals) {
        self.played += other.played;
        self.forfeits += other.forfeits;
        self.score += other.score;
        self.actions += other.actions;
        self.fewest_actions += other.fewest_actions;
        self.micros += other.micros;
        self.tie_break += other.tie_break;
    }

    pub fn merit(&self, ranks_by_time: bool) -> Merit {
        Merit {
            score: self.score,
            tie_break: self.tie_break,
            negated_actions: -self.actions,
            negated_micros: if ranks_by_time { -self.micros } else { 0 },
        }
    }
}

impl Merit {
    pub fn ranking_key(self) -> RankingKey {
        vec![
            self.score as f64,
            self.tie_break as f64,
            self.negated_actions as f64,
            self.negated_micros as f64,
        ]
    }
}
