//! Solves with a positive definite matrix, and inverts it, at a cost that follows how much of it is
//! not zero.

/// A matrix as Lᵀ D L, where L is lower triangular with ones on its diagonal. Each row holds L's
/// entries, and then D's.
#[derive(Default)]
pub(super) struct Factors(Vec<Vec<f64>>);

/// Takes `times` × `other` from `values`, over the length of the shorter.
fn subtract(values: &mut [f64], times: f64, other: &[f64]) {
    if times != 0.0 {
        for (value, other) in values.iter_mut().zip(other) {
            *value -= times * other;
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Factors {
    /// Takes the lower triangle. Rows are eliminated from the last, so zeros stay zeros if the
    /// emptiest come last.
    pub fn of(mut rows: Vec<Vec<f64>>) -> Factors {
        for index in (0..rows.len()).rev() {
            let (rest, done) = rows.split_at_mut(index + 1);
            let row = &mut rest[index];
            for below in done.iter().filter(|below| below[index] != 0.0) {
                subtract(row, below[index] * below[below.len() - 1], below);
            }
            let pivot = row[index];
            for entry in row[..index].iter_mut() {
                *entry /= pivot;
            }
        }
        Factors(rows)
    }

    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.0.iter().enumerate().rev() {
            let value = values[index];
            subtract(&mut values[..index], value, row);
        }
        for (index, row) in self.0.iter().enumerate() {
            values[index] = values[index] / row[index] - dot(&row[..index], &values);
        }
        values
    }

    /// The whole inverse, by Takahashi's recurrence: each row and column comes from those before
    /// it.
    pub fn inverse(&self) -> Vec<Vec<f64>> {
        let mut inverse: Vec<Vec<f64>> = Vec::new();
        for (index, row) in self.0.iter().enumerate() {
            let mut next = Vec::with_capacity(self.0.len());
            next.resize(index, 0.0);
            for (above, &entry) in inverse.iter().zip(row) {
                subtract(&mut next, entry, above);
            }
            for (above, &entry) in inverse.iter_mut().zip(&next) {
                above.push(entry);
            }
            next.push(1.0 / row[index] - dot(&next, row));
            inverse.push(next);
        }
        inverse
    }

    /// How many entries below the diagonal are not zero.
    #[cfg(test)]
    pub fn filled(&self) -> usize {
        let entries = self.0.iter().flatten();
        let diagonal = self.0.len();
        entries.filter(|&&entry| entry != 0.0).count() - diagonal
    }
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;

    #[test]
    fn solutions_and_inverses_multiply_back_however_full_the_matrix_is() {
        let mut random = Random::new(1, "matrices");
        for (size, fullness) in [
            (0, 1.0),
            (1, 1.0),
            (2, 1.0),
            (40, 0.0),
            (40, 0.05),
            (40, 0.3),
            (40, 1.0),
        ] {
            let mut matrix = vec![vec![0.0; size]; size];
            for (a, b) in (0..size).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                let weight = if a == b || random.fraction() < fullness {
                    0.1 + random.fraction()
                } else {
                    0.0
                };
                matrix[a][b] = -weight;
                matrix[b][a] = -weight;
            }
            for (a, row) in matrix.iter_mut().enumerate() {
                row[a] = -row.iter().sum::<f64>();
            }
            let factors = Factors::of(
                matrix
                    .iter()
                    .enumerate()
                    .map(|(a, row)| row[..=a].to_vec())
                    .collect(),
            );
            let wanted: Vec<f64> = (0..size).map(|_| random.fraction()).collect();
            let solution = factors.solve(wanted.clone());
            let inverse = factors.inverse();
            assert_eq!(inverse.len(), size);
            for (a, row) in matrix.iter().enumerate() {
                assert!(
                    (dot(row, &solution) - wanted[a]).abs() < 1e-10,
                    "{size} {fullness}"
                );
                for (b, column) in inverse.iter().enumerate() {
                    let identity = if a == b { 1.0 } else { 0.0 };
                    assert!(
                        (dot(row, column) - identity).abs() < 1e-10,
                        "{size} {fullness}"
                    );
                }
            }
        }
    }
}
