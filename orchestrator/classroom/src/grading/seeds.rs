//! The seed, the map and the seat of each match of a series, and what its result is worth. They
//! follow from the commitment alone, so they are the same for every team.

use mazearena_games::random::{Random, derive_seed};
use mazearena_league::commitment::GradingTerms;
use mazearena_referee::log::{MatchResult, Player, Status};

use super::sequential::SeedResult;

/// A match's place in its series.
#[derive(Clone, Copy, Debug)]
pub struct MatchPlace {
    /// Which of the series' seeds it is played on, from 0.
    pub seed_index: u32,
    /// The seat of the bot that is graded.
    pub seat: usize,
}

impl MatchPlace {
    /// Each seed is played from each of the `seats` in turn.
    pub fn of(number: u32, seats: usize) -> MatchPlace {
        MatchPlace {
            seed_index: number / seats as u32,
            seat: number as usize % seats,
        }
    }

    pub fn seed(self, terms: &GradingTerms) -> u64 {
        derive_seed(0, &format!("{}/seed {}", terms.seed_key, self.seed_index))
    }

    /// Which of the event's maps it is played on, if the event has any. The maps are shuffled for
    /// each pass through them, so that a test that stops early has not seen only the first few.
    pub fn map_index(self, terms: &GradingTerms) -> Option<usize> {
        let count = terms.maps.len();
        let pass = (self.seed_index as usize).checked_div(count)?;
        let mut order = Vec::from_iter(0..count);
        Random::new(0, &format!("{}/maps {pass}", terms.seed_key)).shuffle(&mut order);
        Some(order[self.seed_index as usize % count])
    }
}

/// What a match gave the bot in `seat`: its share of the points, or alone its score. The
/// `points` are for a win, a draw and a loss.
pub fn value_of(points: [f64; 3], result: &MatchResult, seat: usize) -> SeedResult {
    let own = &result.players[seat];
    if own.status == Status::Forfeited {
        return SeedResult {
            value: 0.0,
            forfeits: 1,
        };
    }
    let [win, draw, loss] = points;
    let share_against = |other: &Player| {
        if other.status == Status::Forfeited || own.rank < other.rank {
            1.0
        } else if own.rank == other.rank {
            (draw - loss) / (win - loss)
        } else {
            0.0
        }
    };
    let value = match result.players.len() - 1 {
        0 => own.score.value(),
        rivals => result.rivals_of(seat).map(share_against).sum::<f64>() / rivals as f64,
    };
    SeedResult { value, forfeits: 0 }
}

/// The result of each whole seed, from those of a series' first matches.
pub fn by_seed(matches: &[SeedResult], seats: usize) -> impl Iterator<Item = SeedResult> {
    matches.chunks_exact(seats).map(move |pair| SeedResult {
        value: pair.iter().map(|one| one.value).sum::<f64>() / seats as f64,
        forfeits: pair.iter().map(|one| one.forfeits).sum(),
    })
}
