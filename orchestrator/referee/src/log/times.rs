//! Quantiles of a bot's times, in memory that does not grow with the match.

use std::collections::BTreeMap;

use super::Times;

/// Times keep this many significant bits, so a quantile is within 0.4% and exact below 256 µs.
const BITS: u32 = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Histogram {
    counts: BTreeMap<u64, u64>,
    samples: u64,
    max: u64,
    total: u64,
}

impl Histogram {
    pub fn add(&mut self, micros: u64) {
        let dropped = (u64::BITS - micros.leading_zeros()).saturating_sub(BITS);
        let bucket_width = 1 << dropped;
        let bucket_start = (micros >> dropped) << dropped;
        let middle = bucket_start + bucket_width / 2;
        *self.counts.entry(middle).or_default() += 1;
        self.samples += 1;
        self.max = self.max.max(micros);
        self.total = self.total.saturating_add(micros);
    }

    fn quantile(&self, percent: u64) -> u64 {
        let wanted = (self.samples * percent).div_ceil(100);
        let mut passed = 0;
        for (&micros, &count) in &self.counts {
            passed += count;
            if passed >= wanted {
                return micros.min(self.max);
            }
        }
        0
    }

    pub fn times(&self) -> Times {
        let ms = |micros: u64| micros as f64 / 1000.0;
        Times {
            median: ms(self.quantile(50)),
            p99: ms(self.quantile(99)),
            max: ms(self.max),
            total: ms(self.total),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_close_and_totals_exact() {
        let mut histogram = Histogram::default();
        for micros in 1..=100_000 {
            histogram.add(micros);
        }
        let times = histogram.times();
        assert!(
            (times.median - 50.0).abs() < 0.2 && (times.p99 - 99.0).abs() < 0.4,
            "{times:?}"
        );
        assert_eq!((times.max, times.total), (100.0, 5_000_050.0));
        assert!(histogram.counts.len() < 1500);
    }
}
