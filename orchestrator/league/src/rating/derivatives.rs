//! What one step of a fit goes by.

/// The derivatives of the log-likelihood, the prior included, by place.
pub(super) struct Derivatives {
    pub slope: Vec<f64>,
    /// The lower triangle.
    pub curvature: Vec<Vec<f64>>,
}

impl Derivatives {
    /// Adds the curvature of a comparison between the teams in two places.
    pub fn link(&mut self, a: usize, b: usize, weight: f64) {
        self.curvature[a][a] += weight;
        self.curvature[b][b] += weight;
        self.curvature[a.max(b)][a.min(b)] -= weight;
    }
}
