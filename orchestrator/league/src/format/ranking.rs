//! Putting teams in order, and saying what put each above the next.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Serialize;

/// Something that teams are ranked by. Each is named as the field of a row that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The disqualified come last.
    Status,
    /// How far the team got in a bracket.
    Reached,
    Points,
    PointsPerMatch,
    OpponentsPoints,
    HeadToHead,
    Wins,
    ScoreDifference,
    /// The fewest, in a time-trial that has scores below zero.
    Forfeits,
    Score,
    TieBreak,
    Actions,
    TimeMs,
    /// The team's place in the order of entry, which breaks the last tie in a group.
    Seed,
}

/// Some teams' figures by each of some measures. The measures are compared in order, and more is
/// better.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    teams: usize,
    /// Each measure, with a figure for each team.
    columns: Vec<(Measure, Vec<f64>)>,
}

/// One team's place in a [`Ranking`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    /// The team's position among those that were ranked.
    pub index: usize,
    /// From 1.
    pub rank: usize,
    /// What puts it above the next team. `None` if they are level, or it is last.
    pub ahead_on: Option<Measure>,
}

impl Ranking {
    /// A ranking in which all are level.
    pub fn new(teams: usize) -> Ranking {
        Ranking {
            teams,
            columns: Vec::new(),
        }
    }

    /// Adds a measure that breaks the ties that are left.
    pub fn then_by(&mut self, measure: Measure, figure_of: impl Fn(usize) -> f64) {
        let figures = (0..self.teams).map(figure_of).collect();
        self.columns.push((measure, figures));
    }

    /// Adds a measure that counts before all the others.
    pub fn first_by(&mut self, measure: Measure, figure_of: impl Fn(usize) -> f64) {
        self.then_by(measure, figure_of);
        self.columns.rotate_right(1);
    }

    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        self.columns.iter().map(|&(measure, _)| measure)
    }

    /// A team's figure, if the ranking goes by `measure`.
    pub fn figure(&self, index: usize, measure: Measure) -> Option<f64> {
        let (_, figures) = self.columns.iter().find(|&&(own, _)| own == measure)?;
        Some(figures[index])
    }

    /// The first measure by which two teams differ, and how `a` compares with `b` by it.
    pub fn difference(&self, a: usize, b: usize) -> Option<(Measure, Ordering)> {
        self.columns.iter().find_map(|(measure, figures)| {
            let comparison = figures[a].partial_cmp(&figures[b])?;
            comparison.is_ne().then_some((*measure, comparison))
        })
    }

    /// Best first. Equals share a rank and keep their order.
    pub fn placings(&self) -> Vec<Placing> {
        let mut order: Vec<usize> = (0..self.teams).collect();
        order.sort_by(|&a, &b| match self.difference(b, a) {
            Some((_, comparison)) => comparison,
            None => Ordering::Equal,
        });
        let mut placings = Vec::with_capacity(self.teams);
        let mut rank = 1;
        for (place, &index) in order.iter().enumerate() {
            let next = order.get(place + 1);
            let difference = next.and_then(|&next| self.difference(index, next));
            placings.push(Placing {
                index,
                rank,
                ahead_on: difference.map(|(measure, _)| measure),
            });
            if difference.is_some() {
                rank = place + 2;
            }
        }
        placings
    }
}
