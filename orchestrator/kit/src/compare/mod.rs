//! Plays two bots against each other on paired seeds, to tell which is the better.

mod tally;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

use mazearena_games::random::derive_seed;
use mazearena_referee::bot::SnapshotStore;
use mazearena_referee::log::{FaultCounts, MemorySink, Player, Status};
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_sandbox::{Cancellation, Host};

pub use self::tally::{Sprt, Tally};

/// How many of the first bot's worst pairs are kept.
const WORST: usize = 3;
/// A bot that has failed in every match of this many pairs is not worth rating.
const HOPELESS: u64 = 4;

/// What to compare.
pub struct Comparison<'a> {
    pub host: &'a Host,
    pub cancellation: &'a Cancellation,
    pub snapshots: &'a SnapshotStore,
    /// The two bots and their rules. Each pair's seed is derived from its seed.
    pub spec: MatchSpec,
    /// Whether each pair gets a map of its own, in place of the spec's.
    pub generates_maps: bool,
    /// The most pairs to play.
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
}

/// One seed, played from both seats. In a solo game, each bot plays it alone.
pub struct Pair {
    pub seed: u64,
    /// The first bot's, from 0 to 4.
    pub half_points: usize,
    /// Each bot's total score.
    pub scores: [i64; 2],
    /// The compressed log of each match that the first bot played, with its seat there.
    pub logs: Vec<(usize, Vec<u8>)>,
    /// For a bot that failed in every match: how it did, and its stderr.
    failures: [Option<Failure>; 2],
    faulty: [u64; 2],
}

/// A bot that forfeited, or never gave an action.
#[derive(Clone)]
pub struct Failure {
    pub player: Player,
    pub stderr: String,
}

/// How a comparison ended.
#[derive(Default)]
pub struct Outcome {
    pub tally: Tally,
    /// The first bot's worst pairs, worst first.
    pub worst: Vec<Pair>,
    /// For a bot that failed in every match.
    pub failures: [Option<Failure>; 2],
    /// In how many matches each bot forfeited, was late, or wrote something other than one action.
    pub faulty: [u64; 2],
    /// The test's answer to whether the first bot is the better.
    pub decision: Option<bool>,
}

fn faults(player: &Player) -> u64 {
    let FaultCounts {
        timeout,
        extra_action,
        invalid_action,
        ..
    } = player.faults;
    timeout + extra_action + invalid_action + u64::from(player.status == Status::Forfeited)
}

fn failure(played: &PlayedMatch, seat: usize) -> Option<Failure> {
    let player = &played.result.players[seat];
    // A bot whose rival forfeits at the start is never asked for an action.
    let has_failed = player.status == Status::Forfeited
        || (player.actions <= player.faults.invalid_action && faults(player) > 0);
    has_failed.then(|| Failure {
        player: player.clone(),
        stderr: played.stderr[seat].clone(),
    })
}

impl Comparison<'_> {
    fn play_pair(&self, number: u64) -> Result<Pair, mazearena_referee::Failure> {
        let MatchSpec { game, bots, .. } = &self.spec;
        let seed = derive_seed(self.spec.seed, &format!("pair {number}"));
        let seats = (*game.description().seats.end()).min(2);
        let map = if self.generates_maps {
            Arc::new(game.generate_map(seed, seats))
        } else {
            self.spec.map.clone()
        };
        let play = |order: [usize; 2]| {
            let bots = order[..seats]
                .iter()
                .map(|&bot| bots[bot].clone())
                .collect();
            let spec = MatchSpec {
                seed,
                map: map.clone(),
                bots,
                ..self.spec.clone()
            };
            let mut log = MemorySink::default();
            mazearena_referee::play(
                self.host,
                self.snapshots,
                &spec,
                &mut log,
                self.cancellation,
            )
            .map(|played| (played, log.bytes))
        };
        let (first, first_log) = play([0, 1])?;
        let (second, second_log) = play([1, 0])?;
        // Where each bot played: a match, and a seat in it.
        let places = [[(&first, 0), (&second, 1)], [(&second, 0), (&first, 1)]];
        let players = |bot: usize| {
            places[bot][..seats]
                .iter()
                .map(|&(played, seat)| &played.result.players[seat])
        };
        let half_points = if seats == 2 {
            players(0)
                .zip(players(1).rev())
                .map(|(own, rival)| (rival.rank.cmp(&own.rank) as i8 + 1) as usize)
                .sum()
        } else {
            let merit = |bot| {
                players(bot)
                    .map(|player| {
                        (
                            player.score,
                            player.tie_break,
                            Reverse((player.score > 0).then_some(player.actions)),
                        )
                    })
                    .max()
            };
            2 * (merit(0).cmp(&merit(1)) as i8 + 1) as usize
        };
        let failed = |bot: usize| {
            places[bot][..seats]
                .iter()
                .map(|&(played, seat)| failure(played, seat))
                .reduce(Option::and)?
        };
        Ok(Pair {
            seed,
            half_points,
            scores: [0, 1].map(|bot| players(bot).map(|player| player.score).sum()),
            failures: [0, 1].map(failed),
            faulty: [0, 1]
                .map(|bot| players(bot).filter(|player| faults(player) > 0).count() as u64),
            logs: [first_log, second_log]
                .into_iter()
                .enumerate()
                .take(seats)
                .collect(),
        })
    }

    /// Adds a pair, and says whether that is the end.
    fn count(&self, outcome: &mut Outcome, pair: Pair) -> bool {
        let is_first = outcome.tally.pairs() == 0;
        for (so_far, now) in outcome.failures.iter_mut().zip(&pair.failures) {
            *so_far = now.clone().filter(|_| is_first || so_far.is_some());
        }
        outcome.faulty = [0, 1].map(|bot| outcome.faulty[bot] + pair.faulty[bot]);
        outcome.tally.0[pair.half_points] += 1;
        outcome.worst.push(pair);
        outcome
            .worst
            .sort_by_key(|pair| (pair.half_points, pair.scores[0] - pair.scores[1]));
        outcome.worst.truncate(WORST);
        outcome.decision = self.sprt.and_then(|sprt| sprt.decision(&outcome.tally));
        outcome.decision.is_some()
            || (outcome.tally.pairs() >= HOPELESS && outcome.failures.iter().any(Option::is_some))
    }

    /// Plays until it is done or the host is told to stop. Pairs count in the order of their seeds, so that quick ones
    /// can't decide a test. The host is stopped at the end, to cut short the matches that are no longer wanted.
    pub fn run(
        &self,
        mut report: impl FnMut(&Tally),
    ) -> Result<Outcome, mazearena_referee::Failure> {
        let next = &AtomicU64::new(0);
        let mut outcome = Outcome::default();
        let mut waiting = BTreeMap::new();
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; self.host.room_for(self.concurrency)] {
                scope.spawn(move || {
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    for number in numbers.take_while(|&number| number < self.pairs) {
                        let pair = self.play_pair(number);
                        if self.cancellation.is_cancelled() || sender.send((number, pair)).is_err()
                        {
                            break;
                        }
                    }
                });
            }
            let counted = (|| {
                for (number, pair) in results {
                    waiting.insert(number, pair?);
                    while let Some(pair) = waiting.remove(&outcome.tally.pairs()) {
                        if self.count(&mut outcome, pair) {
                            return Ok(());
                        }
                        report(&outcome.tally);
                    }
                }
                Ok(())
            })();
            self.cancellation.cancel();
            counted
        })
        .map(|()| outcome)
    }
}
