//! How long random matches last, and whether a seat does better than the others.

use mazearena_games::Score;
use serde::Serialize;

/// A 95% interval reaches this many standard errors to either side.
const Z: f64 = 1.96;

/// The matches that had one number of seats.
#[derive(Clone, Debug, Serialize)]
pub struct TableStatistics {
    pub seats: usize,
    pub matches: usize,
    /// How many were ended by the `steps` rule, and not by the game.
    pub cut_short: usize,
    /// How many ended with every seat level.
    pub draws: usize,
    pub steps: Lengths,
    /// By seat.
    pub seat_bias: Vec<SeatShare>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Lengths {
    pub shortest: usize,
    pub median: usize,
    pub longest: usize,
}

/// How one seat did.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SeatShare {
    /// Its share of the first places. Seats that are level split theirs.
    pub share: f64,
    /// The ends of that share's 95% interval.
    pub low: f64,
    pub high: f64,
    pub mean_score: f64,
}

/// How one match ended.
pub(super) struct Outcome {
    pub steps: usize,
    pub has_ended: bool,
    pub scores: Vec<Score>,
}

impl Outcome {
    fn winners(&self) -> impl Iterator<Item = usize> {
        let best = self.scores.iter().max();
        (0..self.scores.len()).filter(move |&seat| Some(&self.scores[seat]) == best)
    }

    fn share_of(&self, seat: usize) -> f64 {
        if self.winners().any(|winner| winner == seat) {
            1.0 / self.winners().count() as f64
        } else {
            0.0
        }
    }
}

impl TableStatistics {
    /// There must be at least one outcome.
    pub(super) fn of(seats: usize, outcomes: &[Outcome]) -> TableStatistics {
        let mut lengths: Vec<usize> = outcomes.iter().map(|it| it.steps).collect();
        lengths.sort_unstable();
        let is_draw = |outcome: &&Outcome| seats > 1 && outcome.winners().count() == seats;
        TableStatistics {
            seats,
            matches: outcomes.len(),
            cut_short: outcomes.iter().filter(|it| !it.has_ended).count(),
            draws: outcomes.iter().filter(is_draw).count(),
            steps: Lengths {
                shortest: lengths[0],
                median: lengths[lengths.len() / 2],
                longest: lengths[lengths.len() - 1],
            },
            seat_bias: (0..seats).map(|seat| seat_share(seat, outcomes)).collect(),
        }
    }

    /// The seat that does best, if chance can't explain by how much.
    pub(super) fn favoured_seat(&self) -> Option<usize> {
        let even = 1.0 / self.seats as f64;
        // Every seat is looked at, so a 95% interval alone would often accuse a fair game.
        let is_clear = |seat: &SeatShare| seat.share - even > 1.5 * (seat.share - seat.low);
        let seats = self.seat_bias.iter().enumerate();
        let (best, share) = seats.max_by(|(_, a), (_, b)| a.share.total_cmp(&b.share))?;
        is_clear(share).then_some(best)
    }
}

/// The interval is Wilson's. Draws only make a share steadier, so it is on the wide side.
fn seat_share(seat: usize, outcomes: &[Outcome]) -> SeatShare {
    let matches = outcomes.len() as f64;
    let share = outcomes.iter().map(|it| it.share_of(seat)).sum::<f64>() / matches;
    let weight = Z * Z / matches;
    let middle = (share + weight / 2.0) / (1.0 + weight);
    let reach = (weight * (share * (1.0 - share) + weight / 4.0)).sqrt() / (1.0 + weight);
    let total: Score = outcomes.iter().map(|it| it.scores[seat]).sum();
    SeatShare {
        share,
        low: (middle - reach).max(0.0),
        high: (middle + reach).min(1.0),
        mean_score: total.value() / matches,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statistics(results: &[([i64; 2], usize)]) -> TableStatistics {
        let mut outcomes = Vec::new();
        for &(scores, times) in results {
            outcomes.extend((1..=times).map(|steps| Outcome {
                steps,
                has_ended: true,
                scores: scores.map(Score::from).into(),
            }));
        }
        TableStatistics::of(2, &outcomes)
    }

    #[test]
    fn a_draw_is_split_and_only_a_clear_lead_is_a_bias() {
        let clear = statistics(&[([1, 0], 60), ([0, 1], 20), ([2, 2], 20)]);
        let first = clear.seat_bias[0];
        let interval = format!("{:.3} {:.3} {:.3}", first.low, first.share, first.high);
        assert_eq!(interval, "0.604 0.700 0.781");
        assert_eq!((clear.draws, clear.favoured_seat()), (20, Some(0)));
        let slight = statistics(&[([1, 0], 42), ([0, 1], 58)]);
        assert_eq!(slight.favoured_seat(), None);
    }
}
