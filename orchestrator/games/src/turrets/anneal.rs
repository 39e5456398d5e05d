//! Simulated annealing, which finds good placements and proves nothing.

use super::sight::{ROW, SightLines, Spot};
use crate::random::Random;

/// The holder of a line that has no turret on it.
const VACANT: Spot = u32::MAX;

/// The placement that one round of annealing works on.
pub(super) struct Annealing<'a> {
    sight: &'a SightLines,
    candidates: &'a [Spot],
    /// By line, the turret that is on it.
    holders: Vec<Spot>,
    turret_count: usize,
}

impl<'a> Annealing<'a> {
    /// Starts with no turret on any candidate.
    pub fn new(sight: &'a SightLines, candidates: &'a [Spot]) -> Self {
        Annealing {
            sight,
            candidates,
            holders: vec![VACANT; sight.line_count],
            turret_count: 0,
        }
    }

    /// Tries as many random spots as there are candidates. A turret that is put down pushes out
    /// those in its sight, and a move that loses one turret is made one time in `odds`.
    pub fn sweep(&mut self, odds: usize, random: &mut Random) {
        let count = self.candidates.len();
        for _ in 0..count {
            let spot = self.candidates[random.below(count)];
            let lines = self.sight.lines_through(spot);
            let rivals = lines.map(|line| self.holders[line]);
            let ousted = rivals.iter().filter(|&&rival| rival != VACANT).count();
            let is_accepted = match ousted {
                0 | 1 => true,
                2 => random.below(odds) == 0,
                _ => false,
            };
            if !is_accepted {
                continue;
            }
            for rival in rivals {
                if rival != VACANT {
                    self.set_holder(self.sight.lines_through(rival), VACANT);
                }
            }
            self.set_holder(lines, spot);
            self.turret_count = self.turret_count + 1 - ousted;
        }
    }

    pub fn turret_count(&self) -> usize {
        self.turret_count
    }

    pub fn turrets(&self) -> Vec<Spot> {
        self.candidates
            .iter()
            .copied()
            .filter(|&spot| self.holders[self.sight.lines_through(spot)[ROW]] == spot)
            .collect()
    }

    fn set_holder(&mut self, lines: [usize; 4], holder: Spot) {
        for line in lines {
            self.holders[line] = holder;
        }
    }
}
