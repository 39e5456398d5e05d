//! The integer program that proves how many turrets fit.

use std::collections::BTreeSet;
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions, Variable};

use super::sight::{COLUMN, FALLING_DIAGONAL, RISING_DIAGONAL, ROW, SightLines, Spot};

/// The longest side of a square that is added to the integer program.
const MAX_SQUARE_SIDE: usize = 4;

/// What the integer program found out about placements with at least some number of turrets.
#[derive(Default)]
pub(super) struct Proof {
    /// One such placement.
    pub placement: Option<Vec<Spot>>,
    /// No such placement has more turrets than this.
    pub bound: Option<usize>,
}

/// Looks for the largest placement on `candidates`, among those with at least `least` turrets.
pub(super) fn prove(
    sight: &SightLines,
    candidates: &[Spot],
    least: usize,
    time_limit: Duration,
) -> Proof {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let mut variables = Vec::new();
    for _ in candidates {
        variables.push(problem.add_binary_var(1.0));
    }
    for clique in CliqueFinder::new(sight, candidates).cliques() {
        let members = clique.into_iter().map(|index| variables[index]);
        problem.add_constraint(sum_of(members), ComparisonOp::Le, 1.0);
    }
    let total = sum_of(variables.iter().copied());
    problem.add_constraint(total, ComparisonOp::Ge, least as f64);

    let mut options = SolveOptions::default();
    options.time_limit = Some(time_limit);
    let solved = match problem.solve_with(options) {
        Ok(solved) => solved,
        Err(microlp::Error::Infeasible) => {
            return Proof {
                placement: None,
                bound: Some(least - 1),
            };
        }
        // A solver that fails has proved nothing.
        Err(_) => return Proof::default(),
    };

    let mut proof = Proof::default();
    if let Some(bound) = solved.stats().best_bound
        && bound.is_finite()
    {
        proof.bound = Some((bound + 1e-4) as usize);
    }
    if let Some(solution) = solved.solution() {
        let mut chosen = Vec::new();
        for (&variable, &spot) in variables.iter().zip(candidates) {
            if solution.var_value(variable) > 0.5 {
                chosen.push(spot);
            }
        }
        if chosen.len() >= least && sight.clash(&chosen).is_none() {
            if solved.is_optimal() {
                proof.bound = Some(chosen.len());
            }
            proof.placement = Some(chosen);
        }
    }
    proof
}

fn sum_of(variables: impl Iterator<Item = Variable>) -> Vec<(Variable, f64)> {
    variables.map(|variable| (variable, 1.0)).collect()
}

/// Finds sets of candidates, by index, that all see each other.
struct CliqueFinder<'a> {
    sight: &'a SightLines,
    candidates: &'a [Spot],
    /// By line, the candidates that are on it.
    lines: Vec<Vec<usize>>,
}

impl<'a> CliqueFinder<'a> {
    fn new(sight: &'a SightLines, candidates: &'a [Spot]) -> Self {
        let mut lines = vec![Vec::new(); sight.line_count];
        for (index, &spot) in candidates.iter().enumerate() {
            for line in sight.lines_through(spot) {
                lines[line].push(index);
            }
        }
        CliqueFinder {
            sight,
            candidates,
            lines,
        }
    }

    /// The lines, and the squares, which tighten the bound.
    fn cliques(&self) -> BTreeSet<Vec<usize>> {
        let lines = self.lines.iter().filter(|line| line.len() > 1);
        let mut cliques: BTreeSet<Vec<usize>> = lines.cloned().collect();
        for first in 0..self.candidates.len() {
            for (along, across) in [(ROW, COLUMN), (FALLING_DIAGONAL, RISING_DIAGONAL)] {
                for second in self.next_on_line(first, along) {
                    for third in self.next_on_line(first, across) {
                        if let Some(square) = self.square(first, second, third) {
                            cliques.insert(square);
                        }
                    }
                }
            }
        }
        cliques
    }

    /// A clique of four or more that has these three corners, if one is found.
    fn square(&self, first: usize, second: usize, third: usize) -> Option<Vec<usize>> {
        let mut clique = vec![first, second];
        if !self.can_join(&clique, third) {
            return None;
        }
        clique.push(third);
        for direction in 0..4 {
            for &other in self.line(second, direction) {
                if self.can_join(&clique, other) {
                    clique.push(other);
                }
            }
        }
        if clique.len() < 4 {
            return None;
        }
        clique.sort_unstable();
        Some(clique)
    }

    fn can_join(&self, clique: &[usize], index: usize) -> bool {
        let spot = self.candidates[index];
        !clique.contains(&index)
            && clique
                .iter()
                .all(|&member| self.sight.sees(self.candidates[member], spot))
    }

    /// The candidates on the line through one of them.
    fn line(&self, index: usize, direction: usize) -> &[usize] {
        let lines = self.sight.lines_through(self.candidates[index]);
        &self.lines[lines[direction]]
    }

    /// The first few candidates after `index` on one of its lines.
    fn next_on_line(&self, index: usize, direction: usize) -> impl Iterator<Item = usize> {
        self.line(index, direction)
            .iter()
            .copied()
            .filter(move |&other| other > index)
            .take(MAX_SQUARE_SIDE)
    }
}
