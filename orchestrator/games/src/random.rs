//! Randomness that a log can rely on: ChaCha8, with range and shuffle written here and pinned
//! by golden vectors.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};
use sha2::{Digest, Sha256};

/// Seeds stay at or below this, so that every JSON reader holds them exactly.
pub const MAX_SEED: u64 = (1 << 53) - 1;

fn key(seed: u64, purpose: &str) -> [u8; 32] {
    Sha256::new()
        .chain_update(seed.to_le_bytes())
        .chain_update(purpose)
        .finalize()
        .into()
}

/// A new seed from which `seed` can't be worked out, short of guessing it.
pub fn derive_seed(seed: u64, purpose: &str) -> u64 {
    Random::new(seed, purpose).next() & MAX_SEED
}

/// A stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// Streams with different purposes are independent.
    pub fn new(seed: u64, purpose: &str) -> Random {
        Random(ChaCha8Rng::from_seed(key(seed, purpose)))
    }

    /// Jumps to the start of sub-stream `index`, which does not depend on what was drawn before.
    pub fn restart(&mut self, index: u64) {
        self.0.set_stream(index);
        self.0.set_word_pos(0);
    }

    fn next(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        // Draws from the last, incomplete run of `bound` values would favour small results.
        let unbiased = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.next();
            if draw < unbiased {
                return (draw % bound) as usize;
            }
        }
    }

    /// Uniform in `[0, 1)`.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            let chosen = self.below(last + 1);
            items.swap(last, chosen);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored logs depend on these values.
    #[test]
    fn golden_vectors() {
        let mut random = Random::new(7, "golden");
        let draws = [random.below(10), random.below(1000), random.below(1 << 30)];
        let mut items = [0, 1, 2, 3, 4, 5];
        random.shuffle(&mut items);
        random.restart(3);
        let all = format!(
            "{draws:?} {items:?} {} {}",
            random.fraction(),
            derive_seed(7, "bot 0")
        );
        assert_eq!(
            all,
            "[7, 904, 159424580] [5, 4, 0, 1, 2, 3] 0.6384760584095353 6082749055294145"
        );
    }

    #[test]
    fn a_sub_stream_ignores_earlier_draws() {
        let mut fresh = Random::new(1, "coins");
        let mut used = Random::new(1, "coins");
        used.below(5);
        fresh.restart(4);
        used.restart(4);
        assert_eq!(fresh.below(1 << 30), used.below(1 << 30));
    }
}
