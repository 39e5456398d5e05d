//! Scores the two matches of one seed.

use std::cmp::{Ordering, Reverse};

use mazearena_games::Score;
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::{Player, Status};

/// One seed, played from both seats. In a solo game, each bot plays it alone.
///
/// Each array has the first bot's value, and then the second's.
pub struct Pair {
    pub seed: u64,
    /// The first bot's half points, from 0 to 4.
    pub half_points: usize,
    /// Each bot's total score.
    pub scores: [Score; 2],
    /// The first bot's seat and the compressed log, for each match that it played.
    pub logs: Vec<(usize, Vec<u8>)>,
    /// How each bot failed, if it failed in all its matches.
    pub(super) failures: [Option<FailedBot>; 2],
    /// In how many matches each bot forfeited or made a fault.
    pub(super) faulty: [u64; 2],
}

/// A bot that forfeited a match, or never gave a valid action in it.
#[derive(Clone)]
pub struct FailedBot {
    pub player: Player,
    pub stderr: String,
}

/// A match that has been played, with its compressed log.
pub(super) struct LoggedMatch {
    pub played: PlayedMatch,
    pub log: Vec<u8>,
}

/// One bot's part in one match.
#[derive(Clone, Copy)]
struct Performance<'a> {
    player: &'a Player,
    stderr: &'a str,
}

impl Pair {
    /// The pair of a game for two. The first bot has seat 0 in `straight`, and seat 1 in `swapped`.
    pub(super) fn head_to_head(seed: u64, straight: LoggedMatch, swapped: LoggedMatch) -> Pair {
        let first = [straight.seat(0), swapped.seat(1)];
        let second = [swapped.seat(0), straight.seat(1)];
        let half_points = half_points_against(straight.seat(0), straight.seat(1))
            + half_points_against(swapped.seat(1), swapped.seat(0));
        let mut pair = Pair::without_logs(seed, half_points, [&first, &second]);
        pair.logs = vec![(0, straight.log), (1, swapped.log)];
        pair
    }

    /// The pair of a solo game. The better match takes all the points.
    pub(super) fn solo(seed: u64, of_first: LoggedMatch, of_second: LoggedMatch) -> Pair {
        let first = of_first.seat(0);
        let second = of_second.seat(0);
        let half_points = 2 * half_points(compare_solo(first.player, second.player));
        let mut pair = Pair::without_logs(seed, half_points, [&[first], &[second]]);
        pair.logs = vec![(0, of_first.log)];
        pair
    }

    fn without_logs(seed: u64, half_points: usize, bots: [&[Performance<'_>]; 2]) -> Pair {
        Pair {
            seed,
            half_points,
            scores: bots.map(total_score),
            logs: Vec::new(),
            failures: bots.map(failure_in_all),
            faulty: bots.map(faulty_matches),
        }
    }

    /// By how much the first bot outscored the second.
    pub(super) fn score_lead(&self) -> Score {
        let [first, second] = self.scores;
        first - second
    }
}

impl LoggedMatch {
    fn seat(&self, seat: usize) -> Performance<'_> {
        Performance {
            player: &self.played.result.players[seat],
            stderr: &self.played.stderr[seat],
        }
    }
}

impl Performance<'_> {
    fn has_forfeited(&self) -> bool {
        self.player.status == Status::Forfeited
    }

    /// Whether the bot forfeited, was late, or wrote something other than one action.
    fn is_faulty(&self) -> bool {
        let faults = &self.player.faults;
        self.has_forfeited()
            || faults.timeout > 0
            || faults.extra_action > 0
            || faults.invalid_action > 0
    }

    fn has_failed(&self) -> bool {
        let has_valid_action = self.player.actions > self.player.faults.invalid_action;
        // Having no action is not enough: a bot whose rival forfeits at the start is never asked.
        self.has_forfeited() || (!has_valid_action && self.is_faulty())
    }
}

/// The half points that a bot takes from one match, by how it compares with the other bot.
fn half_points(merit: Ordering) -> usize {
    match merit {
        Ordering::Greater => 2,
        Ordering::Equal => 1,
        Ordering::Less => 0,
    }
}

fn half_points_against(own: Performance<'_>, rival: Performance<'_>) -> usize {
    // The lower rank is the better.
    half_points(rival.player.rank.cmp(&own.player.rank))
}

/// Orders two solo matches by score, then by tie-break, then by which took fewer actions.
fn compare_solo(first: &Player, second: &Player) -> Ordering {
    // Being quick to score nothing is no merit.
    let speed = |player: &Player| Reverse((player.score > 0).then_some(player.actions));
    // Where scores go below zero, leaving early would keep a score high.
    let has_negative = first.score < 0 || second.score < 0;
    let stays = |player: &Player| !has_negative || player.status != Status::Forfeited;
    stays(first)
        .cmp(&stays(second))
        .then(first.score.cmp(&second.score))
        .then(first.tie_break.cmp(&second.tie_break))
        .then(speed(first).cmp(&speed(second)))
}

fn total_score(matches: &[Performance<'_>]) -> Score {
    let total: Score = matches.iter().map(|part| part.player.score).sum();
    total.tidied()
}

fn faulty_matches(matches: &[Performance<'_>]) -> u64 {
    matches.iter().filter(|part| part.is_faulty()).count() as u64
}

/// How a bot did in the last of `matches`, if it failed in all of them.
fn failure_in_all(matches: &[Performance<'_>]) -> Option<FailedBot> {
    if !matches.iter().all(Performance::has_failed) {
        return None;
    }
    let last = matches.last()?;
    Some(FailedBot {
        player: last.player.clone(),
        stderr: last.stderr.into(),
    })
}
