//! Points, and the tie-breaks between teams that are level on them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Kind, Mark, Record, Team};

/// Wins, draws and losses.
pub(crate) type Results = [u64; 3];

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub results: Results,
    pub forfeits: u64,
    /// Wins that were not played.
    pub credits: u64,
    pub scored: i64,
    pub conceded: i64,
    pub against: BTreeMap<Team, Results>,
}

impl Line {
    pub fn played(&self) -> u64 {
        self.results.iter().sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub lines: Vec<Line>,
    values: [f64; 3],
}

/// Compares lists of numbers in order, with more first.
fn best_first(a: &[f64], b: &[f64]) -> Ordering {
    b.partial_cmp(a).unwrap_or(Ordering::Equal)
}

impl Sheet {
    pub fn new(teams: usize, values: [f64; 3]) -> Sheet {
        Sheet {
            lines: vec![Line::default(); teams],
            values,
        }
    }

    pub fn add(&mut self, record: &Record) {
        for seat in (0..2).filter(|_| !record.is_void) {
            let line = &mut self.lines[record.teams[seat]];
            let column = match record.marks[seat] {
                Mark::Win => 0,
                Mark::Draw => 1,
                Mark::Loss | Mark::Forfeit => 2,
            };
            line.results[column] += 1;
            line.against.entry(record.teams[1 - seat]).or_default()[column] += 1;
            line.forfeits += u64::from(record.marks[seat] == Mark::Forfeit);
            line.scored += record.scores[seat];
            line.conceded += record.scores[1 - seat];
        }
    }

    pub fn credit(&mut self, team: Team, matches: u32) {
        self.lines[team].credits += u64::from(matches);
    }

    /// Rounded, so that values such as 0.1 add up to equal totals.
    pub fn value(&self, results: Results) -> f64 {
        let exact: f64 = results
            .iter()
            .zip(self.values)
            .map(|(&count, value)| count as f64 * value)
            .sum();
        (exact * 1e6).round() / 1e6
    }

    pub fn points(&self, team: Team) -> f64 {
        let Line {
            results: [wins, draws, losses],
            credits,
            ..
        } = self.lines[team];
        self.value([wins + credits, draws, losses])
    }

    /// What ranks each of `teams`, compared in order with more first.
    pub fn keys(&self, teams: &[Team], kind: Kind) -> Vec<Vec<f64>> {
        let lead = |team: Team| {
            let line = &self.lines[team];
            match kind {
                // Challengers play more matches than the rest.
                Kind::Gauntlet => {
                    vec![self.points(team) / (line.played() + line.credits).max(1) as f64]
                }
                Kind::Swiss => vec![
                    self.points(team),
                    line.against.keys().map(|&other| self.points(other)).sum(),
                ],
                _ => vec![self.points(team)],
            }
        };
        let leads: Vec<Vec<f64>> = teams.iter().map(|&team| lead(team)).collect();
        let key = |(&team, own): (&Team, &Vec<f64>)| {
            let line = &self.lines[team];
            let level = teams.iter().zip(&leads).filter(|&(_, lead)| lead == own);
            let head_to_head = level
                .filter_map(|(other, _)| line.against.get(other))
                .map(|&results| self.value(results))
                .sum();
            [
                &own[..],
                &[
                    head_to_head,
                    line.results[0] as f64,
                    (line.scored - line.conceded) as f64,
                ],
            ]
            .concat()
        };
        teams.iter().zip(&leads).map(key).collect()
    }

    /// The indexes of `keys`, best first, each with its rank. Equals share a rank and keep their order.
    pub fn ranked(keys: &[Vec<f64>]) -> Vec<(usize, usize)> {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by(|&a, &b| best_first(&keys[a], &keys[b]));
        let rank = |index: usize| {
            1 + order.partition_point(|&other| best_first(&keys[other], &keys[index]).is_lt())
        };
        order.iter().map(|&index| (index, rank(index))).collect()
    }

    /// `teams`, best first. The higher seed breaks a last tie.
    pub fn order(&self, teams: &[Team], kind: Kind) -> Vec<Team> {
        Sheet::ranked(&self.keys(teams, kind))
            .into_iter()
            .map(|(index, _)| teams[index])
            .collect()
    }
}
