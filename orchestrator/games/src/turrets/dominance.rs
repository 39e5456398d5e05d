//! Shrinks the search, by dropping spots that are never better than some other.

use super::sight::{SightLines, Spot};

/// Drops each candidate for which another in its sight sees nothing more, since that other is
/// always as good a place.
pub(super) fn undominated(sight: &SightLines, candidates: &[Spot]) -> Vec<Spot> {
    let count = candidates.len();
    let seen_from: Vec<BitSet> = candidates
        .iter()
        .map(|&spot| BitSet::new(count, |other| sight.sees(spot, candidates[other])))
        .collect();
    let mut kept = BitSet::new(count, |_| true);
    loop {
        let mut has_dropped = false;
        for index in 0..count {
            if kept.contains(index) && is_dominated(index, &seen_from, &kept) {
                kept.remove(index);
                has_dropped = true;
            }
        }
        if !has_dropped {
            break;
        }
    }
    (0..count)
        .filter(|&index| kept.contains(index))
        .map(|index| candidates[index])
        .collect()
}

fn is_dominated(index: usize, seen_from: &[BitSet], kept: &BitSet) -> bool {
    let seen = &seen_from[index];
    (0..seen_from.len())
        .filter(|&other| other != index && seen.contains(other) && kept.contains(other))
        .any(|other| seen_from[other].is_subset_within(seen, kept))
}

/// A set of candidates, by index.
struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    fn new(count: usize, is_member: impl Fn(usize) -> bool) -> BitSet {
        let mut words = vec![0u64; count.div_ceil(64)];
        for index in 0..count {
            if is_member(index) {
                words[index / 64] |= 1 << (index % 64);
            }
        }
        BitSet { words }
    }

    fn contains(&self, index: usize) -> bool {
        self.words[index / 64] & (1 << (index % 64)) != 0
    }

    fn remove(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    /// Whether `other` has every member of this set that is in `scope`.
    fn is_subset_within(&self, other: &BitSet, scope: &BitSet) -> bool {
        (0..self.words.len())
            .all(|word| self.words[word] & scope.words[word] & !other.words[word] == 0)
    }
}
