//! The mean of some seeds' values, with its 95% interval.
//!
//! An appeal is verified on any machine, so this uses only arithmetic that every machine rounds
//! alike. A change here needs a new `METHOD_VERSION`.

/// The normal quantile for 95%.
pub(super) const Z: f64 = 1.959_964;

/// The values of the seeds that have been played.
#[derive(Default)]
pub(crate) struct Sample {
    pub seeds: u32,
    sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        self.seeds += 1;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    pub fn mean(&self) -> f64 {
        self.sum / f64::from(self.seeds)
    }

    /// The sum of the squares of the values' distances from their mean.
    pub fn scatter(&self) -> f64 {
        (self.sum_of_squares - self.sum * self.mean()).max(0.0)
    }

    /// Wilson's interval. A pair counts as one trial if its matches always agree, and as more the
    /// less that the pairs scatter.
    pub fn interval_of_share(&self) -> [f64; 2] {
        /// Keeps the first few pairs from passing for many trials.
        const CAUTION: f64 = 0.5;
        let pairs = f64::from(self.seeds);
        let share = self.mean();
        let most_scatter = pairs * share * (1.0 - share);
        let trials = pairs * (most_scatter + CAUTION) / (self.scatter() + CAUTION);
        let pull = Z * Z / trials;
        let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let end = |margin: f64| (share + pull / 2.0 + margin) / (1.0 + pull);
        [
            end(-margin).clamp(0.0, share),
            end(margin).clamp(share, 1.0),
        ]
    }

    /// Student's interval, with the first term of the series for his quantile.
    pub fn interval_of_score(&self) -> [f64; 2] {
        let seeds = f64::from(self.seeds);
        let freedom = (seeds - 1.0).max(1.0);
        let quantile = Z + (Z * Z * Z + Z) / (4.0 * freedom);
        let margin = quantile * (self.scatter() / freedom / seeds).sqrt();
        [self.mean() - margin, self.mean() + margin]
    }
}
