//! Chooses tables so that every team sits at as many as any other, and meets every other.
//!
//! The teams stand in a circle. A pattern is a set of places on it, and gives one table for each
//! way of turning the circle. So how often two teams meet depends only on the gap between them, and
//! it is enough to find a few patterns that have every gap about equally often.
//!
//! The tables are not stored, so a cycle depends on their coming out the same in every version.

use crate::format::slot::TeamIndex;

/// Outweighs any unevenness, so that teams meet once before others meet again.
const REPEAT_COST: u64 = 1 << 20;

/// The tables of a round-robin. There must be at least as many teams as seats.
pub(super) fn tables(teams: usize, seats: usize) -> Vec<Vec<TeamIndex>> {
    if teams == seats {
        return vec![(0..teams).collect()];
    }
    let mut tables = Vec::new();
    for pattern in patterns(teams, seats) {
        for turn in 0..teams {
            tables.push(pattern.iter().map(|place| (place + turn) % teams).collect());
        }
    }
    tables
}

fn patterns(teams: usize, seats: usize) -> Vec<Vec<usize>> {
    let fewest = (teams - 1).div_ceil(seats * (seats - 1));
    let mut gaps = GapCounts(vec![0; teams]);
    let mut patterns = Vec::new();
    while !gaps.has_every_gap() {
        let mut pattern = Vec::new();
        while pattern.len() < seats {
            let place = gaps.cheapest_place(&pattern);
            gaps.add(place, &pattern);
            pattern.push(place);
        }
        patterns.push(pattern);
        if patterns.len() >= fewest {
            even_out(&mut patterns, &mut gaps);
        }
    }
    patterns
}

/// Moves one place of one pattern at a time, for as long as that makes the gaps more even.
fn even_out(patterns: &mut [Vec<usize>], gaps: &mut GapCounts) {
    let mut has_moved = true;
    while has_moved {
        has_moved = false;
        for pattern in patterns.iter_mut() {
            for _ in 0..pattern.len() {
                let mut place = pattern.remove(0);
                gaps.remove(place, pattern);
                let cheapest = gaps.cheapest_place(pattern);
                if gaps.cost(cheapest, pattern) < gaps.cost(place, pattern) {
                    place = cheapest;
                    has_moved = true;
                }
                gaps.add(place, pattern);
                pattern.push(place);
            }
        }
    }
}

/// By gap: how often a team meets the one that is so many places further round the circle.
struct GapCounts(Vec<u64>);

impl GapCounts {
    fn has_every_gap(&self) -> bool {
        self.0[1..].iter().all(|&count| count > 0)
    }

    /// The gap between two places, both ways round.
    fn gaps(&self, first: usize, second: usize) -> [usize; 2] {
        let gap = first.abs_diff(second);
        [gap, self.0.len() - gap]
    }

    /// Counts the meetings of `place` with `others`, and returns what they cost.
    fn add(&mut self, place: usize, others: &[usize]) -> u64 {
        let mut cost = 0;
        for &other in others {
            for gap in self.gaps(place, other) {
                if self.0[gap] > 0 {
                    cost += REPEAT_COST + self.0[gap];
                }
                self.0[gap] += 1;
            }
        }
        cost
    }

    fn remove(&mut self, place: usize, others: &[usize]) {
        for &other in others {
            for gap in self.gaps(place, other) {
                self.0[gap] -= 1;
            }
        }
    }

    fn cost(&mut self, place: usize, others: &[usize]) -> u64 {
        let cost = self.add(place, others);
        self.remove(place, others);
        cost
    }

    /// The first of the places that it costs least to add to `others`.
    fn cheapest_place(&mut self, others: &[usize]) -> usize {
        let free = (0..self.0.len()).filter(|place| !others.contains(place));
        free.min_by_key(|&place| self.cost(place, others))
            .expect("there are more teams than seats")
    }
}
