//! How solo matches are summed and compared.

use crate::cycle::SoloEffort;
use crate::event::CycleSettings;
use crate::format::{Finish, MatchRecord, Measure, Ranking};
use mazearena_games::Score;

/// What a game adds to the ranking of solo play.
#[derive(Clone, Copy, Default)]
pub(super) struct SoloRanking {
    pub tie_break: Option<&'static str>,
    pub ranks_by_time: bool,
}

impl SoloRanking {
    /// A game that this version does not know adds nothing.
    pub fn of(settings: &CycleSettings) -> SoloRanking {
        let Ok(game) = settings.game() else {
            return SoloRanking::default();
        };
        SoloRanking {
            tie_break: game.description().tie_break,
            ranks_by_time: game.description().ranks_by_time,
        }
    }
}

/// One team's totals over one or more solo matches.
#[derive(Clone, Copy, Default)]
pub(super) struct SoloTotals {
    pub played: u64,
    pub forfeits: u64,
    pub score: Score,
    /// Whether any one match scored below zero.
    pub has_negative: bool,
    pub actions: i64,
    pub fewest_actions: i64,
    pub micros: i64,
    pub tie_break: i64,
}

/// What solo play is ranked by. The fields are compared in order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    negated_forfeits: i64,
    score: Score,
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
        if record.finishes[0] == Finish::Forfeit {
            totals.forfeits = 1;
        } else {
            totals.score = record.scores[0];
            totals.has_negative = totals.score < 0;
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
        self.has_negative |= other.has_negative;
        self.actions += other.actions;
        self.fewest_actions += other.fewest_actions;
        self.micros += other.micros;
        self.tie_break += other.tie_break;
    }

    pub fn merit(&self, ranks_by_time: bool, ranks_by_forfeits: bool) -> Merit {
        Merit {
            negated_forfeits: if ranks_by_forfeits {
                -(self.forfeits as i64)
            } else {
                0
            },
            score: self.score.tidied(),
            tie_break: self.tie_break,
            negated_actions: -self.actions,
            negated_micros: if ranks_by_time { -self.micros } else { 0 },
        }
    }
}

/// A forfeit scores zero. Where scores go below that, it must not be the way to win.
pub(super) fn ranks_by_forfeits(totals: &[SoloTotals]) -> bool {
    totals.iter().any(|team| team.has_negative)
}

/// Ranks teams by their totals, in the same way as [`Merit`].
pub(super) fn ranking(totals: &[SoloTotals], game: SoloRanking) -> Ranking {
    let mut ranking = Ranking::new(totals.len());
    if ranks_by_forfeits(totals) {
        ranking.then_by(Measure::Forfeits, |team| -(totals[team].forfeits as f64));
    }
    ranking.then_by(Measure::Score, |team| totals[team].score.tidied().value());
    if game.tie_break.is_some() {
        ranking.then_by(Measure::TieBreak, |team| totals[team].tie_break as f64);
    }
    ranking.then_by(Measure::Actions, |team| -totals[team].actions as f64);
    if game.ranks_by_time {
        ranking.then_by(Measure::TimeMs, |team| -totals[team].micros as f64);
    }
    ranking
}
