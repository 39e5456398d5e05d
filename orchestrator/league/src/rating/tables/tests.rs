use mazearena_games::random::Random;

use super::FinishingOrder;
use crate::format::{CycleState, Format, FormatKind};
use crate::rating::fit::{ELO, PairResults};
use crate::rating::tests::coverage;

fn order(groups: &[&[usize]], forfeited: &[usize]) -> FinishingOrder {
    FinishingOrder {
        groups: groups.iter().map(|&group| group.into()).collect(),
        forfeited: forfeited.into(),
    }
}

fn ratings_of(orders: &[FinishingOrder], teams: usize) -> Vec<f64> {
    let mut results = PairResults::default();
    for order in orders {
        results.add_table_seed(vec![order.clone()]);
    }
    let ratings = results.rate(teams);
    (0..teams).map(|team| ratings.of(team).value).collect()
}

#[test]
fn two_teams_at_a_table_are_rated_as_a_pair_is() {
    let mut pairs = PairResults::default();
    for points in [1.0, 1.0, 0.5, 0.0] {
        pairs.add([0, 1], points, 1.0);
    }
    let orders = [
        order(&[&[0], &[1]], &[]),
        order(&[&[0]], &[1]),
        order(&[&[0, 1]], &[]),
        order(&[&[1], &[0]], &[]),
    ];
    assert!((ratings_of(&orders, 2)[0] - pairs.rate(2).of(0).value).abs() < 1e-6);
}

#[test]
fn every_place_counts_and_teams_that_tie_or_forfeit_together_are_level() {
    let ratings = ratings_of(&[order(&[&[0], &[1, 2], &[3]], &[4, 5])], 6);
    assert!((ratings[1] - ratings[2]).abs() < 1e-6, "{ratings:?}");
    assert!((ratings[4] - ratings[5]).abs() < 1e-6, "{ratings:?}");
    let falling = [0, 1, 3, 4].map(|team| ratings[team]);
    assert!(falling.is_sorted_by(|a, b| *a > b + 10.0), "{ratings:?}");

    for order in [order(&[&[0, 1, 2]], &[]), order(&[], &[0, 1, 2])] {
        let ratings = ratings_of(&[order], 3);
        assert!(ratings.iter().all(|own| (own - 1500.0).abs() < 1e-6));
    }
}

#[test]
fn an_order_that_never_changes_stays_finite() {
    let orders = vec![order(&[&[0], &[1], &[2], &[3]], &[]); 20_000];
    let ratings = ratings_of(&orders, 4);
    assert!(ratings.is_sorted_by(|a, b| a > b), "{ratings:?}");
    assert!(ratings[0] < 8000.0, "{ratings:?}");
}

/// Round-robins of tables between teams whose true ratings are known.
#[derive(Debug)]
struct Simulation {
    seats: usize,
    teams: usize,
    pairs: u32,
    /// The width of the range of true ratings.
    spread: f64,
    /// Performances are rounded to this many log-odds, which makes ties.
    grain: f64,
    /// The chance that a match merely repeats the one before it on its seed.
    repeats: f64,
}

impl Simulation {
    /// The fastest wins a race of exponential times, which gives Plackett and Luce's orders.
    fn play_match(&self, teams: &[usize], truth: &[f64], random: &mut Random) -> FinishingOrder {
        let shift = random.fraction();
        let mut times = Vec::new();
        for &team in teams {
            let log_time = (-random.fraction().ln()).ln() - truth[team] / ELO;
            times.push(((log_time / self.grain + shift).floor() as i64, team));
        }
        times.sort_unstable();
        let ties = times.chunk_by(|a, b| a.0 == b.0);
        FinishingOrder {
            groups: ties
                .map(|tie| tie.iter().map(|own| own.1).collect())
                .collect(),
            forfeited: Vec::new(),
        }
    }

    fn coverage(&self) -> f64 {
        let format = Format {
            pairing_size: self.seats,
            pairs: self.pairs,
            ..Format::of(FormatKind::RoundRobin)
        };
        let fixtures = format.plan(&CycleState::new(self.teams)).fixtures;
        coverage(self.teams, self.spread, |truth, random| {
            let mut results = PairResults::default();
            for seed in fixtures.chunks(self.seats) {
                let mut orders: Vec<FinishingOrder> = Vec::new();
                for fixture in seed {
                    let repeated = orders.last().filter(|_| random.fraction() < self.repeats);
                    orders.push(match repeated {
                        Some(last) => last.clone(),
                        None => self.play_match(&fixture.teams, truth, random),
                    });
                }
                results.add_table_seed(orders);
            }
            results
        })
    }
}

#[test]
fn the_intervals_of_tables_cover_the_truth_95_times_in_100() {
    const NO_TIES: f64 = 1e-9;
    let mut misses = Vec::new();
    for (seats, teams, pairs, spread, grain, repeats) in [
        (4, 4, 10, 300.0, NO_TIES, 0.0),
        (4, 8, 2, 400.0, NO_TIES, 0.0),
        (4, 13, 1, 400.0, NO_TIES, 0.0),
        (4, 30, 2, 800.0, NO_TIES, 0.0),
        (4, 10, 2, 400.0, 0.7, 0.0),
        (4, 10, 4, 400.0, NO_TIES, 0.6),
        (4, 16, 2, 400.0, NO_TIES, 1.0),
        (4, 20, 2, 600.0, 0.7, 0.6),
        (3, 9, 2, 400.0, 0.7, 0.3),
        (6, 12, 2, 400.0, NO_TIES, 0.3),
    ] {
        let simulation = Simulation {
            seats,
            teams,
            pairs,
            spread,
            grain,
            repeats,
        };
        let coverage = simulation.coverage();
        println!("{simulation:?}: {coverage:.3}");
        if !(0.93..0.97).contains(&coverage) {
            misses.push((simulation, coverage));
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}
