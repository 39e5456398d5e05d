//! Numbers with 95% intervals.

/// The normal quantile for 95%.
pub(super) const Z: f64 = 1.959_964;

/// A number, and the ends of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The share of `attempts` that succeeded, with its Wilson interval.
    pub fn of_share(successes: f64, attempts: f64) -> Estimate {
        let share = successes / attempts;
        let pull = Z * Z / attempts;
        let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        Estimate {
            value: share,
            low: (share + pull / 2.0 - margin) / (1.0 + pull),
            high: (share + pull / 2.0 + margin) / (1.0 + pull),
        }
    }

    pub fn rounded(self, decimals: i32) -> Estimate {
        let scale = 10f64.powi(decimals);
        let round = |number: f64| (number * scale).round() / scale;
        Estimate {
            value: round(self.value),
            low: round(self.low),
            high: round(self.high),
        }
    }
}
