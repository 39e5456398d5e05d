use mazearena_games::random::Random;

use super::estimate::Estimate;
use super::fit::{AVERAGE, ELO, PairResults};

#[test]
fn three_wins_in_four_are_191_points() {
    let mut results = PairResults::default();
    for pair in 0..5000 {
        results.add([1, 0], if pair % 2 == 0 { 2.0 } else { 1.0 }, 2.0);
    }
    let ratings = results.rate(2);
    assert!((ratings.of(1).value - ratings.of(0).value - 190.85).abs() < 0.1);
    assert!((ratings.of(1).value + ratings.of(0).value - 2.0 * AVERAGE).abs() < 1e-6);
    assert!(!ratings.are_tied(0, 1));
}

#[test]
fn perfect_scores_all_draws_and_no_matches_stay_finite() {
    for (pairs, points) in [(0, 0.0), (1, 2.0), (100_000, 2.0), (100_000, 1.0)] {
        let mut results = PairResults::default();
        for _ in 0..pairs {
            results.add([0, 1], points, 2.0);
            results.add([1, 2], points, 2.0);
        }
        let ratings = results.rate(4);
        for team in 0..4 {
            let Estimate { value, low, high } = ratings.of(team);
            assert!(
                -5000.0 < low && low < value && value < high && high < 8000.0,
                "{pairs} {points}: {low} {high}"
            );
        }
        assert_eq!(ratings.are_tied(0, 1), pairs <= 1 || points == 1.0);
    }
}

#[test]
fn a_knockout_is_fitted_with_one_entry_for_each_tie_however_its_teams_are_numbered() {
    let fits = [1, 37, 63].map(|stride| {
        let team = |seed: usize| seed * stride % 64;
        let mut results = PairResults::default();
        for loser in 1..64usize {
            let winner = loser - (1 << loser.ilog2());
            results.add([team(winner), team(loser)], 1.5, 2.0)
        }
        assert_eq!(results.fit(&results.places(64)).curvature.filled(), 63);
        let ratings = results.rate(64);
        (0..64)
            .map(|seed| ratings.of(team(seed)))
            .flat_map(|rating| [rating.value, rating.low, rating.high])
            .collect::<Vec<_>>()
    });
    for fit in &fits {
        assert!(fit.iter().zip(&fits[0]).all(|(a, b)| (a - b).abs() < 1e-6));
    }
}

/// Round-robins between teams whose true ratings are known.
#[derive(Debug)]
struct Simulation {
    teams: usize,
    pairs: usize,
    /// The width of the range of true ratings.
    spread: f64,
    /// How much of the weaker team's expected share comes from draws.
    draws: f64,
    /// The chance that a pair's second match merely repeats its first.
    repeats: f64,
}

impl Simulation {
    /// The points that a team takes from one match, of which it expects `share`.
    fn play_match(&self, share: f64, random: &mut Random) -> f64 {
        let draw_band = self.draws * share.min(1.0 - share);
        let luck = random.fraction();
        if luck < share - draw_band {
            1.0
        } else if luck < share + draw_band {
            0.5
        } else {
            0.0
        }
    }

    fn play_pair(&self, share: f64, random: &mut Random) -> f64 {
        let first = self.play_match(share, random);
        let second = self.play_match(share, random);
        let is_repeat = random.fraction() < self.repeats;
        first + if is_repeat { first } else { second }
    }

    fn play_round_robin(&self, truth: &[f64], random: &mut Random) -> PairResults {
        let mut results = PairResults::default();
        for a in 0..self.teams {
            for b in 0..a {
                let share = 1.0 / (1.0 + ((truth[b] - truth[a]) / ELO).exp());
                for _ in 0..self.pairs {
                    results.add([a, b], self.play_pair(share, random), 2.0);
                }
            }
        }
        results
    }
}

/// The share of intervals that hold the true rating, in events that `play` plays.
pub(super) fn coverage(
    teams: usize,
    spread: f64,
    play: impl Fn(&[f64], &mut Random) -> PairResults,
) -> f64 {
    let mut random = Random::new(1, "coverage");
    let events = 4000 / teams;
    let mut covered = 0;
    for _ in 0..events {
        let truth: Vec<f64> = (0..teams)
            .map(|_| spread * (random.fraction() - 0.5))
            .collect();
        let ratings = play(&truth, &mut random).rate(teams);
        let mean = truth.iter().sum::<f64>() / teams as f64;
        for (team, true_rating) in truth.iter().enumerate() {
            let rating = ratings.of(team);
            if (rating.low..rating.high).contains(&(true_rating - mean + AVERAGE)) {
                covered += 1;
            }
        }
    }
    covered as f64 / (events * teams) as f64
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    for (teams, pairs, spread, draws, repeats) in [
        (8, 2, 400.0, 0.0, 0.0),
        (30, 2, 800.0, 0.0, 0.0),
        (4, 20, 300.0, 0.0, 0.0),
        (10, 4, 400.0, 0.4, 0.0),
        (10, 4, 400.0, 0.0, 0.6),
    ] {
        let simulation = Simulation {
            teams,
            pairs,
            spread,
            draws,
            repeats,
        };
        let coverage = coverage(teams, simulation.spread, |truth, random| {
            simulation.play_round_robin(truth, random)
        });
        println!("{simulation:?}: {coverage:.3}");
        assert!(
            (0.93..0.97).contains(&coverage),
            "{simulation:?}: {coverage}"
        );
    }
}

/// Time-trials between teams whose true ratings are known.
#[derive(Debug)]
struct TimeTrial {
    teams: usize,
    seeds: usize,
    /// The width of the range of true ratings.
    spread: f64,
}

impl TimeTrial {
    /// With luck that follows Gumbel's distribution, one team beats another just as often as their
    /// ratings say.
    fn play(&self, truth: &[f64], random: &mut Random) -> PairResults {
        let mut results = PairResults::default();
        let teams = Vec::from_iter(0..self.teams);
        for _ in 0..self.seeds {
            let score = |rating: &f64| rating / ELO - (-random.fraction().ln()).ln();
            let scores: Vec<f64> = truth.iter().map(score).collect();
            results.add_solo_seed(&teams, |a, b| f64::from(scores[a] > scores[b]));
        }
        results
    }
}

#[test]
fn a_time_trials_intervals_cover_the_truth_95_times_in_100() {
    let mut misses = Vec::new();
    for (teams, seeds, spread) in [
        (3, 10, 200.0),
        (6, 100, 1000.0),
        (4, 40, 300.0),
        (8, 5, 400.0),
        (8, 20, 400.0),
        (12, 50, 0.0),
        (30, 2, 400.0),
        (30, 10, 800.0),
        (60, 20, 600.0),
    ] {
        let trial = TimeTrial {
            teams,
            seeds,
            spread,
        };
        let coverage = coverage(teams, trial.spread, |truth, random| {
            trial.play(truth, random)
        });
        println!("{trial:?}: {coverage:.3}");
        if !(0.93..0.97).contains(&coverage) {
            misses.push((trial, coverage));
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn a_very_short_time_trials_intervals_err_on_the_wide_side() {
    for (teams, seeds) in [(6, 1), (30, 1), (6, 2), (6, 3)] {
        let trial = TimeTrial {
            teams,
            seeds,
            spread: 400.0,
        };
        let coverage = coverage(teams, trial.spread, |truth, random| {
            trial.play(truth, random)
        });
        assert!(coverage > 0.95, "{trial:?}: {coverage}");
    }
}
