//! The most turrets: annealing finds good placements, and an integer program proves that none is
//! better.

use std::time::Duration;

use super::anneal::Annealing;
use super::dominance::undominated;
use super::prove::prove;
use super::sight::{SightLines, Spot};
use crate::castle::Map;
use crate::grid::Cell;
use crate::random::Random;

/// With more candidates than this, the integer program is not tried.
const MAX_VARIABLES: usize = 5000;
/// With more candidates than this, looking for some to drop takes longer than it saves.
const MAX_REDUCED: usize = 1500;
/// Moves for each candidate in one round of annealing.
const SWEEPS: usize = 1000;
/// The same for the brief round that comes first on a large map.
const BRIEF_SWEEPS: usize = SWEEPS / 20;
/// The most moves in a full round of annealing.
const MAX_MOVES_PER_ROUND: usize = 20_000_000;
/// Rounds of annealing before the integer program is tried.
const ROUNDS_BEFORE_PROOF: u32 = 6;

/// How hard the search for turrets tries.
#[derive(Clone, Copy)]
pub enum Effort<'a> {
    /// Until this says that no time is left.
    Timed(&'a dyn Fn() -> Duration),
    /// Annealing alone, for this many rounds, which gives the same result on any machine.
    Rounds(u32),
}

/// The best placement of turrets that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The turrets, with the map's own first.
    pub turrets: Vec<Cell>,
    /// It is proved that no placement has more than this.
    pub bound: usize,
}

/// What a placement shows about the number of turrets that was wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Solved,
    Impossible,
    /// The search ended with neither the turrets nor a proof that they don't fit.
    Unknown,
}

impl Placement {
    /// Judges the placement against `wanted`, or without that, against the most that fit.
    pub fn conclusion(&self, wanted: Option<usize>) -> Conclusion {
        let goal = wanted.unwrap_or(self.bound);
        // The map's own turret stays, so there can't be none.
        if goal > self.bound || wanted == Some(0) {
            Conclusion::Impossible
        } else if self.turrets.len() == goal {
            Conclusion::Solved
        } else {
            Conclusion::Unknown
        }
    }
}

/// Finds the most turrets, or with `wanted`, stops at that many or at a proof that they don't fit.
pub fn solve(map: &Map, wanted: Option<usize>, effort: Effort<'_>) -> Placement {
    let sight = SightLines::new(map);
    let mut candidates = sight.candidates();
    let is_large = candidates.len() > MAX_VARIABLES;
    if candidates.len() <= MAX_REDUCED {
        candidates = undominated(&sight, &candidates);
    }
    let mut search = PlacementSearch::new(&sight, candidates, wanted);
    match effort {
        Effort::Rounds(rounds) => search.anneal(rounds, &|| false),
        Effort::Timed(time_left) if is_large => {
            let is_out_of_time = || time_left().is_zero();
            search.anneal_round(BRIEF_SWEEPS, &is_out_of_time);
            if !search.is_settled() && !is_out_of_time() {
                search.anneal(u32::MAX, &is_out_of_time);
            }
        }
        Effort::Timed(time_left) => {
            let time_for_proof = time_left() / 2;
            search.anneal(ROUNDS_BEFORE_PROOF, &|| time_left() <= time_for_proof);
            if !search.is_settled() {
                search.prove(time_left());
            }
        }
    }
    search.finish()
}

/// Turrets put down in random order wherever they are still out of sight, the map's own first.
pub fn scatter(map: &Map, random: &mut Random) -> Vec<Cell> {
    let sight = SightLines::new(map);
    let mut candidates = sight.candidates();
    random.shuffle(&mut candidates);
    let mut is_held = vec![false; sight.line_count];
    let mut added = Vec::new();
    for spot in candidates {
        let lines = sight.lines_through(spot);
        if lines.iter().any(|&line| is_held[line]) {
            continue;
        }
        for line in lines {
            is_held[line] = true;
        }
        added.push(spot);
    }
    sight.cells_with_own(&added)
}

/// The state of a search. Its counts are of the turrets that it adds to the map's own.
struct PlacementSearch<'a> {
    sight: &'a SightLines,
    candidates: Vec<Spot>,
    wanted: Option<usize>,
    best: Vec<Spot>,
    /// It is proved that no more than this can be added.
    bound: usize,
    random: Random,
}

impl<'a> PlacementSearch<'a> {
    fn new(sight: &'a SightLines, candidates: Vec<Spot>, wanted_in_all: Option<usize>) -> Self {
        PlacementSearch {
            sight,
            wanted: wanted_in_all.map(|count| count.saturating_sub(1)),
            best: Vec::new(),
            bound: candidates.len().min(sight.bound - 1),
            candidates,
            random: Random::new(0, "turrets"),
        }
    }

    /// Whether more searching could not change the answer.
    fn is_settled(&self) -> bool {
        match self.wanted {
            Some(wanted) => self.best.len() >= wanted || wanted > self.bound,
            None => self.best.len() >= self.bound,
        }
    }

    fn anneal(&mut self, rounds: u32, is_out_of_time: &dyn Fn() -> bool) {
        let sweeps = SWEEPS.min(MAX_MOVES_PER_ROUND / self.candidates.len().max(1));
        for _ in 0..rounds {
            self.anneal_round(sweeps, is_out_of_time);
            if self.is_settled() || is_out_of_time() {
                return;
            }
        }
    }

    fn anneal_round(&mut self, sweeps: usize, is_out_of_time: &dyn Fn() -> bool) {
        let mut annealing = Annealing::new(self.sight, &self.candidates);
        for sweep in 0..sweeps {
            // Losing a turret grows less likely as the round goes on.
            let odds = 12 + 600 * sweep * sweep / (sweeps * sweeps);
            annealing.sweep(odds, &mut self.random);
            if annealing.turret_count() > self.best.len() {
                self.best = annealing.turrets();
            }
            if self.best.len() == self.bound || is_out_of_time() {
                return;
            }
        }
    }

    fn prove(&mut self, time_limit: Duration) {
        // Annealing has nearly always found the most, and refuting one more is quicker than proving
        // it from below.
        let least = self.wanted.unwrap_or(self.best.len() + 1);
        let proof = prove(self.sight, &self.candidates, least, time_limit);
        if let Some(placement) = proof.placement {
            self.best = placement;
        }
        if let Some(bound) = proof.bound {
            // The proof says nothing of placements smaller than those that it was asked for.
            let lowest = self.best.len().max(least - 1);
            self.bound = self.bound.min(bound.max(lowest));
        }
    }

    fn finish(mut self) -> Placement {
        if let Some(wanted) = self.wanted {
            self.best.truncate(wanted);
        }
        Placement {
            turrets: self.sight.cells_with_own(&self.best),
            bound: self.bound + 1,
        }
    }
}
