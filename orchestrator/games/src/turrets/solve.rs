//! The most turrets: annealing finds good placements, and an integer program proves that none is better.

use std::collections::BTreeSet;
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use super::sight::Sight;
use crate::castle::Map;
use crate::grid::Cell;
use crate::random::Random;

/// With more free cells than this, the integer program is not tried.
const MAX_VARIABLES: usize = 5000;
/// With more than this, looking for cells to drop takes longer than it saves.
const MAX_REDUCED: usize = 1500;
/// Moves for each free cell in one round of annealing.
const SWEEPS: usize = 1000;
/// The longest side of a square that is added to the integer program.
const NEAR: usize = 4;
const NONE: u32 = u32::MAX;

/// How hard to try.
#[derive(Clone, Copy)]
pub enum Effort<'a> {
    /// Until this says that no time is left.
    Timed(&'a dyn Fn() -> Duration),
    /// Annealing alone, for this many rounds, which gives the same result on any machine.
    Rounds(u32),
}

/// The best that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The turrets, with the map's own first.
    pub turrets: Vec<Cell>,
    /// It is proved that no placement has more than this.
    pub bound: usize,
}

/// Finds the most turrets, or with `wanted`, stops at that many or at a proof that they don't fit.
pub fn solve(map: &Map, wanted: Option<usize>, effort: Effort<'_>) -> Placement {
    let sight = Sight::new(map);
    let mut search = Search {
        candidates: sight.candidates(),
        sight: &sight,
        best: Vec::new(),
        bound: sight.bound - 1,
        random: Random::new(0, "turrets"),
    };
    // The search counts the turrets that it adds to the map's own.
    let wanted = wanted.map(|wanted| wanted.saturating_sub(1));
    let is_settled = |search: &Search<'_>| {
        search.best.len() >= wanted.unwrap_or(search.bound) || wanted > Some(search.bound)
    };
    let (rounds, time_left): (u32, &dyn Fn() -> Duration) = match effort {
        Effort::Timed(time_left) => (
            if search.candidates.len() > MAX_VARIABLES {
                u32::MAX
            } else {
                6
            },
            time_left,
        ),
        Effort::Rounds(rounds) => (rounds, &|| Duration::MAX),
    };
    if search.candidates.len() <= MAX_REDUCED {
        search.drop_dominated();
    }
    search.bound = search.bound.min(search.candidates.len());
    // Half the time is kept for the proof.
    let reserve = if rounds == u32::MAX {
        Duration::ZERO
    } else {
        time_left() / 2
    };
    for round in 0..rounds {
        search.anneal(&|| time_left() <= reserve, round == 0 && rounds == u32::MAX);
        if is_settled(&search) || time_left() <= reserve {
            break;
        }
    }
    if matches!(effort, Effort::Timed(_))
        && !is_settled(&search)
        && search.candidates.len() <= MAX_VARIABLES
    {
        search.prove(wanted, time_left());
    }
    search.best.truncate(wanted.unwrap_or(usize::MAX));
    let turrets = [sight.own]
        .iter()
        .chain(&search.best)
        .map(|&turret| sight.cells[turret as usize])
        .collect();
    Placement {
        turrets,
        bound: search.bound + 1,
    }
}

struct Search<'a> {
    sight: &'a Sight,
    candidates: Vec<u32>,
    best: Vec<u32>,
    bound: usize,
    random: Random,
}

impl Search<'_> {
    /// Drops each cell for which another in its sight sees nothing more, since that other is always as good a place.
    fn drop_dominated(&mut self) {
        let cells = &self.candidates;
        let words = self.candidates.len().div_ceil(64);
        let set = |is_in: &dyn Fn(u32) -> bool| {
            let mut bits = vec![0u64; words];
            for index in (0..cells.len()).filter(|&index| is_in(cells[index])) {
                bits[index / 64] |= 1 << (index % 64);
            }
            bits
        };
        let seen: Vec<Vec<u64>> = cells
            .iter()
            .map(|&cell| set(&|other| self.sight.sees(cell, other)))
            .collect();
        let mut kept = set(&|_| true);
        let mut is_changing = true;
        let has = |bits: &[u64], index: usize| bits[index / 64] >> (index % 64) & 1 == 1;
        while std::mem::take(&mut is_changing) {
            for index in 0..cells.len() {
                let is_better = |other: usize| {
                    (0..words).all(|word| seen[other][word] & kept[word] & !seen[index][word] == 0)
                };
                let mut rivals = (0..cells.len()).filter(|&other| {
                    other != index && has(&seen[index], other) && has(&kept, other)
                });
                if has(&kept, index) && rivals.any(is_better) {
                    kept[index / 64] ^= 1 << (index % 64);
                    is_changing = true;
                }
            }
        }
        self.candidates = (0..cells.len())
            .filter(|&index| has(&kept, index))
            .map(|index| cells[index])
            .collect();
    }

    /// Drops turrets on random cells, pushing out those in sight. Losing one grows less likely as the round goes on.
    fn anneal(&mut self, is_out_of_time: &dyn Fn() -> bool, is_brief: bool) {
        let lines_of = &self.sight.lines_of;
        let count = self.candidates.len();
        let sweeps = if is_brief {
            SWEEPS / 20
        } else {
            SWEEPS.min(20_000_000 / count.max(1))
        };
        let mut holders = vec![NONE; self.sight.lines];
        let mut placed = 0;
        for sweep in 0..sweeps {
            let odds = 12 + 600 * sweep * sweep / (sweeps * sweeps);
            for _ in 0..count {
                let cell = self.candidates[self.random.below(count)];
                let rivals = lines_of[cell as usize].map(|line| holders[line as usize]);
                let ousted = rivals.iter().filter(|&&rival| rival != NONE).count();
                if ousted > 2 || (ousted == 2 && self.random.below(odds) > 0) {
                    continue;
                }
                for rival in rivals.into_iter().filter(|&rival| rival != NONE) {
                    for &line in lines_of[rival as usize].iter() {
                        holders[line as usize] = NONE;
                    }
                }
                for &line in lines_of[cell as usize].iter() {
                    holders[line as usize] = cell;
                }
                placed = placed + 1 - ousted;
            }
            if placed > self.best.len() {
                self.best = self
                    .candidates
                    .iter()
                    .copied()
                    .filter(|&cell| holders[lines_of[cell as usize][0] as usize] == cell)
                    .collect();
            }
            if self.best.len() == self.bound || is_out_of_time() {
                return;
            }
        }
    }

    /// Sets of candidates, by index, that all see each other: the lines, and the squares, which tighten the bound.
    fn cliques(&self) -> BTreeSet<Vec<usize>> {
        let sight = self.sight;
        let candidates = &self.candidates;
        let mut lines = vec![Vec::new(); sight.lines];
        for (index, &cell) in candidates.iter().enumerate() {
            for &line in sight.lines_of[cell as usize].iter() {
                lines[line as usize].push(index);
            }
        }
        let line_of = |index: usize, direction: usize| {
            &lines[sight.lines_of[candidates[index] as usize][direction] as usize]
        };
        let mut cliques: BTreeSet<Vec<usize>> = lines
            .iter()
            .filter(|line| line.len() > 1)
            .cloned()
            .collect();
        for first in 0..candidates.len() {
            for (along, across) in [(0, 1), (2, 3)] {
                let next = |direction| {
                    line_of(first, direction)
                        .iter()
                        .copied()
                        .filter(|&other| other > first)
                        .take(NEAR)
                };
                for (second, third) in
                    next(along).flat_map(|second| next(across).map(move |third| (second, third)))
                {
                    let mut clique = vec![first, second];
                    for other in [third].into_iter().chain(
                        (0..4).flat_map(|direction| line_of(second, direction).iter().copied()),
                    ) {
                        if !clique.contains(&other)
                            && clique
                                .iter()
                                .all(|&member| sight.sees(candidates[member], candidates[other]))
                        {
                            clique.push(other);
                        }
                    }
                    if clique.len() > 3 && clique.contains(&third) {
                        clique.sort_unstable();
                        cliques.insert(clique);
                    }
                }
            }
        }
        cliques
    }

    fn prove(&mut self, wanted: Option<usize>, time_limit: Duration) {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let variables: Vec<_> = self
            .candidates
            .iter()
            .map(|_| problem.add_binary_var(1.0))
            .collect();
        for clique in self.cliques() {
            problem.add_constraint(
                clique
                    .into_iter()
                    .map(|index| (variables[index], 1.0))
                    .collect::<Vec<_>>(),
                ComparisonOp::Le,
                1.0,
            );
        }
        let mut options = SolveOptions::default();
        options.time_limit = Some(time_limit);
        // Annealing has nearly always found the most, and refuting one more is quicker than proving it from below.
        let least = wanted.unwrap_or(self.best.len() + 1);
        problem.add_constraint(
            variables
                .iter()
                .map(|&variable| (variable, 1.0))
                .collect::<Vec<_>>(),
            ComparisonOp::Ge,
            least as f64,
        );
        match problem.solve_with(options) {
            Ok(outcome) => {
                let chosen = |solution: &microlp::Solution| {
                    let chosen = variables
                        .iter()
                        .zip(&self.candidates)
                        .filter(|&(&variable, _)| solution.var_value(variable) > 0.5);
                    chosen.map(|(_, &cell)| cell).collect::<Vec<u32>>()
                };
                let found = outcome
                    .solution()
                    .map(chosen)
                    .filter(|found| found.len() >= least && self.sight.clash(found).is_none());
                let proved = found
                    .as_ref()
                    .filter(|_| outcome.is_optimal())
                    .map(Vec::len);
                self.best = found.unwrap_or(std::mem::take(&mut self.best));
                // The solver's bound says nothing of placements smaller than those that it was asked for.
                let limit = outcome
                    .stats()
                    .best_bound
                    .filter(|bound| bound.is_finite())
                    .map(|bound| (bound + 1e-4) as usize);
                let floor = self.best.len().max(least - 1);
                self.bound = proved
                    .or(limit)
                    .map_or(self.bound, |bound| bound.max(floor).min(self.bound));
            }
            Err(microlp::Error::Infeasible) => self.bound = least - 1,
            // A solver that fails has proved nothing.
            Err(_) => {}
        }
    }
}
