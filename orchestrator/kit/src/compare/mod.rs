//! Plays two bots against each other on paired seeds, to tell which is the better.

mod pair;
mod result;
mod sprt;
mod tally;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};

use mazearena_games::random::derive_seed;
use mazearena_referee::bot::{Entrant, SnapshotStore};
use mazearena_referee::log::MemorySink;
use mazearena_referee::{MatchSpec, Referee};
use mazearena_sandbox::{Cancellation, Host};

use self::pair::LoggedMatch;
pub use self::pair::{FailedBot, Pair};
pub use self::result::ComparisonResult;
pub use self::sprt::Sprt;
pub use self::tally::Tally;

/// Two bots to compare, and how to do it.
pub struct Comparison<'a> {
    pub host: &'a Host,
    /// Stops the comparison early. [`Comparison::run`] also cancels it before it returns, however
    /// it ends, so don't pass one that other work must outlive.
    pub cancellation: &'a Cancellation,
    pub snapshots: &'a SnapshotStore,
    /// The two bots and their rules. Each pair's seed is derived from its seed.
    pub spec: MatchSpec,
    /// Whether each pair gets a map of its own, in place of the spec's.
    pub generates_maps: bool,
    /// The most pairs to play.
    pub pairs: u64,
    /// A test that ends the comparison as soon as it is decided.
    pub sprt: Option<Sprt>,
    /// The most pairs to play at once.
    pub concurrency: usize,
}

/// A pair that a thread has played, or failed to.
struct NumberedPair {
    number: u64,
    pair: Result<Pair, mazearena_referee::Failure>,
}

impl Comparison<'_> {
    /// Plays until the comparison is over or is cancelled, and calls `on_progress` as pairs are
    /// counted.
    ///
    /// It always ends by cancelling [`Comparison::cancellation`], to cut short the matches that
    /// are no longer wanted.
    pub fn run(
        &self,
        on_progress: impl FnMut(&Tally),
    ) -> Result<ComparisonResult, mazearena_referee::Failure> {
        let next_number = &AtomicU64::new(0);
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..self.host.max_concurrent_matches(self.concurrency) {
                let sender = sender.clone();
                scope.spawn(move || self.play_pairs(next_number, sender));
            }
            // The channel must close when the last thread ends.
            drop(sender);
            let result = self.count_pairs(receiver, on_progress);
            self.cancellation.cancel();
            result
        })
    }

    /// Plays one pair after another, until none is left or wanted.
    fn play_pairs(&self, next_number: &AtomicU64, sender: Sender<NumberedPair>) {
        let mut referee = Referee::new(self.host, self.snapshots, self.cancellation);
        loop {
            let number = next_number.fetch_add(1, Ordering::Relaxed);
            if number >= self.pairs {
                return;
            }
            let pair = self.play_pair(&mut referee, number);
            if self.cancellation.is_cancelled() {
                return;
            }
            let sent = sender.send(NumberedPair { number, pair });
            if sent.is_err() {
                return;
            }
        }
    }

    /// Counts pairs in the order of their numbers, so that quick ones can't decide a test.
    fn count_pairs(
        &self,
        played: Receiver<NumberedPair>,
        mut on_progress: impl FnMut(&Tally),
    ) -> Result<ComparisonResult, mazearena_referee::Failure> {
        let mut result = ComparisonResult::default();
        let mut waiting = BTreeMap::new();
        for NumberedPair { number, pair } in played {
            waiting.insert(number, pair?);
            while let Some(pair) = waiting.remove(&result.tally.pairs()) {
                result.add(pair, self.sprt);
                if result.is_settled() {
                    return Ok(result);
                }
                on_progress(&result.tally);
            }
        }
        Ok(result)
    }

    fn play_pair(
        &self,
        referee: &mut Referee<'_>,
        number: u64,
    ) -> Result<Pair, mazearena_referee::Failure> {
        let game = self.spec.game;
        let seed = derive_seed(self.spec.seed, &format!("pair {number}"));
        let seats = (*game.description().seats.end()).min(2);
        let mut spec = self.spec.clone();
        spec.seed = seed;
        if self.generates_maps {
            spec.map = Arc::new(game.generate_map(seed, seats));
        }
        let first_bot = &self.spec.bots[0];
        let second_bot = &self.spec.bots[1];
        if seats == 2 {
            let straight = play_match(referee, &spec, &[first_bot, second_bot])?;
            let swapped = play_match(referee, &spec, &[second_bot, first_bot])?;
            Ok(Pair::head_to_head(seed, straight, swapped))
        } else {
            let of_first = play_match(referee, &spec, &[first_bot])?;
            let of_second = play_match(referee, &spec, &[second_bot])?;
            Ok(Pair::solo(seed, of_first, of_second))
        }
    }
}

/// Plays `spec` with `bots` in its first seats. House bots take any others that the game needs.
fn play_match(
    referee: &mut Referee<'_>,
    spec: &MatchSpec,
    bots: &[&Entrant],
) -> Result<LoggedMatch, mazearena_referee::Failure> {
    let bots = bots.iter().copied().cloned().collect();
    let spec = MatchSpec {
        bots: MatchSpec::fill_seats(spec.game, bots, 1),
        ..spec.clone()
    };
    let mut log = MemorySink::default();
    let played = referee.play(&spec, &mut log)?;
    Ok(LoggedMatch {
        played,
        log: log.bytes,
    })
}
